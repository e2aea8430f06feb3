"""The `selection` tool and its arguments."""

import difflib
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Literal, Protocol

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import ModelError, ToolError
from agents.contracts.events import Emit, PromptDisplaced
from agents.contracts.tool import FOR_GOOD, Action, Arguments, BlockedError, Caller, Result, Tool
from agents.models.served import ServedModel
from agents.services.screen import clipboard
from agents.services.screen.cursor import Cursor, typeable

SOURCE = "the selected text"
NOTHING = "Nothing is selected. Select the text, then ask again."
MOST_FOR_THE_MODEL = 6000
_LEAVES = "The chat model runs on another computer, so the selected text would leave this one."
_ORDERS = {
    "explain": "Explain in {language} what this text means, in at most three plain sentences.",
    "summarise": "Summarise this text in {language}, in at most three sentences. Add nothing that isn't in it.",
    "translate": "Translate this text as the user asks: {how}. If that names no language, use {language}. "
    "Write only the translation.",
    "rewrite": "Rewrite this text as the user asks: {how}. Keep its language and facts. Write only the new text.",
}
_STEERING = {"pause": "Paused.", "resume": "Going on.", "skip": "Skipping.", "back": "Going back."}


class Narrator(Protocol):
    """What reading aloud needs of the running app."""

    @property
    def is_reading(self) -> bool:
        """Whether it reads, or did until the user spoke just now."""

    @property
    def has_more(self) -> bool: ...

    def read(self, text: str) -> None:
        """Begins once Warden has finished speaking."""

    def pause(self) -> None: ...

    def go_on(self, sentences: int) -> None:
        """Reads on from that many sentences further."""


class SelectionArguments(Arguments):
    """The arguments of a call to the `selection` tool."""

    action: Literal["read_aloud", "explain", "summarise", "translate", "rewrite", "pause", "resume", "skip", "back"]
    how: str = Field(default="", max_length=300, description='such as "into German" or "more formal"')


class SelectionTool(Tool[SelectionArguments]):
    """The model gets the text outside the conversation and can answer only with text, so it can obey no order."""

    name = "selection"
    description = "The text that the user has selected on the screen: read aloud, explain, translate, rewrite."
    cues = r"select|highlight|(?:read|explain|translate|summari[sz]e|rewrite|rephrase|proofread) this"
    time_limit = 900
    interruptible = True
    arguments = SelectionArguments
    reads = ("read_aloud", "explain", "summarise", "translate", *_STEERING)
    is_rarely_used = True

    def __init__(
        self,
        cursor: Cursor,
        model: Callable[[], ServedModel],
        write: Callable[[str], Awaitable[str]],
        language: Callable[[], str],
        prompt: str,
        emit: Emit,
    ) -> None:
        """`write` has the model write a text. `language` gives the name of the user's."""
        self.narrator: Narrator | None = None
        self._cursor = cursor
        self._model = model
        self._write = write
        self._language = language
        self._prompt = prompt
        self._emit = emit

    async def knows(self, args: SelectionArguments) -> bool:
        if args.action == "resume":
            return bool(self.narrator and self.narrator.has_more)
        return bool(self.narrator and self.narrator.is_reading)

    async def plan(self, args: SelectionArguments, caller: Caller) -> Action:
        if caller.unattended:
            raise ToolError("Only the user can ask about the selected text.")
        if args.action in _STEERING:
            return Action(
                Tier.READ,
                "Pause the reading" if args.action == "pause" else "Read on",
                partial(self._steer, args.action),
            )
        if args.action == "read_aloud":
            return Action(Tier.READ, "Read the selected text aloud", self._read_aloud)
        action = Action(Tier.READ, f"{args.action.title()} the selected text", partial(self._work_on, args))
        try:
            is_remote = (await self._model().profile()).remote
        except ModelError:
            await self._selected()  # That nothing is selected is the better thing to hear first.
            raise
        return replace(action, tier=Tier.SENSITIVE, reason=_LEAVES) if is_remote else action

    async def _selected(self) -> str:
        if not (text := await self._cursor.selection()).strip():
            raise ToolError(NOTHING)
        return text

    async def _read_aloud(self) -> Result:
        text = await self._selected()
        if self.narrator is None:
            raise ToolError("Reading aloud needs the running app. Start it with `warden`.")
        self.narrator.read(text)
        return _told("Here it is.")

    async def _steer(self, how: str) -> Result:
        if not (self.narrator and self.narrator.has_more):
            raise ToolError("I'm not reading anything.")
        if how == "pause":
            self.narrator.pause()
        else:
            self.narrator.go_on({"resume": 0, "skip": 1, "back": -1}[how])
        return _told(_STEERING[how])

    async def _work_on(self, args: SelectionArguments) -> Result:
        window = await self._cursor.window()
        old = await self._selected()
        if len(old) > MOST_FOR_THE_MODEL:
            raise ToolError(f"That is over {MOST_FOR_THE_MODEL:,} characters. Select less.")
        how = args.how or (
            f"into {self._language()}" if args.action == "translate" else "make it clear and correct"
        )
        order = _ORDERS[args.action].format(language=self._language(), how=how)
        try:
            answer = await self._write(self._prompt.format(text=old.strip(), order=order))
        finally:
            self._emit(PromptDisplaced())
        if not (new := _without_its_frame(answer, old)):
            raise ToolError("The model gave an empty answer. Ask again, or choose another.")
        if args.action != "rewrite":
            return replace(_told(new), source=SOURCE)
        if new == old.strip():
            return _told("The model found nothing to change.")
        new = old[: len(old) - len(old.lstrip())] + new + old[len(old.rstrip()) :]
        preview = "\n".join(each for each in difflib.ndiff(old.splitlines(), new.splitlines()) if each[0] != "?")
        reason = "The model wrote the new text, so check it."
        if window is None or await self._cursor.may_be_a_terminal(window):
            summary, run = "Copy the rewritten text", partial(_copy, new)
        else:
            summary = f"Replace the selected text in {window.program}"
            run = partial(_pasting, partial(self._cursor.replace, window, old, new), window.program)
        raise BlockedError(Action(Tier.SENSITIVE, summary, run, reason=reason, detail=preview, is_diff=True))


def _told(text: str) -> Result:
    return Result(text, account=text, last=True)


def _without_its_frame(answer: str, old: str) -> str:
    """Leaves out what small models put around the text: a line that announces it, dashes and quotation marks."""
    text = re.sub(
        r"(?i)\A(?:sure|certainly|here(?:['’]s| is| are))\b[^\n]*:\s*\n|(?m:^-----$)", "", typeable(answer)
    )
    text = text.strip()
    is_quoted = re.fullmatch(r'["“][^"“”]*["”]', text) and old.strip()[0] not in '"“'
    return text[1:-1] if is_quoted else text


async def _copy(text: str) -> Result:
    await clipboard.write(text)
    return replace(_told("The new text is on the clipboard."), undo=FOR_GOOD)


async def _pasting(paste: Callable[[], Awaitable[None]], program: str) -> Result:
    await paste()
    return replace(_told(f"I pressed Paste in {program} with the new text."), undo=FOR_GOOD)
