"""Keeps the microphone open: notices when it stalls or goes, and opens it again when it returns."""

import threading
import time
from collections.abc import Callable
from typing import Any

import soxr

from voice.devices import Choice, Devices
from voice.errors import VoiceError
from voice.events import Trouble
from voice.samples import RATE, Samples

_LOOK_EVERY = 1.5
_STALLED_AFTER = 3.0


class Microphone:
    """Delivers the microphone's samples at 16 kHz, and watches the device from a thread of its own."""

    def __init__(
        self, devices: Devices, deliver: Callable[[Samples], None], emit: Callable[[Trouble], None]
    ) -> None:
        """`emit` hears how each opening went, and of every change after that."""
        self._devices = devices
        self._deliver = deliver
        self._emit = emit
        self._wanted: str | None = None
        self._stream: Any = None
        self._choice: Choice | None = None
        self._resampler: Any = None
        self._last_block = 0.0
        self._told: str | None = None
        self._closing = False
        self._changed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="microphone", daemon=True)
        self._thread.start()

    def want(self, name: str | None) -> None:
        """Chooses the microphone: by part of its name, "" for the system's choice, or None to close it."""
        if name != self._wanted:
            self._wanted, self._told = name, None
            self._changed.set()

    def close(self) -> None:
        self._closing = True
        self._changed.set()
        self._thread.join(3)

    def _run(self) -> None:
        while not self._closing:
            self._changed.clear()
            wanted = self._wanted
            if wanted is None:
                self._shut()
            elif (problem := self._keep_open(wanted)) != self._told and wanted == self._wanted:
                self._told = problem
                self._emit(Trouble("microphone", problem))
            self._changed.wait(None if wanted is None else _LOOK_EVERY)
        self._shut()

    def _keep_open(self, wanted: str) -> str:
        try:
            choice = self._devices.choose("microphone", wanted)
            stalled = self._stream is not None and time.monotonic() - self._last_block > _STALLED_AFTER
            if choice != self._choice or stalled or not self._stream.active:
                self._shut()
                self._open(choice)
        except VoiceError as error:
            self._shut()
            return str(error)
        return ""

    def _open(self, choice: Choice) -> None:
        stream = self._devices.open("microphone", choice, self._take_block)
        self._resampler = None if stream.samplerate == RATE else soxr.ResampleStream(stream.samplerate, RATE, 1)
        started = time.monotonic()
        self._devices.start(stream)
        self._stream, self._choice = stream, choice
        while self._last_block < started and not self._changed.wait(0.02):
            if time.monotonic() - started > _STALLED_AFTER:
                raise VoiceError(f"The microphone {choice.label} gives no sound. Reconnect it.")

    def _take_block(self, block: Samples) -> None:
        self._last_block = time.monotonic()
        if self._wanted is not None:
            self._deliver(self._resampler.resample_chunk(block) if self._resampler else block.copy())

    def _shut(self) -> None:
        if self._stream is not None:
            self._devices.close(self._stream)
        self._stream = self._choice = None
