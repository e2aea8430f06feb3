"""A message to send, and the record that keeps it from going twice."""

import contextlib
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, make_msgid

from agents.contracts.errors import RefusedError, ToolError
from agents.features.mail.mailbox import Mailbox
from agents.language.mail_addresses import ADDRESS, shown
from agents.services.accounts.account import Account
from agents.services.accounts.providers import files_sent_mail

MAX_RECIPIENTS = 100
MAX_ATTACHED = 25_000_000
_SENT_FOR = 600
_UNSURE_FOR = 86400
_UNSURE = "I won't send it again by myself. Ask whether it arrived, or send it from the Mail page."
Person = tuple[str, str]
"""A name and an address."""


def _ascii_address(address: str) -> str:
    local, _, domain = address.rpartition("@")
    with contextlib.suppress(UnicodeError):
        if ADDRESS.fullmatch(address) and local.isascii():
            return f"{local}@{domain.encode('idna').decode()}"
    raise RefusedError(f"{address[:80]!r} isn't an address that I can send to.")


@dataclass(frozen=True)
class Outgoing:
    """A message that is ready to be sent, or saved as a draft."""

    account: Account
    to: tuple[Person, ...]
    cc: tuple[Person, ...]
    subject: str
    text: str
    files: tuple[tuple[str, str, bytes], ...] = ()
    references: tuple[str, ...] = ()
    """The Message-IDs of the thread so far. This message answers the last of them."""
    bcc: tuple[Person, ...] = ()

    def __post_init__(self) -> None:
        if len(self.recipients) > MAX_RECIPIENTS or sum(len(data) for *_, data in self.files) > MAX_ATTACHED:
            raise RefusedError(f"A message can have {MAX_RECIPIENTS} recipients and 25 MB of attachments.")

    @property
    def recipients(self) -> list[str]:
        return sorted({_ascii_address(address) for _, address in (*self.to, *self.cc, *self.bcc)})

    @property
    def whole(self) -> str:
        """All that will leave, as the user is shown it."""
        head = [f"From: {shown(self.account.sender, self.account.name)}"]
        head += [
            f"{field}: {', '.join(shown(name, _ascii_address(address)) for name, address in people)}"
            for field, people in self._fields
        ]
        head += [
            f"Subject: {self.subject}",
            *(f"Attached: {name} ({len(data):,} bytes)" for name, _, data in self.files),
        ]
        return "\n".join([*head, "", self.text])

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(b"\0".join([self.whole.encode(), *(data for *_, data in self.files)])).hexdigest()

    @property
    def _fields(self) -> list[tuple[str, Sequence[Person]]]:
        return [
            (field, people) for field, people in (("To", self.to), ("Cc", self.cc), ("Bcc", self.bcc)) if people
        ]

    def encoded(self, now: datetime, *, with_bcc: bool = False) -> tuple[bytes, str]:
        """Returns the message's bytes and its Message-ID."""
        message = EmailMessage(SMTP.clone(cte_type="7bit", refold_source="none"))
        for field, people in [("From", [(self.account.sender, self.account.name)]), *self._fields]:
            if field != "Bcc" or with_bcc:
                message[field] = [
                    Address(_literal(name), *_ascii_address(address).rsplit("@", 1)) for name, address in people
                ]
        message["Subject"] = _literal(self.subject)
        message["Date"] = format_datetime(now)
        message["Message-ID"] = identifier = make_msgid(domain=_ascii_address(self.account.name).rpartition("@")[2])
        if self.references:
            message.set_raw("In-Reply-To", self.references[-1])
            message.set_raw("References", "\r\n ".join(self.references))
        message.set_content(self.text)
        for name, kind, data in self.files:
            if re.fullmatch(r"(?!message|multipart)[\w.+-]+/[\w.+-]+", kind, re.ASCII):
                main, _, sub = kind.partition("/")
            else:
                main, sub = "application", "octet-stream"
            message.add_attachment(data, main, sub, filename=_literal(name))
        return message.as_bytes(), identifier


def _literal(text: str) -> str:
    """Makes `text` safe for a header, where the library would decode an encoded word, line breaks and all."""
    return " ".join(text.split()).replace("=?", "=\u200b?")


class Outbox:
    """Sends messages, and records each attempt so that none is sent twice by accident."""

    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox
        self._store = mailbox.store

    async def warning(self, message: Outgoing, *, by_hand: bool) -> str:
        """What the user should know before saying yes. Raises RefusedError for a repeat that isn't `by_hand`."""
        now = self._mailbox.now().timestamp()
        warning = ""
        await self._store.write("DELETE FROM outbox WHERE at < ? - iif(sure, ?, ?)", (now, _SENT_FOR, _UNSURE_FOR))
        for row in await self._store.rows(
            "SELECT * FROM outbox WHERE recipients = ?", (" ".join(message.recipients),)
        ):
            same = row["fingerprint"] == message.fingerprint
            if row["sure"] and same:
                warning = "The same message was sent a moment ago."
                refusal = "I won't send it twice."
            elif not row["sure"]:
                warning = "An earlier message to them may or may not have been sent."
                refusal = _UNSURE if same or now - row["at"] < _SENT_FOR else ""
            else:
                continue
            if refusal and not by_hand:
                raise RefusedError(f"{warning} {refusal}")
        return warning

    async def send(self, message: Outgoing) -> str:
        """Sends the message. Returns what went wrong after it was sent, if anything did."""
        account = message.account
        now = self._mailbox.now()
        key = message.fingerprint
        data, identifier = message.encoded(now)
        values = key, " ".join(message.recipients), now.timestamp()
        await self._store.write("INSERT OR REPLACE INTO outbox VALUES (?, ?, ?, 0)", values)
        try:
            sent, cause = await self._mailbox.accounts.call(
                account, "agents.services.accounts.smtp:send", message.recipients, data, seconds=180
            )
        except ToolError as error:
            sent, cause = None, str(error)
        if sent is None:
            raise ToolError(f"I can't tell whether it was sent. {cause} {_UNSURE}")
        change = "UPDATE outbox SET sure = 1" if sent else "DELETE FROM outbox"
        await self._store.write(f"{change} WHERE fingerprint = ?", (key,))
        if not sent:
            raise ToolError(f"It wasn't sent. {cause}")
        try:
            if not files_sent_mail(account.smtp):
                await self._mailbox.file(account.id, "sent", data, identifier)
        except ToolError:
            return " Its copy couldn't be put in the Sent folder."
        return ""
