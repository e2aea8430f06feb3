"""The `file` tool and its arguments."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import PAGE, Action, Arguments, Caller, Found, Result, Tool, needed
from agents.features.files import tidying
from agents.features.files.overview import Overview
from agents.gate.places import Places
from agents.language.wording import counted, listed
from agents.platform.child import apart
from agents.platform.disk import editing, reading
from agents.platform.disk.changes import Changes, replaceable
from agents.platform.disk.reading import off_loop
from agents.platform.files import decode
from agents.platform.index_file import IndexFile
from agents.services.documents.access import MAX_WRITE, reading_action

NEWLINE = "\n"


class FileArguments(Arguments):
    """The arguments of a call to the `file` tool."""

    action: Literal[
        "read", "list", "write", "append", "edit", "find", "glob", "grep", "largest", "newest", "total", "move",
        "rename", "copy", "delete", "tidy", "make_folder",
    ]  # fmt: skip
    path: str = Field(default=".", max_length=4096, description="relative to the workspace, or absolute")
    content: str | None = Field(default=None, max_length=MAX_WRITE, description="write: the whole text")
    old: str | None = Field(default=None, max_length=MAX_WRITE, description="edit: the exact text to replace")
    new: str | None = Field(default=None, max_length=MAX_WRITE, description="edit: what replaces it")
    pattern: str = Field(
        default="",
        max_length=500,
        description="find, grep: words; glob: such as *.pdf; total: the column, and words of the rows",
    )
    to: str = Field(default="", max_length=4096, description="move: the new path; make_folder: its name")
    start: int = Field(default=0, ge=0, description="read: the character to start at")


class FileTool(Tool[FileArguments]):
    """Reads, writes, finds, moves and deletes files. Each action has a method that plans it."""

    name = "file"
    description = "Read, write, find, move, delete or tidy files, and add up a table."
    cues = r"file|folder|director|workspace|document|download|save|note|read\b|\w+\.[a-z]{1,4}\b|\w*/\w"
    time_limit = 60
    arguments = FileArguments
    is_always_shown = True
    deletes = ("delete", "edit")
    reads = ("read", "list", "glob", "grep", "find", "largest", "newest", "total")

    def __init__(self, places: Places, changes: Changes, index: IndexFile) -> None:
        self._places = places
        self._changes = changes
        self._overview = Overview(places, index)

    async def look_for(self, request: str) -> Sequence[Found]:
        return await self._overview.named_in(request)

    async def knows(self, args: FileArguments) -> bool:
        return bool(await self._overview.called(args.pattern))

    async def plan(self, args: FileArguments, caller: Caller) -> Action:
        """Plans the call. Whether the file exists is checked only in the run, as an earlier step may make it."""
        planners = {"edit": self._edit, "delete": self._delete, "total": self._total, "tidy": self._tidy}
        planners["make_folder"] = self._make_folder
        planners |= dict.fromkeys(("write", "append"), self._write)
        planners |= dict.fromkeys(("move", "rename", "copy"), self._move)
        planners |= dict.fromkeys(("glob", "grep"), self._search)
        planners |= dict.fromkeys(("find", "largest", "newest"), self._survey)
        return await off_loop(partial(planners.get(args.action, self._read), args))()

    async def undo(self, data: Any) -> None:
        if isinstance(data, list):
            await off_loop(partial(self._changes.reverse_all, data))()
        else:
            await off_loop(partial(self._changes.reverse, data))()

    def _read(self, args: FileArguments) -> Action:
        path = self._places.resolve(args.path)

        def read() -> Result:
            # Small models ask to list a file that they mean to read.
            if args.action == "list" and not path.is_file():
                return Result(reading.listing(path))
            self._overview.last = path
            return Result(reading.page(path, args.start, PAGE), source=self._places.source(path))

        return reading_action(self._places, path, args.action.title(), off_loop(read))

    def _search(self, args: FileArguments) -> Action:
        pattern = needed(args.pattern or None, "Give pattern: what to look for.")
        folder = args.path
        if args.action == "glob" and (fixed := re.match(r"(?:~|/|\.\./)(?:[^*?\[]*/)?", pattern)):
            folder = fixed[0]
            pattern = pattern[fixed.end() :] or "*"
        root = self._places.resolve(folder)
        secrets = self._places.secrets()

        async def search() -> Result:
            function = f"agents.features.files.search:{args.action}"
            text, foreign = await apart(function, str(root), pattern, secrets.vaults, secrets.workspace)
            return Result(text, source=foreign and f"the file {foreign}")

        return reading_action(self._places, root, f"Look for “{pattern[:60]}” in", search)

    def _survey(self, args: FileArguments) -> Action:
        """Plans `find`, `largest` and `newest`. Without a path, these cover all of the user's folders."""
        folder = None if args.path == "." else self._places.resolve(args.path)
        if args.action == "find":
            wanted = needed(args.pattern.strip() or None, "Give pattern: words of its name or its text.")
            verb = f"Look for “{wanted[:60]}” in"
            run = partial(self._overview.find, folder, wanted)
        else:
            verb = f"Look for the {args.action} files in"
            run = partial(self._overview.ranked, folder, by_size=args.action == "largest")
        return (
            reading_action(self._places, folder, verb, run)
            if folder
            else Action(Tier.READ, f"{verb} your folders", run)
        )

    def _total(self, args: FileArguments) -> Action:
        path = self._places.resolve(args.path)

        async def add_up() -> Result:
            text = await apart("agents.services.documents.totals:total", str(path), args.pattern)
            return Result(text, source=self._places.source(path))

        return reading_action(self._places, path, "Add up", add_up)

    def _tidy(self, args: FileArguments) -> Action:
        places = self._places
        folder = self._places.resolve(args.path)
        if folder in (places.workspace.resolve(), Path.home().resolve()) or places.is_own(folder):
            raise RefusedError("Programs keep their own files there. Name a folder such as Downloads.")
        moves = [(path, to) for path, to in tidying.moves(folder) if not places.is_secret(path)]
        if not moves:
            raise ToolError(f"{places.spoken_folder(folder)} has no loose files to sort.")
        judged = [places.to_change(path) for pair in moves for path in pair]
        tier, reason = max([(Tier.SENSITIVE, "This moves many files."), *judged], key=lambda each: each[0].risk)

        def tidy() -> Result:
            changes = []
            try:
                for path, to in moves:
                    changes.append(self._changes.move(path, to))
            except (ToolError, OSError):
                self._changes.reverse_all(changes)
                raise
            kinds = listed(sorted({to.parent.name for _, to in moves}))
            return Result(f"Sorted {counted(len(moves), 'file')} in {folder.name} into {kinds}.", undo=changes)

        detail = "\n".join([f"In {folder}:", *(f"{path.name} → {to.parent.name}/" for path, to in moves)])
        summary = f"Sort {counted(len(moves), 'file')} in {folder.name} into folders"
        return Action(tier, summary, off_loop(tidy), reason=reason, detail=detail, target=detail)

    def _write(self, args: FileArguments) -> Action:
        path = self._places.resolve(args.path)
        content = needed(args.content, "Give content: the file's whole text.")
        tier, reason = self._places.to_change(path)
        replaceable(path)

        def write() -> Result:
            replaceable(path)
            old = path.read_bytes() if path.exists() else b""
            so_far = decode(old) if appends else ""
            if so_far is None:
                raise ToolError(f"{path} isn't a text file.")
            text = f"{so_far.removesuffix(NEWLINE)}\n{content.removesuffix(NEWLINE)}\n" if so_far else content
            change = self._changes.write(path, editing.rewritten(old, text))
            self._overview.last = path
            if so_far:
                verb = "Added that to"
            elif old:
                verb = "Replaced"
            else:
                verb = "Wrote"
            told = f"Wrote {counted(len(content), 'character')} to {path}."
            return Result(told, undo=change, account=f"{verb} {self._places.spoken(path)}.")

        appends = args.action == "append"
        if not path.exists():
            summary = f"Create {self._places.shown(path)}"
        elif appends:
            summary = f"Add to {self._places.shown(path)}"
        else:
            summary = f"Replace {self._places.shown(path)}"
        if appends:
            diff = editing.diff("", content, str(path), path)
        else:
            diff = editing.diff_from_disk(path, content) if reason else ""
        return self._changing(path, summary, write, tier=tier, reason=reason, diff=diff)

    def _edit(self, args: FileArguments) -> Action:
        path = self._places.resolve(args.path)
        old = needed(args.old or None, "Give old: the exact text to replace.")
        new = needed(args.new if args.new is not None else args.content, "Give new: the text to put in its place.")
        tier, reason = self._places.to_change(path)

        def edit() -> Result:
            reading.require_file(path)
            replaceable(path)
            change = self._changes.write(path, editing.edited(path.read_bytes(), old, new))
            self._overview.last = path
            return Result(f"Edited {path}.", undo=change, account=f"Edited {self._places.spoken(path)}.")

        # The file isn't read before the yes: whether `old` is in it could give a secret away.
        detail = editing.diff(old, new, str(path), path)
        return self._changing(path, f"Edit {self._places.shown(path)}", edit, tier=tier, reason=reason, diff=detail)

    def _changing(
        self, path: Path, summary: str, work: Callable[[], Result], tier: Tier, reason: str, diff: str
    ) -> Action:
        return Action(
            tier,
            summary,
            off_loop(work),
            reason=reason,
            detail=diff,
            is_diff=True,
            scope=f"writing {path}",
            target=str(path),
            writes=(path,),
            secret=self._places.is_secret(path),
        )

    def _move(self, args: FileArguments) -> Action:
        places = self._places
        to = needed(args.to or None, "Give to: the new path.")
        source, target = places.resolve(args.path, follow=False), places.resolve(to, follow=False)
        if args.action == "rename" and "/" not in to:
            name = to if Path(to).suffix or source.is_dir() else to + source.suffix
            target = places.resolve(str(source.parent / name), follow=False)
        elif (target.is_dir() and target != source) or to.endswith("/"):
            target = places.resolve(to) / source.name
        copies = args.action == "copy"
        source = source.resolve() if copies else source
        judged = places.to_read(source) if copies else places.to_change(source), places.to_change(target)
        tier, reason = max(judged, key=lambda each: each[0].risk)

        def move() -> Result:
            change = self._changes.copy(source, target) if copies else self._changes.move(source, target)
            self._overview.last = target
            if copies:
                verb = "Copied"
            elif source.parent == target.parent:
                verb = "Renamed"
            else:
                verb = "Moved"
            where = places.spoken_folder(target.parent) if source.name == target.name else places.spoken(target)
            return Result(f"{verb} {source} to {target}.", undo=change, account=f"{verb} {source.name} to {where}.")

        summary = f"{'Copy' if copies else 'Move'} {places.shown(source)} to {places.shown(target)}"
        detail = f"From: {source}\nTo:   {target}"
        writes = (target,) if copies else (source, target)
        return Action(
            tier,
            summary,
            off_loop(move),
            reason=reason,
            detail=detail,
            target=detail,
            writes=writes,
            carries=places.source(source),
        )

    def _make_folder(self, args: FileArguments) -> Action:
        path = self._places.resolve(str(Path(args.path, args.to)))
        tier, reason = self._places.to_change(path)

        def make() -> Result:
            change = self._changes.make_folder(path)
            return Result(f"Made {path}.", undo=change, account=f"Made the folder {self._places.spoken(path)}.")

        summary = f"Make the folder {self._places.shown(path)}"
        return Action(tier, summary, off_loop(make), reason=reason, detail=str(path), target=str(path))

    def _delete(self, args: FileArguments) -> Action:
        path = self._places.resolve(args.path, follow=False)
        tier, reason = self._places.to_change(path)

        def delete() -> Result:
            account = f"Moved {self._places.spoken(path)} to the trash."
            return Result(f"Moved {path} to the trash.", undo=self._changes.trash(path), account=account)

        detail = f"{path}{'/ and all that it holds' if path.is_dir() and not path.is_symlink() else ''}"
        summary = f"Move {self._places.shown(path)} to the trash"
        return Action(
            tier, summary, off_loop(delete), reason=reason, detail=detail, target=str(path), writes=(path,)
        )
