"""The `dictation` tool and its arguments."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal, Protocol

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.events import CallOutput, Emit
from agents.contracts.tool import FOR_GOOD, Action, Arguments, Caller, Result, Tool, needed
from agents.features.dictation.writer import Writer
from agents.gate.places import Places
from agents.platform.disk.reading import off_loop
from agents.services.documents.access import reading_action

RECORDING = "a recording"
_NEEDS_THE_APP = "That needs the running app. Start it with `warden`."


class Ears(Protocol):
    """What dictation needs of the running app. Each method raises ToolError if Warden can't hear."""

    def dictate(self) -> None:
        """Begins dictation, once Warden has finished speaking."""

    async def transcribe(self, recording: Path, progress: Callable[[float], None]) -> str: ...


class DictationArguments(Arguments):
    """The arguments of a call to the `dictation` tool."""

    action: Literal["start", "type", "type_waiting", "copy_waiting", "discard_waiting", "transcribe"]
    path: str = Field(default="", max_length=4096, description="transcribe: a recording")


class DictationTool(Tool[DictationArguments]):
    """No argument holds dictated words, so none of them reaches the conversation or the audit trail."""

    name = "dictation"
    description = "Start dictation into the user's window, or transcribe a recording."
    cues = r"dictat|transcri|recording|voice memo|\.(?:wav|mp3|m4a|ogg|opus|flac)\b"
    time_limit = 7200
    arguments = DictationArguments
    reads = ("transcribe",)
    deletes = ("start", "discard_waiting")
    """Dictation writes over whatever is selected, so it too asks if it was heard without the wake word."""
    is_rarely_used = True

    def __init__(self, writer: Writer, places: Places, emit: Emit) -> None:
        self.ears: Ears | None = None
        self.sentence = ""
        """What the user has just asked to have typed."""
        self._writer = writer
        self._places = places
        self._emit = emit

    async def knows(self, args: DictationArguments) -> bool:
        return bool(self._writer.waiting)

    async def plan(self, args: DictationArguments, caller: Caller) -> Action:
        if (ears := self.ears) is None:
            raise ToolError(_NEEDS_THE_APP)
        if args.action == "transcribe":
            path = await off_loop(partial(self._places.resolve, needed(args.path or None, "Give path.")))()
            run = partial(self._transcribe, ears, path)
            return await off_loop(partial(reading_action, self._places, path, "Transcribe", run))()
        if caller.unattended or not (caller.own_words or args.action == "start"):
            raise RefusedError("Only the user can ask for that.")
        match args.action:
            case "start":
                action = Action(Tier.REVERSIBLE, "Start dictation", partial(_start, ears))
                reason = "All that you say next is typed into the window in front."
                return action if caller.own_words else replace(action, tier=Tier.SENSITIVE, reason=reason)
            case "type":
                return Action(Tier.REVERSIBLE, "Type the sentence", self._type)
        if not self._writer.waiting:
            raise ToolError("No dictated text is waiting.")
        verb = args.action.partition("_")[0]
        return Action(Tier.REVERSIBLE, f"{verb.title()} the dictated text", partial(self._deal_with_it, verb))

    async def _type(self) -> Result:
        sentence, self.sentence = self.sentence, ""
        try:
            await self._writer.type_one(sentence)
        except ToolError as error:
            raise ToolError(f"{error} Then say “type it here”." if self._writer.waiting else str(error)) from error
        return Result("Typed.", undo=FOR_GOOD)

    async def _deal_with_it(self, verb: str) -> Result:
        if verb == "type":
            await self._writer.type_here()
        elif verb == "copy":
            await self._writer.copy()
        else:
            self._writer.discard()
        return Result(
            {"type": "Typed.", "copy": "It is on the clipboard.", "discard": "It is gone."}[verb], undo=FOR_GOOD
        )

    async def _transcribe(self, ears: Ears, path: Path) -> Result:
        text = await ears.transcribe(path, lambda share: self._emit(CallOutput(f"{share:.0%} transcribed")))
        if not text:
            return Result("I heard no words in that recording.", found=False)
        return Result(text, source=RECORDING, account=text)


async def _start(ears: Ears) -> Result:
    ears.dictate()
    return Result("Go ahead.", account="Go ahead.", last=True)
