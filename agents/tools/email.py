import asyncio
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agents.calls import Tier
from agents.contacts.book import Book
from agents.disk.changes import Changes
from agents.disk.downloads import free_path
from agents.errors import RefusedError, ToolError
from agents.gate.places import Places
from agents.mail import wording
from agents.mail.cache import SOURCE, Letter, Query
from agents.mail.mailbox import Mailbox
from agents.mail.sending import Sending, Wish
from agents.schedule.periods import period_of
from agents.schedule.wording import counted, listed
from agents.tools.tool import FOR_GOOD, Action, Arguments, Caller, Result, Tool

_LISTED, _SAID = 15, 5
_SEEN = "\\Seen"


class EmailArguments(Arguments):
    action: Literal[
        "unread",
        "search",
        "read",
        "attachments",
        "send",
        "reply",
        "reply_all",
        "forward",
        "draft",
        "archive",
        "mark_read",
    ]
    id: int | None = Field(default=None, ge=0, lt=1 << 62, description="a message from an earlier result")
    sender: str = Field(default="", max_length=300)
    query: str = Field(default="", max_length=500, description="words to look for")
    day: str = Field(default="", max_length=200, description='such as "since Monday"')
    folder: Literal["", "inbox", "archive", "sent", "drafts"] = ""
    to: str = Field(default="", max_length=10_000, description="addresses, or contacts' names")
    cc: str = Field(default="", max_length=10_000)
    subject: str = Field(default="", max_length=900)
    body: str = Field(default="", max_length=100_000)
    attach: list[str] = Field(default_factory=list, max_length=20, description="paths")
    account: str = Field(default="", max_length=300)
    keep: SkipJsonSchema[bool] = False
    """Make a draft of it, whatever the action."""


