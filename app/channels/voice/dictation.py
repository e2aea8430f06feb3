"""Joins the ears to the dictation feature: when dictation begins and ends, and what is heard in between."""

import asyncio
import contextlib
import re
import time
from collections.abc import Callable
from pathlib import Path

from agents.contracts.errors import ToolError
from agents.contracts.match import Match
from agents.features.dictation.feature import DictationFeature
from agents.platform.waiting import comes_true
from app.errors import WardenError
from voice import chimes
from voice.ears import Ears
from voice.errors import VoiceError
from voice.events import Dictated, DictationHeardOut, ScribeEvent
from voice.mouth import Mouth
from voice.name import Expectation, Name
from voice.samples import Clip, read_audio
from voice.scribe import pieces_of

ENDS_AFTER = 60
"""Seconds without a word after which dictation ends by itself."""
TYPE_ONE = "Type what I said."
"""Stands in the conversation for a request to type a sentence."""
_LONGEST_TAP = 0.5
_REPLY_ENDS_WITHIN = 5


class Dictation:
    """While it is on, nothing that is heard reaches the seat."""

    def __init__(
        self,
        *,
        feature: DictationFeature,
        ears: Ears,
        mouth: Mouth,
        is_busy: Callable[[], bool],
        make_ready: Callable[[bool], None],
        wake_phrase: Callable[[], str],
        wants_chimes: Callable[[], bool],
        changed: Callable[[], None],
    ) -> None:
        """`is_busy` is whether Warden is still answering.

        `make_ready` is told whether to cut that answer short, and raises WardenError if Warden can't listen.
        """
        self.is_on = False
        self._feature = feature
        self._writer = feature.writer
        self._ears = ears
        self._mouth = mouth
        self._is_busy = is_busy
        self._make_ready = make_ready
        self._wake_phrase = wake_phrase
        self._wants_chimes = wants_chimes
        self._changed = changed
        self._wanted: asyncio.Queue[bool] = asyncio.Queue()
        self._heard: asyncio.Queue[ScribeEvent] = asyncio.Queue()
        self._is_finishing = False
        self._may_type = True
        self._pressed_at: float | None = None
        feature.tool.ears = self

    async def run(self) -> None:
        while True:
            if await self._wanted.get():
                await comes_true(self._has_answered, _REPLY_ENDS_WITHIN)
            try:
                await self._take_dictation()
            finally:
                self.is_on = False
                self._writer.end()
                self._feature.after_dictation()
                self._changed()

    def dictate(self) -> None:
        try:
            self._begin(after_the_reply=True)
        except WardenError as error:
            raise ToolError(str(error)) from error

    def toggle(self) -> None:
        if self.is_on:
            self.finish()
        else:
            self._begin(after_the_reply=False)

    def finish(self, *, may_type: bool = True) -> None:
        """Ends dictation. Without `may_type`, as when the screen locks, the last words wait instead."""
        self._may_type &= may_type
        if self.is_on and not self._is_finishing:
            self._is_finishing = True
            self._ears.finish_dictation()

    def on_key(self, down: bool) -> None:
        """A tap begins or ends dictation. Held, the key keeps it on until it is let go."""
        if down and self._pressed_at is None:
            self._pressed_at = time.monotonic()
            with contextlib.suppress(WardenError):  # The tray and the window show why it can't listen.
                self.toggle()
        elif not down and self._pressed_at is not None:
            if time.monotonic() - self._pressed_at > _LONGEST_TAP:
                self.finish()
            self._pressed_at = None

    def on_voice(self, event: ScribeEvent) -> None:
        self._heard.put_nowait(event)

    def one_sentence(self, request: str) -> Match | None:
        """The call for a request such as "Type see you at six". The words go to the tool directly."""
        found = re.fullmatch(rf"(?is)(?:{self._writer.language.one_sentence})[,:.]? (.+)", request.strip())
        if not found:
            return None
        self._feature.tool.sentence = found[1][0].upper() + found[1][1:]
        return Match(self._feature.tool.name, {"action": "type"})

    async def transcribe(self, recording: Path, progress: Callable[[float], None]) -> str:
        texts = []
        progress(0)
        try:
            pieces = pieces_of(await asyncio.to_thread(read_audio, recording))
            while piece := await asyncio.to_thread(next, pieces, None):
                texts.append(await asyncio.wrap_future(self._ears.transcribe(piece[0])))
                progress(piece[1])
        except VoiceError as error:
            raise ToolError(str(error)) from error
        return "\n\n".join(filter(None, texts))

    def _begin(self, *, after_the_reply: bool) -> None:
        if not self.is_on:
            self._make_ready(not after_the_reply)
            self.is_on = self._may_type = True
            self._is_finishing = False
            self._wanted.put_nowait(after_the_reply)
            self._changed()

    async def _has_answered(self) -> bool:
        return self._is_finishing or not self._is_busy()

    async def _take_dictation(self) -> None:
        if not self._is_finishing:
            self._ears.begin_dictation()
            self._writer.begin()
            self._chime(chimes.prompt())
        name = Name(self._wake_phrase())
        was_told_to_stop = False
        while not isinstance(event := await self._next(), DictationHeardOut):
            if was_told_to_stop:  # What was said after that is no longer meant to be typed.
                continue
            if not event.is_whole:
                self._writer.show(event.text)
            elif not await self._writer.take(self._without(name, event.text), may_type=self._is_free_to_type):
                was_told_to_stop = True
                self.finish()
        if self._may_type:
            await self._writer.catch_up()
        self._chime(chimes.done())

    @property
    def _is_free_to_type(self) -> bool:
        """While the key is held, so are Ctrl and Alt, and each letter would be a shortcut."""
        return self._may_type and self._pressed_at is None

    async def _next(self) -> Dictated | DictationHeardOut:
        while True:
            try:
                return await asyncio.wait_for(self._heard.get(), ENDS_AFTER)
            except TimeoutError:
                self.finish()

    def _without(self, name: Name, text: str) -> str:
        """People go on saying the name before an order such as "stop dictation"."""
        language = self._writer.language
        orders = "|".join((language.stop, language.scratch, language.here, language.copy))
        rest = name.after(text, Expectation.NONE)
        return rest if rest and re.fullmatch(rf"(?i)(?:{orders})\W*", rest) else text

    def _chime(self, clip: Clip) -> None:
        if self._wants_chimes():
            self._mouth.say(clip)
