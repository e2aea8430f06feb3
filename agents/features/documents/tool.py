"""The `document` tool and its arguments."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError
from agents.contracts.tool import PAGE, Action, Arguments, BlockedError, Caller, Result, Tool, finished, needed
from agents.gate.places import Places
from agents.models.advisers import Advisers
from agents.platform.child import apart
from agents.platform.disk import editing
from agents.platform.disk.changes import Changes, replaceable
from agents.platform.disk.reading import off_loop, require_file
from agents.services.documents.access import LEAVES, MAX_WRITE, reading_action

ENDINGS = (".pdf", ".docx", ".xlsx", ".csv", ".html", ".md", ".txt")

_FORMATS = "agents.services.documents.formats"
_TRANSCRIBE = "Write out all the text in this picture. Then say briefly what else it shows."


class DocumentArguments(Arguments):
    """The arguments of a call to the `document` tool."""

    action: Literal["read", "convert", "create", "show"]
    path: str = Field(min_length=1, max_length=4096)
    to: str = Field(default="", max_length=4096, description="convert: the new file, such as a.pdf")
    content: str | None = Field(default=None, max_length=MAX_WRITE, description="create: Markdown")
    question: str = Field(default="", max_length=2000, description="about a picture")
    page: int = Field(default=0, ge=0, le=1_000_000, description="only this page or sheet")
    start: int = Field(default=0, ge=0)


class DocumentTool(Tool[DocumentArguments]):
    """Reads, creates, converts and shows documents. Pictures and scans go to the vision model."""

    name = "document"
    description = "Read, convert or create PDF, DOCX, XLSX, CSV, HTML and Markdown; read pictures; show a file."
    cues = (
        r"pdf|docx?\b|word\b|xlsx|excel|sheet|csv|html|markdown|convert|document|picture|photo|image|scan|png|jpe?g"
    )
    time_limit = 300
    interruptible = True
    arguments = DocumentArguments
    reads = ("read", "show")

    def __init__(self, places: Places, changes: Changes, advisers: Advisers) -> None:
        self._places = places
        self._changes = changes
        self._advisers = advisers

    async def plan(self, args: DocumentArguments, caller: Caller) -> Action:
        return await off_loop(partial(self._plan, args))()

    async def undo(self, data: Any) -> None:
        await off_loop(partial(self._changes.reverse, data))()

    def _plan(self, args: DocumentArguments) -> Action:
        path = self._places.resolve(args.path)
        if args.action == "read":
            return reading_action(self._places, path, "Read", partial(self._read, path, args))
        if args.action == "show":
            return Action(Tier.READ, f"Show {self._places.shown(path)}", off_loop(partial(_show_in_chat, path)))
        if args.action == "create":
            content = needed(args.content, "Give content: the document's text, as Markdown.")
            made = self._making(self._places.resolve(args.to or args.path), "create", content)
            return replace(made, detail=editing.diff("", content, made.detail, Path(made.target)), is_diff=True)
        to = needed(args.to or None, "Give to: the new file's name, such as report.pdf.")
        if (ending := f".{to.lower().lstrip('.')}") in ENDINGS:
            to = path.with_suffix(ending).name
        made = self._making(self._places.resolve(to), "convert", str(path), args.page)
        if made.target == str(path):
            raise RefusedError("The new file needs a name of its own.")
        tier, reason = max((made.tier, made.reason), self._places.to_read(path), key=lambda judged: judged[0].risk)
        detail = f"From: {path}\nTo:   {made.detail}"
        return replace(
            made,
            tier=tier,
            reason=reason,
            detail=detail,
            target=f"{path}\n{made.target}",
            carries=self._places.source(path),
        )

    def _making(self, target: Path, how: str, source: str, *rest: int) -> Action:
        if (ending := target.suffix.lower()) not in ENDINGS:
            raise RefusedError(f"The new file's name must end in one of: {', '.join(ENDINGS)}.")
        tier, reason = self._places.to_change(target)
        replaceable(target)

        async def make() -> Result:
            data = await apart(f"{_FORMATS}:{how}", source, ending, target.stem, *rest)
            change = await finished(off_loop(partial(self._changes.write, target, data))())
            return Result(
                f"Made {target}, {len(data):,} bytes.",
                undo=change,
                file=str(target),
                account=f"Made {self._places.spoken(target)}.",
            )

        verb = "Replace" if target.exists() else "Make"
        detail = f"{target} (replacing it)" if target.exists() else str(target)
        return Action(
            tier,
            f"{verb} {self._places.shown(target)}",
            make,
            reason=reason,
            detail=detail,
            target=str(target),
            writes=(target,),
        )

    async def _read(self, path: Path, args: DocumentArguments) -> Result:
        text, image = await apart(f"{_FORMATS}:read", str(path), args.start, PAGE, args.page)
        source = self._places.source(path)
        if not image:
            return Result(text, source=source)

        async def look() -> Result:
            seen = await self._advisers.describe(image, args.question or _TRANSCRIBE)
            return Result(f"{seen}\n{text}".strip(), source=source)

        if await self._advisers.sees_remotely():
            tier, _ = self._places.to_read(path)
            summary = f"Send {path.name} to the vision model"
            raise BlockedError(
                Action(Tier.SENSITIVE, summary, look, reason=LEAVES, detail=str(path), secret=tier.asks)
            )
        return await look()


def _show_in_chat(path: Path) -> Result:
    require_file(path)
    return Result(f"{path} is shown in the chat.", file=str(path))
