"""Stands in for a task's IMAP and SMTP servers. It lives in memory, so no mail can leave."""

import itertools
import json
from collections import defaultdict
from collections.abc import Sequence
from email.utils import parseaddr
from typing import Any

from agents.contracts.errors import ToolError
from agents.features.accounts.feature import AccountsFeature
from agents.services.documents.mail_parsing import parsed
from app.wiring.core import Core

Mail = dict[str, Any]
"""A message, as `agents.services.documents.mail_parsing.parsed` gives it."""
Place = tuple[str, int, int]
_VALIDITY = 1
_CACHED = ("inbox", "archive", "sent", "drafts")


class MailServer:
    """Each private method answers for the function of that name in the accounts' `imap` or `smtp` module."""

    def __init__(self) -> None:
        self.folders: dict[str, dict[int, Mail]] = defaultdict(dict)
        self.sent: list[tuple[list[str], Mail]] = []
        self._uids = itertools.count(1)
        self._now = 0.0

    async def open_account(self, core: Core, messages: Sequence[tuple[Any, ...]]) -> None:
        """Adds a mail account whose inbox holds `messages`.

        Each message is its sender, subject and text, and may have its time. Without one, the last is newest.
        """
        self._now = core.now().timestamp()
        for age, (sender, subject, text, *at) in zip(range(len(messages), 0, -1), messages, strict=True):
            who = parseaddr(sender) if "@" in sender else (sender, f"{sender.split()[-1].lower()}@example.test")
            mail: Mail = {name: [] for name in ("to", "cc", "bcc", "reply-to", "references", "files")}
            mail |= {"from": list(who), "subject": subject, "text": text, "message_id": f"<{age}@example.test>"}
            self._put("inbox", mail | {"at": at[0].timestamp() if at else self._now - 60 * age, "seen": False})
        settings = json.dumps({"kind": "mail", "name": "me@example.test"})
        account = await core.records.store.write("INSERT INTO accounts (settings) VALUES (?)", (settings,))
        await core.features.of(AccountsFeature).sync(await core.services.accounts.one(account))

    async def answer(self, _seconds: float, _late: str, function: str, _login: object, *arguments: Any) -> Any:
        return getattr(self, f"_{function.partition(':')[2]}")(*arguments)

    def _put(self, role: str, mail: Mail) -> Place:
        uid = next(self._uids)
        self.folders[role][uid] = mail | {"uid": uid, "whole": True, "bulk": False, "invitations": []}
        return role, _VALIDITY, uid

    def _changes(self, known: dict[str, Any], _recent: float, roles: list[str]) -> dict[str, Any]:
        def state(role: str) -> dict[str, Any]:
            folder = self.folders[role]
            held = set(known[role][2] if role in known else ())
            return {
                "name": role,
                "validity": _VALIDITY,
                "uids": list(folder),
                "unseen": [uid for uid, mail in folder.items() if not mail["seen"]],
                "new": [mail | {"files": []} for uid, mail in folder.items() if uid not in held],
                "more": False,
            }

        return {role: state(role) for role in roles or _CACHED}

    def _read(self, place: Place) -> Mail:
        if place[2] not in self.folders[place[0]]:
            raise ToolError("That message is no longer in its folder.")
        return self.folders[place[0]][place[2]]

    def _mark(self, place: Place, flag: str, on: bool) -> None:
        if flag == "\\Seen":
            self._read(place)["seen"] = on

    def _discard(self, place: Place) -> None:
        del self.folders[place[0]][self._read(place)["uid"]]

    def _move(self, place: Place, role: str, _message_id: str) -> Place:
        mail = self._read(place)
        self._discard(place)
        return self._put(role, mail)

    def _file(self, role: str, data: bytes, _message_id: str) -> Place:
        return self._put(role, parsed(data) | {"at": self._now, "seen": True})

    def _send(self, recipients: list[str], data: bytes) -> tuple[bool, str]:
        self.sent.append((recipients, parsed(data)))
        return True, ""
