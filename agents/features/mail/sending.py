"""Plans the calls that send or draft mail. What the user is shown is exactly what is sent."""

import asyncio
import contextlib
from dataclasses import dataclass, replace
from functools import partial

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import FOR_GOOD, Action, Result
from agents.features.mail.cache import SOURCE, Letter
from agents.features.mail.composing import Composer
from agents.features.mail.mailbox import Mailbox
from agents.features.mail.outgoing import Outbox, Outgoing
from agents.gate.places import Places
from agents.language.wording import listed
from agents.platform.content_lines import one_line
from agents.services.people.people import People


@dataclass(frozen=True)
class Wish:
    """What a call asks to have written, before its names and paths are looked up."""

    action: str
    about: Letter | None
    """The message that is answered or forwarded, or the draft that is finished."""
    to: str
    cc: str
    subject: str
    body: str
    attach: tuple[str, ...]
    account: str


class Sending:
    """Turns a call that writes mail into an action that sends the message or saves it as a draft."""

    def __init__(self, mailbox: Mailbox, people: People, places: Places) -> None:
        self._mailbox = mailbox
        self._composer = Composer(mailbox, people)
        self._outbox = Outbox(mailbox)
        self._places = places

    async def plan(self, wish: Wish, *, draft: bool, by_hand: bool) -> Action:
        paths = [self._places.resolve(each) for each in wish.attach if each.strip()]
        message = await self._message(wish)
        message = replace(message, files=message.files + await self._composer.attachments(paths))
        private = [str(path) for path in paths if self._places.is_secret(path)]
        caution = f" {listed(private)} may hold passwords or keys." if private else ""
        recipients = [name or address for name, address in message.to[:3]]
        if len(message.to) > 3:
            recipients.append("others")
        names = listed(recipients)
        if draft:
            # An attachment leaves the computer with its draft.
            tier = Tier.SENSITIVE if paths else Tier.REVERSIBLE
            reason = f"The draft goes to the mail server.{caution}"
            return Action(
                tier,
                "Save a draft",
                partial(self._draft, message, wish.about),
                reason=reason,
                detail=message.whole,
                target=message.fingerprint,
                reaches=True,
            )
        if not message.to or not (message.text.strip() or message.files):
            raise RefusedError("Give body: the message's text." if message.to else "Give to: who should get it.")
        reason = f"It can't be taken back.{caution} {await self._outbox.warning(message, by_hand=by_hand)}".strip()
        run = partial(self._send, message, wish.about, names)
        return Action(
            Tier.SENSITIVE,
            f"Send this email to {names}",
            run,
            reason=reason,
            detail=message.whole,
            target=message.fingerprint,
        )

    async def _message(self, wish: Wish) -> Outgoing:
        composer = self._composer
        about = wish.about
        body = wish.body.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").strip()
        if about is None:
            message = Outgoing(await composer.account(wish.account), to=(), cc=(), subject="", text=body)
        elif about.role == "drafts":
            message = await composer.again(about)
            message = replace(message, text=body or message.text)
        elif wish.action == "forward":
            message = await composer.forward(about, body)
        else:
            message = await composer.reply(about, body, to_all=wish.action == "reply_all")
        to, cc = await composer.people(wish.to), await composer.people(wish.cc)
        return replace(
            message,
            to=to or message.to,
            cc=cc or message.cc,
            subject=one_line(wish.subject, 900) or message.subject,
        )

    async def _draft(self, message: Outgoing, about: Letter | None) -> Result:
        data, identifier = await asyncio.to_thread(message.encoded, self._mailbox.now(), with_bcc=True)
        place = await self._mailbox.file(message.account.id, "drafts", data, identifier)
        replaces = about is not None and about.role == "drafts"
        if about and replaces:
            await self._mailbox.discard(about.account, about.place)
        return Result(
            "Saved the draft. Nothing was sent.",
            undo=["drafted", message.account.id, place] if place and not replaces else FOR_GOOD,
        )

    async def _send(self, message: Outgoing, about: Letter | None, names: str) -> Result:
        trouble = await self._outbox.send(message)
        with contextlib.suppress(ToolError):
            if about and about.role == "drafts":
                await self._mailbox.discard(about.account, about.place)
            elif about and message.references:
                await self._mailbox.mark(about.account, about.place, "\\Answered", on=True)
        return Result(f"Sent the email to {names}.{trouble}", undo=FOR_GOOD, source=SOURCE if about else "")