class EmailTool(Tool[EmailArguments]):
    name = "email"
    description = "The user's mail. A draft with an id answers that message."
    cues = r"mail|e-mail|inbox|message|repl[yi]|draft|attach|archive|forward|write to|send"
    time_limit = 300
    arguments = EmailArguments

    def __init__(self, mailbox: Mailbox, book: Book, places: Places, changes: Changes, downloads: Path) -> None:
        self._mailbox = mailbox
        self._book = book
        self._sending = Sending(mailbox, book, places)
        self._changes = changes
        self._downloads = downloads
        self._last: int | None = None
        """The message that "it" means."""

    async def plan(self, args: EmailArguments, caller: Caller) -> Action:
        match args.action:
            case "unread" | "search":
                return Action(Tier.READ, "Check the mail", partial(self._search, args))
            case "read":
                return Action(Tier.READ, "Read a message", partial(self._read, args))
            case "attachments":
                letter = await self._meant(args)
                return Action(Tier.REVERSIBLE, "Save a message’s attachments", partial(self._save, letter))
            case "archive" | "mark_read":
                letter = await self._meant(args)
                summary = "Archive a message" if args.action == "archive" else "Mark a message as read"
                run = partial(self._archive if args.action == "archive" else self._mark, letter)
                return Action(
                    Tier.REVERSIBLE,
                    summary,
                    run,
                    detail=wording.headlines([letter], 1),
                    target=str(letter.id),
                    reaches=True,
                )
            case _:
                about = await self._meant(args) if args.id or args.action not in ("send", "draft") else None
                wish = Wish(
                    args.action, about, args.to, args.cc, args.subject, args.body, tuple(args.attach), args.account
                )
                return await self._sending.plan(
                    wish, draft=args.keep or args.action == "draft", by_hand=caller.own_words
                )

    async def undo(self, data: Any) -> None:
        match data:
            case ["files", *changes]:
                for change in reversed(changes):
                    await asyncio.to_thread(self._changes.reverse, change)
            case ["moved", account, place, role, message_id]:
                await self._mailbox.move(account, place, role, message_id)
            case ["marked", account, place]:
                await self._mailbox.mark(account, place, _SEEN, False)
            case ["drafted", account, place]:
                await self._mailbox.discard(account, place)

    async def _found(self, args: EmailArguments, most: int) -> tuple[list[Letter], int, str]:
        """And the words that say what was looked for."""
        unread = args.action == "unread"
        roles = (
            (args.folder,)
            if args.folder
            else ("inbox", "archive")
            if not unread and (args.sender or args.query or args.day)
            else ("inbox",)
        )
        query, when = (
            Query(
                args.query or args.subject, (args.sender,) * bool(args.sender.strip()), roles=roles, unread=unread
            ),
            "",
        )
        if args.day:
            period = period_of(args.day, self._mailbox.now(), past=True)
            query, when = (
                replace(query, since=period.start.timestamp(), until=period.end.timestamp()),
                f" {period.text}",
            )
        if args.sender.strip() and "@" not in args.sender:
            known = await self._book.find(args.sender)
            query = replace(
                query, senders=(args.sender, *(address for each in known[:10] for address in each.emails))
            )
        said = (
            f" from {args.sender[:80]}" * bool(args.sender)
            + f" about {query.words[:80]}" * bool(query.words)
            + when
        )
        return *await self._mailbox.search(query, most), said

    async def _search(self, args: EmailArguments) -> Result:
        caveat = await self._mailbox.freshen()
        (letters, total, said), noun = (
            await self._found(args, _LISTED),
            "unread message" if args.action == "unread" else "message",
        )
        if not letters:
            return Result(f"You have no {noun}s{said}.{caveat}")
        self._last, lead = letters[0].id if total == 1 else None, f"You have {counted(total, noun)}{said}"
        spoken = f"{lead}: {wording.headlines(letters[:_SAID], total)}.{caveat}"
        return Result(
            f"{lead}.{caveat}\n{wording.listing(letters, self._mailbox.now())}", source=SOURCE, account=spoken
        )

    async def _meant(self, args: EmailArguments) -> Letter:
        """The newest that fits."""
        described = args.sender or args.query or args.day or args.folder
        if number := args.id or (None if described else self._last):
            return await self._mailbox.letter(number)
        if not described and args.action != "read":
            raise RefusedError("Which message? Read it first, or name its sender.")
        letters, _, said = await self._found(args.model_copy(update={"subject": ""}), 1)
        if not letters:
            raise ToolError(f"You have no messages{said}.")
        return letters[0]

    async def _read(self, args: EmailArguments) -> Result:
        caveat = "" if args.id else await self._mailbox.freshen()
        letter = await self._meant(args)
        try:
            letter = await self._mailbox.whole(letter)
        except ToolError as error:
            caveat = f" That is only its start. {error}"
        self._last, now = letter.id, self._mailbox.now()
        return Result(
            wording.in_full(letter, now) + caveat, source=SOURCE, account=wording.read_out(letter, now) + caveat
        )

    async def _save(self, letter: Letter) -> Result:
        def save(name: str, data: bytes) -> dict[str, Any]:
            return self._changes.write(free_path(self._downloads, name), data)

        if not (files := await self._mailbox.files(letter)):
            raise ToolError("That message has no attachments.")
        changes = [await asyncio.to_thread(save, name, data) for name, _, data in files]
        paths = [change["path"] for change in changes]
        return Result(f"Saved {listed(paths)}.", undo=["files", *changes], source=SOURCE, file=paths[0])

    async def _archive(self, letter: Letter) -> Result:
        if letter.role == "archive":
            return Result("That message is in the archive already.")
        place = await self._mailbox.move(letter.account, letter.place, "archive", letter.message_id)
        undo = ["moved", letter.account, place, letter.role, letter.message_id] if place else FOR_GOOD
        return Result(f"Archived the message {wording.party(letter)}.", undo=undo, source=SOURCE)

    async def _mark(self, letter: Letter) -> Result:
        await self._mailbox.mark(letter.account, letter.place, _SEEN, True)
        return Result("Marked it as read.", undo=None if letter.seen else ["marked", letter.account, letter.place])
