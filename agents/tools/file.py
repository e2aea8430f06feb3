import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from agents.calls import Tier
from agents.child import apart
from agents.disk import editing, reading
from agents.disk.changes import Changes, replaceable
from agents.disk.reading import off_loop
from agents.gate.places import Places
from agents.schedule.wording import counted
from agents.tools.tool import PAGE, Action, Arguments, Caller, Result, Tool, needed

MAX_WRITE = 1_000_000


class FileArguments(Arguments):
    action: Literal["read", "list", "write", "edit", "glob", "grep", "move", "delete"]
    path: str = Field(default=".", max_length=4096, description="relative to the workspace, or absolute")
    content: str | None = Field(default=None, max_length=MAX_WRITE, description="write: the whole text")
    old: str | None = Field(default=None, max_length=MAX_WRITE, description="edit: the exact text to replace")
    new: str | None = Field(default=None, max_length=MAX_WRITE, description="edit: what replaces it")
    pattern: str = Field(default="", max_length=500, description="glob: such as *.pdf; grep: text to find")
    to: str = Field(default="", max_length=4096, description="move: the new path")
    start: int = Field(default=0, ge=0, description="read: the character to start at")


class FileTool(Tool[FileArguments]):
    name = "file"
    description = "Read, list, write, edit, find, move or delete files."
    cues = r"file|folder|director|workspace|document|download|save|note|read\b|\w+\.[a-z]{1,4}\b|\w*/\w"
    time_limit = 60
    arguments = FileArguments

    def __init__(self, places: Places, changes: Changes) -> None:
        self._places = places
        self._changes = changes

    async def plan(self, args: FileArguments, caller: Caller) -> Action:
        """Whether the file is there is left to the run, because a plan's earlier step may make it."""
        planners = {"write": self._write, "edit": self._edit, "move": self._move, "delete": self._delete}
        planners |= dict.fromkeys(("glob", "grep"), self._search)
        action = await off_loop(partial(planners.get(args.action, self._read), args))()
        # A stranger's text may have a new file made, but not one of the user's altered that they didn't name.
        path = self._places.resolve(args.path, follow=False)
        unnamed = (
            action.tier is Tier.REVERSIBLE and (path.stem or path.name).casefold() not in caller.request.casefold()
        )
        return replace(action, reaches=True) if unnamed and await off_loop(path.exists)() else action

    async def undo(self, data: Any) -> None:
        await off_loop(partial(self._changes.reverse, data))()

    def _read(self, args: FileArguments) -> Action:
        path = self._places.resolve(args.path)

        def read() -> Result:
            if (
                args.action == "list" and not path.is_file()
            ):  # Small models ask to list a file that they mean to read.
                return Result(reading.listing(path))
            return Result(reading.page(path, args.start, PAGE), source=self._places.source(path))

        return reading_action(self._places, path, args.action.title(), off_loop(read))

    def _search(self, args: FileArguments) -> Action:
        pattern, folder = needed(args.pattern or None, "Give pattern: what to look for."), args.path
        if args.action == "glob" and (fixed := re.match(r"(?:~|/|\.\./)(?:[^*?\[]*/)?", pattern)):
            folder, pattern = fixed[0], pattern[fixed.end() :] or "*"
        root, secrets = self._places.resolve(folder), self._places.secrets()

        async def search() -> Result:
            function = f"agents.disk.search:{args.action}"
            text, foreign = await apart(function, str(root), pattern, secrets.vaults, secrets.workspace)
            return Result(text, source=foreign and f"the file {foreign}")

        return reading_action(self._places, root, f"Look for “{pattern[:60]}” in", search)

    def _write(self, args: FileArguments) -> Action:
        path, content = (
            self._places.resolve(args.path),
            needed(args.content, "Give content: the file's whole text."),
        )
        tier, reason = self._places.to_change(path)
        replaceable(path)

        def write() -> Result:
            replaceable(path)
            data = editing.rewritten(path.read_bytes() if path.exists() else b"", content)
            text = f"Wrote {counted(len(content), 'character')} to {path}."
            return Result(text, undo=self._changes.write(path, data))

        summary = f"{'Replace' if path.exists() else 'Create'} {self._places.shown(path)}"
        return self._changing(
            path, summary, write, tier, reason, editing.diff_from_disk(path, content) if reason else ""
        )

    def _edit(self, args: FileArguments) -> Action:
        path, old = (
            self._places.resolve(args.path),
            needed(args.old or None, "Give old: the exact text to replace."),
        )
        new = needed(args.new if args.new is not None else args.content, "Give new: the text to put in its place.")
        tier, reason = self._places.to_change(path)

        def edit() -> Result:
            reading.require_file(path)
            replaceable(path)
            return Result(
                f"Edited {path}.", undo=self._changes.write(path, editing.edited(path.read_bytes(), old, new))
            )

        # The file isn't read before the yes: whether `old` is in it could give a secret away.
        detail = editing.diff(old, new, str(path), path)
        return self._changing(path, f"Edit {self._places.shown(path)}", edit, tier, reason, detail)

    def _changing(
        self, path: Path, summary: str, work: Callable[[], Result], tier: Tier, reason: str, diff: str
    ) -> Action:
        return Action(
            tier,
            summary,
            off_loop(work),
            reason,
            diff,
            is_diff=True,
            scope=f"writing {path}",
            target=str(path),
            secret=self._places.is_secret(path),
        )

    def _move(self, args: FileArguments) -> Action:
        places, to = self._places, needed(args.to or None, "Give to: the new path.")
        source, target = places.resolve(args.path, follow=False), places.resolve(to, follow=False)
        if (target.is_dir() and target != source) or to.endswith("/"):
            target = places.resolve(to) / source.name
        tier, reason = max(map(places.to_change, (source, target)), key=lambda judged: judged[0].risk)

        def move() -> Result:
            return Result(f"Moved {source} to {target}.", undo=self._changes.move(source, target))

        summary, detail = (
            f"Move {places.shown(source)} to {places.shown(target)}",
            f"From: {source}\nTo:   {target}",
        )
        return Action(tier, summary, off_loop(move), reason, detail, target=detail)

    def _delete(self, args: FileArguments) -> Action:
        path = self._places.resolve(args.path, follow=False)
        tier, reason = self._places.to_change(path)

        def delete() -> Result:
            return Result(f"Moved {path} to the trash.", undo=self._changes.trash(path))

        detail = f"{path}{'/ and all that it holds' if path.is_dir() and not path.is_symlink() else ''}"
        summary = f"Move {self._places.shown(path)} to the trash"
        return Action(tier, summary, off_loop(delete), reason, detail, target=str(path))


def reading_action(places: Places, path: Path, verb: str, run: Callable[[], Awaitable[Result]]) -> Action:
    tier, reason = places.to_read(path)
    summary = f"{verb} {places.shown(path)}"
    return Action(
        tier, summary, run, reason, str(path), scope=f"reading {path}", target=str(path), secret=tier.asks
    )
