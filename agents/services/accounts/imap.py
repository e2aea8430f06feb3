"""IMAP. Folders are opened read-only and bodies are peeked at, so looking marks nothing as read."""

import contextlib
import re
import ssl
from collections.abc import Iterator
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from agents.contracts.errors import ToolError
from agents.services.accounts.network import (
    TIMEOUT,
    Login,
    busy,
    explained,
    host_and_port,
    password_of,
    refused_login,
    speaks_plainly,
    tls,
)
from agents.services.documents.mail_parsing import parsed

MAX_CACHED = 100_000
"""How many of a folder's newest messages are kept."""
MAX_MESSAGE = 50_000_000
_AT_ONCE = 500
_PREVIEW = 2000
_SMALL = 200_000
_ROLES = {
    "sent": ((b"\\Sent",), ("sent", "sent items", "sent messages", "sent mail")),
    "drafts": ((b"\\Drafts",), ("drafts",)),
    "archive": ((b"\\Archive", b"\\All"), ("archive", "archives")),
    "trash": ((b"\\Trash",), ("trash", "bin", "deleted items", "deleted messages")),
}
_PASSING = re.compile(r"(?i)\[(?:UNAVAILABLE|INUSE|LIMIT|THROTTLED)\]|too many \w* ?connections|try again later")
_GONE = "That message is no longer in its folder. It may have been moved or deleted."
Place = tuple[str, int, int]
"""A folder's name and UIDVALIDITY, and a UID."""


def _secured(host: str, port: int, context: ssl.SSLContext) -> Any:
    if port != 143:
        try:
            return IMAPClient(host, port, ssl_context=context, timeout=TIMEOUT)
        except ssl.SSLError as error:
            if not speaks_plainly(error):
                raise
    client = IMAPClient(host, port, ssl=False, timeout=TIMEOUT)
    if not client.has_capability("STARTTLS"):
        raise ToolError(f"{host} offers no encryption on port {port}, so no password was sent. Use its TLS port.")
    client.starttls(context)
    return client


@contextlib.contextmanager
def connected(login: Login) -> Iterator[Any]:
    host, port = host_and_port(login["server"], 993)
    user = login["user"] or login["name"]
    password = login["token"] or password_of(login)
    with explained(host):
        client = _secured(host, port, tls(login))
        client.normalise_times = False
        try:
            if login["token"]:
                client.oauth2_login(user, password)
            elif f"{user}{password}".isascii():
                client.login(user, password)
            else:
                client.plain_login(user, password)
        except IMAPClientError as error:
            broke_off = isinstance(
                error.__context__ if isinstance(error, LoginError) else error, IMAPClientAbortError
            )
            if _PASSING.search(str(error)):
                raise busy(host) from None
            raise (EOFError() if broke_off else refused_login(login, host)) from None
        try:
            yield client
        except IMAPClientError as error:
            if "OVERQUOTA" in str(error):
                raise ToolError(
                    f"The mailbox of {login['name']} is over its quota, of space or of traffic."
                ) from None
            if _PASSING.search(str(error)):
                raise busy(host) from None
            if isinstance(error, IMAPClientAbortError):
                raise EOFError from None
            raise
        with contextlib.suppress(Exception):
            client.logout()


def _short_name(folder: str) -> str:
    """A folder's name in lower case, without a leading "inbox" and the separator after that."""
    name = folder.lower()
    return name.removeprefix("inbox")[1:] if name.startswith("inbox") else name


def _folders(client: Any) -> dict[str, str]:
    listing = [each for each in client.list_folders() if b"\\Noselect" not in each[0]]
    found = {"inbox": "INBOX"}
    for role, (marks, names) in _ROLES.items():
        marked = [name for mark in marks for flags, _, name in listing if mark in flags]
        fitting = marked or [name for _, _, name in listing if _short_name(name) in names]
        if fitting:
            found[role] = fitting[0]
    return found


def _folder(client: Any, role: str) -> str:
    if (name := _folders(client).get(role)) is None:
        personal = client.namespace().personal if client.has_capability("NAMESPACE") else None
        name = (personal[0][0] if personal else "") + role.title()
        client.create_folder(name)
    return name


def _open(client: Any, place: Place, *, readonly: bool = True) -> int:
    name, validity, uid = place
    if client.select_folder(name, readonly)[b"UIDVALIDITY"] != validity or not client.search(["UID", uid]):
        raise ToolError(_GONE)
    return uid


