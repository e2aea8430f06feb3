"""A subscription: a calendar file on the web, read and never written."""

import hashlib
import re

import httpx

from agents.contracts.errors import ToolError
from agents.platform import content_lines
from agents.services.accounts.calendars import ics, reading
from agents.services.accounts.item_store import Prepared
from agents.services.accounts.network import TIMEOUT, Login, explained, password_of, secure_host, tls


def fetch(login: Login) -> dict[str, str]:
    url = re.sub(r"(?i)^webcals?://", "https://", password_of(login).strip())
    host = secure_host(url if "//" in url else "//the subscription")
    data = bytearray()
    hooks = {"request": [lambda request: secure_host(str(request.url))]}
    with (
        explained(host),
        httpx.Client(verify=tls(login), timeout=TIMEOUT, follow_redirects=True, event_hooks=hooks) as client,
        client.stream("GET", url) as reply,
    ):
        if reply.status_code != 200:
            raise ToolError(f"{host} answered HTTP {reply.status_code} for {login['name']}. Check its address.")
        for piece in reply.iter_bytes():
            data += piece
            if len(data) > content_lines.MAX_BYTES:
                raise ToolError(f"{login['name']} is over 50 MB, more than Warden takes.")
    text = content_lines.text_of(bytes(data), login["name"])
    events = ics.split(text, f"What {host} sent")[0]
    if "END:VCALENDAR" not in text.upper():
        raise ToolError(f"{host} broke off before the end of {login['name']}. Warden will try again.")
    return events


def changes(login: Login, known: dict[str, str], today: str) -> tuple[list[str], list[tuple[str, Prepared]]]:
    """All UIDs, and the events that aren't `known`, each with its version."""
    events = fetch(login)
    versions = {
        uid: hashlib.sha256(re.sub(r"DTSTAMP.*", "", text).encode()).hexdigest() for uid, text in events.items()
    }
    changed = [
        (etag, reading.prepared(events[uid], today)) for uid, etag in versions.items() if known.get(uid) != etag
    ]
    return list(events), changed
