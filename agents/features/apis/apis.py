"""Web services that need an API key. Only the child process that makes a call fetches the key."""

import base64
import json
import re
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import quote, quote_plus, urlencode

from agents.contracts.errors import ToolError
from agents.platform import keys
from agents.platform.child import within
from agents.platform.choices import Choices
from agents.services.accounts.network import secure_host
from agents.services.web.addresses import site_of, web_address


@dataclass(frozen=True)
class Service:
    """A web service that the user has added. Its key is in the keyring."""

    name: str
    url: str
    sent_as: str = "Authorization: Bearer"
    """A header and what goes before the key; or ? and a parameter's name."""


class Apis:
    """Stores the user's web services, and calls them in a child process."""

    def __init__(self, choices: Choices, home: str) -> None:
        self._choices = choices
        self._home = home

    async def all(self) -> list[Service]:
        return [Service(**json.loads(each)) for each in (await self._choices.all()).values()]

    async def add(self, name: str, url: str, sent_as: str, key: str) -> None:
        url = web_address(url)
        secure_host(url)
        is_valid_name = re.fullmatch(r"[\w -]{1,40}", name)
        if not is_valid_name or not re.fullmatch(r"\?[\w.-]+|[\w-]+(?::[ \w=]*)?", sent_as, re.ASCII):
            raise ToolError("Give a short name, and send the key as a header (X-Api-Key) or a parameter (?key).")
        if not (key and key.isascii() and key.isprintable()):
            raise ToolError("That isn't an API key. Copy it again.")
        await keys.keep(self._home, f"api {name}", name, key)
        await self._choices.set(name, json.dumps(asdict(Service(name, url.rstrip("/"), sent_as))))

    async def remove(self, name: str) -> None:
        await self._choices.set(name, "")
        await keys.drop(self._home, f"api {name}")

    async def call(self, service: Service, method: str, url: str, body: str) -> tuple[int, str]:
        late = f"{service.name} took too long, so I can't tell what it did."
        status, text = await within(60, late, f"{__name__}:send", self._home, asdict(service), method, url, body)
        return status, text


def send(home: str, service: dict[str, Any], method: str, url: str, body: str) -> tuple[int, str]:
    from agents.platform import keyring
    from agents.services.web import http

    key = keyring.fetch(home, f"api {service['name']}")
    name, _, lead = service["sent_as"].partition(":")
    headers = {"Content-Type": "application/json"} if body else {}
    if name.startswith("?"):
        url += f"{'&' if '?' in url else '?'}{urlencode({name[1:]: key})}"
    else:
        headers[name] = f"{lead.strip()} {key}".strip()
    reply = http.request(url, [site_of(service["url"])], method, headers, body.encode(), stay=True)
    text = reply.text
    # A service may echo what it was sent.
    for form in (
        key,
        quote(key, safe=""),
        quote_plus(key),
        key.replace("/", "\\/"),
        base64.b64encode(key.encode()).decode(),
    ):
        text = text.replace(form, "[the key]")
    return reply.status, text[:200_000]