def changes(
    login: Login, known: dict[str, tuple[str, int, list[int]]], recent: float, roles: list[str]
) -> dict[str, Any]:
    """For each role: its folder, all UIDs, the unread ones, and the newest messages that aren't `known`.

    Small messages since the timestamp `recent` come whole, and the others with the start of their text.
    """
    found = {}
    room = _AT_ONCE
    with connected(login) as client:
        for role, name in _folders(client).items():
            if role == "trash" or (roles and role not in roles):
                continue
            state = client.select_folder(name, readonly=True)
            span = f"{max(1, state[b'EXISTS'] - MAX_CACHED + 1)}:*"
            validity = state[b"UIDVALIDITY"]
            uids, unseen = (
                list(client.search([span, "UNDELETED", *more])) if state[b"EXISTS"] else []
                for more in ([], ["UNSEEN"])
            )
            held = known[role][2] if role in known and tuple(known[role][:2]) == (name, validity) else []
            missing = sorted(set(uids) - set(held), reverse=True)
            new = _fetched(client, missing[:room], recent)
            found[role] = {
                "name": name,
                "validity": validity,
                "uids": uids,
                "unseen": unseen,
                "new": new,
                "more": len(missing) > room,
            }
            room -= len(missing[:room])
    return found


def _fetched(client: Any, uids: list[int], recent: float) -> list[dict[str, Any]]:
    starts = (
        client.fetch(uids, ["INTERNALDATE", "RFC822.SIZE", "BODY.PEEK[HEADER]", "BODY.PEEK[TEXT]<0.4096>"])
        if uids
        else {}
    )
    starts = {uid: each for uid, each in starts.items() if b"INTERNALDATE" in each}
    small = [
        uid
        for uid, each in starts.items()
        if each[b"INTERNALDATE"].timestamp() >= recent and each[b"RFC822.SIZE"] <= _SMALL
    ]
    whole = client.fetch(small, ["BODY.PEEK[]"]) if small else {}
    messages = []
    for uid, each in sorted(starts.items()):
        data = whole.get(uid, {}).get(b"BODY[]")
        start = each.get(b"BODY[TEXT]<0>") or b""
        message = parsed(data or (each[b"BODY[HEADER]"] or b"") + start)
        is_whole = bool(data) or len(start) < 4096
        message["invitations"] = [
            content for _, kind, content in message["files"] if kind == "text/calendar" and is_whole
        ][:1]
        message["files"] = [(name, kind, len(content)) for name, kind, content in message["files"]]
        text = message["text"] if is_whole else message["text"][:_PREVIEW]
        messages.append(
            message | {"uid": uid, "at": each[b"INTERNALDATE"].timestamp(), "whole": is_whole, "text": text}
        )
    return messages


def read(login: Login, place: Place) -> dict[str, Any]:
    with connected(login) as client:
        uid = _open(client, place)
        if client.fetch([uid], ["RFC822.SIZE"])[uid][b"RFC822.SIZE"] > MAX_MESSAGE:
            raise ToolError("That message is over 50 MB. Open it in a mail program.")
        return parsed(client.fetch([uid], ["BODY.PEEK[]"])[uid][b"BODY[]"])


def mark(login: Login, place: Place, flag: str, on: bool) -> None:
    with connected(login) as client:
        uid = _open(client, place, readonly=False)
        if on:
            client.add_flags([uid], [flag])
        else:
            client.remove_flags([uid], [flag])


def _arriving(client: Any, folder: str) -> tuple[int, int]:
    state = client.folder_status(folder, ["UIDVALIDITY", "UIDNEXT"])
    return state[b"UIDVALIDITY"], state[b"UIDNEXT"]


def _arrived(client: Any, folder: str, before: tuple[int, int], message_id: str) -> Place | None:
    client.select_folder(folder, readonly=True)
    if message_id:
        uids = client.search(["HEADER", "Message-ID", message_id])
    else:
        uids = [uid for uid in client.search(["UID", f"{before[1]}:*"]) if uid >= before[1]]
    return (folder, before[0], max(uids)) if uids and (message_id or len(uids) == 1) else None


def _remove(client: Any, uid: int) -> None:
    """Deletes one message. It sends no plain EXPUNGE, which would also remove what others have marked."""
    client.delete_messages([uid])
    if client.has_capability("UIDPLUS"):
        client.uid_expunge([uid])


def move(login: Login, place: Place, role: str, message_id: str) -> Place | None:
    """Moves a message to the folder with this role. Returns its new place, if that can be told."""
    with connected(login) as client:
        folder = _folder(client, role)
        before = _arriving(client, folder)
        uid = _open(client, place, readonly=False)
        if client.has_capability("MOVE"):
            client.move([uid], folder)
        else:
            client.copy([uid], folder)
            _remove(client, uid)
        return _arrived(client, folder, before, message_id)


def file(login: Login, role: str, data: bytes, message_id: str) -> Place | None:
    with connected(login) as client:
        folder = _folder(client, role)
        before = _arriving(client, folder)
        flags = ["\\Seen", "\\Draft"] if role == "drafts" else ["\\Seen"]
        client.append(folder, data, flags)
        return _arrived(client, folder, before, message_id)


def discard(login: Login, place: Place) -> None:
    with connected(login) as client:
        _remove(client, _open(client, place, readonly=False))
