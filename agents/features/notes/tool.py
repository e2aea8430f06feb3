"""The `note` tool, which reads, searches and changes the user's Markdown notes."""

import asyncio
import itertools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Action, Arguments, Caller, Found, Result, Tool, needed
from agents.features.notes import markup
from agents.features.notes.vault import MAX_BYTES, Note, Vault, backlinks, search, titled
from agents.gate.places import Places
from agents.language.naming import mentioned
from agents.language.wording import counted, listed
from agents.platform.disk import editing
from agents.platform.disk.changes import Changes
from agents.platform.disk.reading import off_loop
from agents.platform.files import decode

_MOST_TOLD = 12
_TITLE_LETTERS = 50


class NoteArguments(Arguments):
    """The arguments of the `note` tool."""

    action: Literal["create", "append", "read", "search", "backlinks", "tags", "delete"]
    title: str = Field(default="", max_length=500)
    text: str = Field(default="", max_length=100_000, description="Markdown, with [[links]] and #tags")
    query: str = Field(default="", max_length=500, description="words or #tags")


class NoteTool(Tool[NoteArguments]):
    """Creates, extends, reads, searches and deletes the notes in the vault."""

    name = "note"
    description = "The user's Markdown notes."
    cues = r"jot|write (?:\w+ )?down|dictat|obsidian|vault|backlink|tag"
    time_limit = 60
    arguments = NoteArguments
    keeps = ("title", "text")
    deletes = ("delete",)
    reads = ("read", "search", "backlinks", "tags")

    def __init__(self, vault: Vault, places: Places, changes: Changes) -> None:
        self._vault = vault
        self._places = places
        self._changes = changes
        self._last: Path | None = None
        """The note that "it" means."""

    async def look_for(self, request: str) -> Sequence[Found]:
        notes = mentioned(request, await asyncio.to_thread(self._vault.notes), lambda each: each.title)
        return [Found("note", each.title) for each in notes]

    async def plan(self, args: NoteArguments, caller: Caller) -> Action:
        notes = await asyncio.to_thread(self._vault.notes)
        if args.action in ("search", "tags"):
            return Action(Tier.READ, "Look in the notes", partial(self._overview, args, notes))
        if args.action == "create":
            return self._creating(args.title, args.text, notes)
        title = args.title or args.query
        if title.strip():
            note = titled(notes, title)
        else:
            newest = notes[0] if notes and args.action != "delete" else None
            note = next((each for each in notes if each.path == self._last), newest)
        if note is None and args.action == "append":
            return self._creating(title, args.text, notes)
        if note is None:
            raise ToolError(f"You have no note called {title[:80]}." if title else "Which note?")
        match args.action:
            case "append":
                text = needed(args.text.strip() or None, "Give text: what to add.")
                return self._changing(
                    note.path, f"Add to the note “{note.title}”", partial(self._append, note, text), text
                )
            case "delete":
                return self._changing(
                    note.path,
                    f"Move the note “{note.title}” to the trash",
                    lambda: Result(
                        f"Moved the note “{note.title}” to the trash.", undo=self._changes.trash(note.path)
                    ),
                    str(note.path),
                )
        tier, reason = self._places.to_read(note.path)
        return Action(
            tier,
            f"Read the note “{note.title}”",
            partial(self._read, note, notes, args.action),
            reason,
            str(note.path),
            secret=tier.asks,
        )

    async def undo(self, data: Any) -> None:
        await asyncio.to_thread(self._changes.reverse, data)

    def _source(self, notes: Sequence[Note]) -> str:
        """Where a stranger's text in `notes` may come from. A user's own vault may hold clipped web pages."""
        if not self._places.in_workspace(self._vault.folder.resolve()):
            return "your notes"
        return next(filter(None, (self._places.source(each.path) for each in notes)), "")

    async def _overview(self, args: NoteArguments, notes: list[Note]) -> Result:
        if args.action == "tags":
            names = [name for name, _ in Counter(tag for note in notes for tag in note.tags).most_common(40)]
            return Result(
                f"Your notes have the tags {listed(names)}." if names else "Your notes have no tags.",
                source=self._source([each for each in notes if each.tags]),
            )
        query = args.query or args.title or args.text
        found = await asyncio.to_thread(search, notes, query)
        about = f" about {query[:80]}" if query else ""
        return Result(
            f"You have {counted(len(found), 'note')}{about}: {_titles(found)}."
            if found
            else f"You have no notes{about}.",
            source=self._source(found[:_MOST_TOLD]),
        )

    async def _read(self, note: Note, notes: list[Note], action: str) -> Result:
        self._last = note.path
        if action == "read":
            return Result(
                f"{note.name}\n\n{note.text}",
                source=self._source([note]),
                account=f"{note.title}: {markup.spoken(note.text)[:1500] or 'It is empty.'}",
            )
        found = backlinks(notes, note)
        return Result(
            f"“{note.title}” is linked from {_titles(found)}." if found else f"No note links to “{note.title}”.",
            source=self._source(found[:_MOST_TOLD]),
        )

    def _creating(self, title: str, text: str, notes: list[Note]) -> Action:
        needed(title.strip() or text.strip() or None, "Give text: what the note says.")
        path = self._vault.path_for(title.strip() or _title_for(text))
        taken = {str(each.path).casefold() for each in notes}
        names = (path.with_stem(f"{path.stem} {count}" if count > 1 else path.stem) for count in itertools.count(1))
        free = next(each for each in names if not each.exists() and str(each.resolve()).casefold() not in taken)
        if title.strip() and free != path:
            raise ToolError(f"You have a note called “{path.stem}” already. Append to it, or choose another title.")

        def create() -> Result:
            change = self._changes.write(free.resolve(), f"{text.strip()}\n".encode())
            self._last = free.resolve()
            return Result(f"Saved the note “{free.stem}”.", undo=change)

        return self._changing(free.resolve(), f"Create the note “{free.stem}”", create, text)

    def _append(self, note: Note, text: str) -> Result:
        old = note.path.read_bytes()
        if len(old) + len(text.encode()) > MAX_BYTES:
            raise RefusedError("A note holds 2 MB. Start another.")
        so_far = (decode(old) or "").rstrip("\n")
        self._last = note.path
        change = self._changes.write(note.path, editing.rewritten(old, f"{so_far}\n\n{text}\n".lstrip("\n")))
        return Result(f"Added it to the note “{note.title}”.", undo=change)

    def _changing(self, path: Path, summary: str, work: Callable[[], Result], detail: str) -> Action:
        tier, reason = self._places.to_change(path)
        chosen = path.is_relative_to(self._vault.folder.resolve()) and not self._places.in_workspace(path)
        if chosen and tier is Tier.SENSITIVE and not self._places.is_secret(path):
            tier = Tier.REVERSIBLE
        return Action(tier, summary, off_loop(work), reason, detail, target=str(path), reaches=True, writes=(path,))


def _title_for(text: str) -> str:
    """A title for a note: its first sentence, or the start of a long one."""
    words = " ".join(markup.spoken(text).replace("/", " ").split())
    first = re.split(r"(?<=\w{4})[.!?] ", words, maxsplit=1)[0].rstrip(".,;!?")  # Not at "Dr."
    if len(first) > _TITLE_LETTERS:
        first = first[:_TITLE_LETTERS].rsplit(" ", 1)[0].rstrip(".,;") + "…"
    return first[:1].upper() + first[1:] if any(map(str.isalnum, first)) else "Note"


def _titles(notes: list[Note]) -> str:
    titles = [f"“{each.name}”" for each in notes[:_MOST_TOLD]]
    if len(notes) > _MOST_TOLD:
        titles.append(f"{len(notes) - _MOST_TOLD} more")
    return listed(titles)
