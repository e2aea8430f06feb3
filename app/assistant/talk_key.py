"""The global talk key: a tap starts to listen, and holding it keeps the request open until it is let go."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

from app.assistant.shortcut import Shortcut
from app.errors import WardenError
from app.settings import VoiceSettings
from voice.ears import Ears

_LONGEST_TAP = 0.5

Spawn = Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]


class TalkKey:
    """Binds the shortcut while the settings want it, and turns its presses into listening."""

    def __init__(
        self,
        application: str,
        talk: Callable[[], None],
        on_dictation_key: Callable[[bool], None],
        open_prompt: Callable[[str], None],
        ears: Ears,
        spawn: Spawn,
        report: Callable[[str], None],
    ) -> None:
        self._application = application
        self._talk = talk
        self._on_dictation_key = on_dictation_key
        self._open_prompt = open_prompt
        self._ears = ears
        self._spawn = spawn
        self._report = report
        self._binding: asyncio.Task[None] | None = None
        self._problem = ""
        self._needed = False
        self._pressed_at: float | None = None

    def apply(self, voice: VoiceSettings) -> None:
        if voice.shortcut and not self._binding:
            shortcut = Shortcut(
                self._application, self._on_key, self._on_dictation_key, self._open_prompt, self._note
            )
            self._binding = self._spawn(shortcut.run())
        elif self._binding and not voice.shortcut:
            self._binding.cancel()
            self._binding = None
        self._needed = voice.shortcut and voice.push_to_talk_only
        self._note(self._problem)

    def _note(self, problem: str) -> None:
        """Reports a problem with the key only if it is needed. With the wake word on, nobody needs to be told."""
        self._problem = problem
        self._report(problem if self._needed else "")

    def _on_key(self, down: bool) -> None:
        if down and self._pressed_at is None:
            try:
                self._talk()
            except WardenError:  # The tray and the window show why it can't listen.
                return
            self._pressed_at = time.monotonic()
            self._ears.press()
        elif not down and self._pressed_at is not None:
            self._ears.release(ends=time.monotonic() - self._pressed_at > _LONGEST_TAP)
            self._pressed_at = None
