"""The `email` tool, which searches, reads, files and sends the user's mail."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agents.contracts.calls import Option, Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, Caller, Found, Result, Tool
from agents.features.mail import wording
from agents.features.mail.cache import SOURCE, Letter, stored_text
from agents.features.mail.mailbox import Mailbox
from agents.features.mail.selection import Selection, Wanted, Which
from agents.features.mail.sending import Sending, Wish
from agents.gate.places import Places
from agents.language.wording import counted, listed
from agents.platform.disk.changes import Changes
from agents.platform.disk.downloads import free_path
from agents.services.people.book import Book
from agents.services.people.people import People

_LISTED = 15
_SAID = 5
_SEEN = "\\Seen"
_FILING = {
    "archive": ("Archive {}", "Archived {}"),
    "delete": ("Move {} to the trash", "Moved {} to the trash"),
    "mark_read": ("Mark {} as read", "Marked {} as read"),
}


class EmailArguments(Arguments):
    """The arguments of the `email` tool."""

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
        "delete",
        "mark_read",
    ]
    id: int | None = Field(default=None, ge=0, lt=1 << 62, description="a message from an earlier result")
    sender: str = Field(default="", max_length=300)
    query: str = Field(default="", max_length=500, description="words to look for")
    day: str = Field(default="", max_length=200, description='such as "since Monday"')
    which: Which = Field(default="", description="the last, unless given")
    folder: Literal["", "inbox", "archive", "sent", "drafts"] = ""
    to: str = Field(default="", max_length=10_000, description="addresses, or contacts' names")
    cc: str = Field(default="", max_length=10_000)
    subject: str = Field(default="", max_length=900)
    body: str = Field(default="", max_length=100_000)
    attach: list[str] = Field(default_factory=list, max_length=20, description="paths")
    account: str = Field(default="", max_length=300)
    keep: SkipJsonSchema[bool] = False
    """Whether to save the message as a draft instead of sending it, whatever the action."""


class EmailTool(Tool[EmailArguments]):
    """Searches, reads and files mail itself, and leaves the calls that write mail to `Sending`."""

    name = "email"
    description = "The user's mail. A draft with an id answers that message."
    cues = r"mail|e-mail|inbox|message|repl[yi]|draft|attach|archive|forward|write to|send"
    time_limit = 300
    arguments = EmailArguments
    deletes = ("delete",)
    reads = ("unread", "search", "read")

    def __init__(
        self, mailbox: Mailbox, book: Book, people: People, places: Places, changes: Changes, downloads: Path
    ) -> None:
        self._mailbox = mailbox
        self._selection = Selection(mailbox, book)
        self._sending = Sending(mailbox, people, places)
        self._changes = changes
        self._downloads = downloads

    async def look_for(self, request: str) -> Sequence[Found]:
        return await self._selection.named_in(request)

    async def plan(self, args: EmailArguments, caller: Caller) -> Action:
        match args.action:
            case "unread" | "search":
                return Action(Tier.READ, "Check the mail", partial(self._search, args))
            case "read":
                return Action(Tier.READ, "Read a message", partial(self._read, args))
            case "attachments":
                letter = await self._meant(args)
                return Action(Tier.REVERSIBLE, "Save a message’s attachments", partial(self._save, letter))
            case "archive" | "delete" | "mark_read":
                return self._filing(args.action, await self._selection.meant(_wanted(args)))
            case _:
                about = await self._meant(args) if args.id or args.action not in ("send", "draft") else None
                wish = Wish(
                    action=args.action,
                    about=about,
                    to=args.to,
                    cc=args.cc,
                    subject=args.subject,
                    body=args.body,
                    attach=tuple(args.attach),
                    account=args.account,
                )
                return await self._sending.plan(
                    wish, draft=args.keep or args.action == "draft", by_hand=caller.own_words
                )

    async def undo(self, data: Any) -> None:
        match data:
            case ["several", *changes]:
                for change in changes:
                    await self.undo(change)
            case ["files", *changes]:
                for change in reversed(changes):
                    await asyncio.to_thread(self._changes.reverse, change)
            case ["moved", account, place, role, message_id]:
                await self._mailbox.move(account, place, role, message_id)
            case ["marked", account, place]:
                await self._mailbox.mark(account, place, _SEEN, on=False)
            case ["drafted", account, place]:
                await self._mailbox.discard(account, place)

    async def _search(self, args: EmailArguments) -> Result:
        caveat = await self._mailbox.freshen()
        wanted = replace(_wanted(args), query=args.query or args.subject)
        letters, total, said = await self._selection.found(wanted, _LISTED)
        noun = "unread message" if wanted.unread else "message"
        if not letters:
            return Result(f"You have no {noun}s{said}.{caveat}", found=False)
        self._selection.last = letters[0].id if total == 1 else None
        self._selection.listed = [each.id for each in letters]
        lead = f"You have {counted(total, noun)}{said}"
        spoken = f"{lead}: {wording.headlines(letters[:_SAID], total)}.{caveat}"
        listing = wording.listing(letters, self._mailbox.now())
        return Result(
            f"{lead}.{caveat}\n{listing}",
            source=SOURCE,
            account=spoken,
            found=True,
            options=_options(letters[:_SAID]),
        )

    async def _meant(self, args: EmailArguments) -> Letter:
        letters = await self._selection.meant(_wanted(args), or_newest=args.action == "read")
        if len(letters) > 1:
            raise RefusedError(f"I can do that for one message at a time, and {len(letters)} fit. Which one?")
        return letters[0]

    async def _read(self, args: EmailArguments) -> Result:
        caveat = "" if args.id else await self._mailbox.freshen()
        letter = await self._meant(args)
        try:
            letter = await self._mailbox.whole(letter)
        except ToolError as error:
            caveat = f" That is only its start. {error}"
        letter = replace(letter, text=stored_text(letter.role, letter.text))
        self._selection.last = letter.id
        now = self._mailbox.now()
        account = wording.read_out(letter, now) + caveat
        return Result(
            wording.in_full(letter, now) + caveat,
            source=SOURCE,
            account=account,
            found=True,
            options=_options([letter]),
        )

    async def _save(self, letter: Letter) -> Result:
        def save(name: str, data: bytes) -> dict[str, Any]:
            return self._changes.write(free_path(self._downloads, name), data)

        if not (files := await self._mailbox.files(letter)):
            raise ToolError("That message has no attachments.")
        changes = [await asyncio.to_thread(save, name, data) for name, _, data in files]
        paths = [change["path"] for change in changes]
        return Result(f"Saved {listed(paths)}.", undo=["files", *changes], source=SOURCE, file=paths[0])

    def _filing(self, action: str, letters: list[Letter]) -> Action:
        several = len(letters) > 1
        return Action(
            Tier.SENSITIVE if several and action != "mark_read" else Tier.REVERSIBLE,
            _FILING[action][0].format(counted(len(letters), "message") if several else "a message"),
            partial(self._file, action, letters),
            reason="This moves several messages at once." if several else "",
            detail="\n".join(wording.headlines([each], 1) for each in letters),
            target=" ".join(str(each.id) for each in letters),
            reaches=True,
        )

    async def _file(self, action: str, letters: list[Letter]) -> Result:
        if action == "archive" and all(each.role == "archive" for each in letters):
            return Result("That message is in the archive already.")
        changes = []
        trouble = ""
        for letter in letters:
            try:
                changes.append(await self._file_one(action, letter))
            except ToolError as error:
                if not changes:
                    raise
                trouble = f" The rest didn't work. {error}"
                break
        parties = {wording.party(each) for each in letters}
        what = "the message" if len(letters) == 1 else counted(len(changes), "message")
        what += f" {parties.pop()}" if len(parties) == 1 else ""
        undo: Any = None
        if FOR_GOOD in changes:
            undo = FOR_GOOD
        elif any(changes):
            undo = ["several", *filter(None, changes)]
        return Result(
            f"{_FILING[action][1].format(what)}.{trouble}",
            failed=bool(trouble),
            undo=undo,
            source=SOURCE,
            options=_options(letters) if action == "mark_read" else (),
        )

    async def _file_one(self, action: str, letter: Letter) -> Any:
        """Archives, deletes or marks one message. Returns what undoes that, if anything changed."""
        if action == "mark_read":
            await self._mailbox.mark(letter.account, letter.place, _SEEN, on=True)
            return None if letter.seen else ["marked", letter.account, letter.place]
        role = "trash" if action == "delete" else "archive"
        if role == letter.role:
            return None
        place = await self._mailbox.move(letter.account, letter.place, role, letter.message_id)
        return ["moved", letter.account, place, letter.role, letter.message_id] if place else FOR_GOOD


def _options(letters: list[Letter]) -> tuple[Option, ...]:
    return tuple(Option(wording.headlines([each], 1), {"id": each.id}) for each in letters)


def _wanted(args: EmailArguments) -> Wanted:
    unread = args.action == "unread" or (args.action == "mark_read" and args.which == "all")
    return Wanted(
        number=args.id,
        sender=args.sender.strip(),
        query=args.query,
        day=args.day,
        folder=args.folder,
        which=args.which,
        unread=unread,
    )
