"""Puts a message together from a call's words: who is meant, what it answers, and what goes with it."""

import asyncio
import mimetypes
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from agents.contracts.errors import RefusedError, ToolError
from agents.features.mail.cache import Letter
from agents.features.mail.mailbox import NO_ACCOUNT, Mailbox
from agents.features.mail.outgoing import MAX_ATTACHED, Outgoing, Person
from agents.language.naming import called
from agents.language.wording import listed
from agents.platform.disk.reading import require_file
from agents.services.accounts.account import Account
from agents.services.people.people import People


def _attached(path: Path) -> tuple[str, str, bytes]:
    require_file(path)
    if path.stat().st_size > MAX_ATTACHED:
        raise RefusedError(f"{path} is over 25 MB, too large to send.")
    try:
        return path.name, mimetypes.guess_type(path.name)[0] or "", path.read_bytes()
    except OSError as error:
        raise ToolError(f"{path} can't be read: {error.strerror}.") from None


def _people(letter: Letter, *fields: str) -> tuple[Person, ...]:
    return tuple((name, address) for field in fields for name, address in letter.facts[field])


class Composer:
    """Builds outgoing messages: replies, forwards and copies of drafts, with their recipients and files."""

    def __init__(self, mailbox: Mailbox, people: People) -> None:
        self._mailbox = mailbox
        self._people = people

    async def account(self, words: str) -> Account:
        if not (accounts := await self._mailbox.accounts.all("mail")):
            raise ToolError(NO_ACCOUNT)
        if not (found := called(words, accounts, lambda each: each.name)):
            raise ToolError(f"Which account: {listed([each.name for each in accounts], 'or')}?")
        return found[0]

    async def people(self, words: str) -> tuple[Person, ...]:
        """The name and address of each recipient in `words`, which may hold addresses and contacts' names."""
        return tuple((each.name, each.address) for each in await self._people.addresses(words))

    async def attachments(self, paths: Sequence[Path]) -> tuple[tuple[str, str, bytes], ...]:
        return tuple([await asyncio.to_thread(_attached, path) for path in paths])

    async def reply(self, letter: Letter, text: str, *, to_all: bool) -> Outgoing:
        account = await self._mailbox.accounts.one(letter.account)
        to = (
            _people(letter, "to")
            if letter.role == "sent"
            else _people(letter, "reply-to") or (tuple(letter.facts["from"]),)
        )
        taken = {account.name.lower(), *(address.lower() for _, address in to)}
        others = tuple(each for each in _people(letter, "to", "cc") if to_all and each[1].lower() not in taken)
        subject = letter.subject if re.match(r"(?i)re:", letter.subject) else f"Re: {letter.subject}"
        thread = tuple(filter(None, (*letter.facts["references"], letter.message_id)))
        return Outgoing(account, to=to, cc=others, subject=subject, text=text, references=thread)

    async def forward(self, letter: Letter, text: str) -> Outgoing:
        copy = await self.again(letter)
        head = f"Forwarded message\nFrom: {letter.people('from')}\nSubject: {letter.subject}"
        return Outgoing(
            copy.account,
            to=(),
            cc=(),
            subject=f"Fwd: {letter.subject}",
            text=f"{text}\n\n{head}\n\n{copy.text}".strip(),
            files=copy.files,
        )

    async def again(self, letter: Letter) -> Outgoing:
        """Copies a stored message, such as a draft, into an outgoing one without changing it."""
        letter = await self._mailbox.whole(letter)
        account = await self._mailbox.accounts.one(letter.account)
        files = await self._mailbox.files(letter) if letter.facts["files"] else ()
        message = Outgoing(
            account,
            to=_people(letter, "to"),
            cc=_people(letter, "cc"),
            subject=letter.subject,
            text=letter.text,
            files=tuple(files),
        )
        return replace(message, references=tuple(letter.facts["references"]), bcc=_people(letter, "bcc"))
