"""Times the way from the end of speech to the first sound at the speaker, and measures the cost of idling."""

import contextlib
import json
import os
import select
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from app.bench import stock
from app.bench.room import Room, RunningApp, end, wait_for
from app.errors import WardenError
from app.install.speech import SpeechModels
from voice.samples import RATE, Samples

REFLEXES = (
    "set a timer for {n} minutes.",
    "what time is it?",
    "set the volume to {percent} percent.",
    "what's the date today?",
    "cancel all timers.",
)
QUESTIONS = (
    "what is the capital of France?",
    "why is the sky blue?",
    "tell me a fact about owls.",
    "who wrote Pride and Prejudice?",
    "how do I boil an egg?",
    "what do pandas eat?",
    "where is the Sahara?",
    "how do bees make honey?",
    "who painted the Mona Lisa?",
    "why do leaves turn red?",
)
IDLE_SECONDS = 30
_APART = 0.3

Speak = Callable[[str], Samples]


@dataclass(frozen=True)
class Stages:
    """The seconds that each stage of an answer took.

    Warden transcribes while it waits for the turn to end, so `turn` is only the rest of that wait.
    """

    turn: float
    transcription: float
    seat: float
    speech: float

    @classmethod
    def of(cls, ended: float, timing: dict[str, float], sounded: float) -> "Stages":
        heard = timing["heard_at"]
        took = timing["transcription"]
        clause = timing["first_clause_at"]
        return cls(heard - ended - took, took, clause - heard, sounded - clause)

    @property
    def total(self) -> float:
        return self.turn + self.transcription + self.seat + self.speech


@dataclass(frozen=True)
class Idle:
    """What a process uses while it only listens."""

    cpu_percent: float
    megabytes: float


def reflex_requests(count: int) -> list[str]:
    return [REFLEXES[run % len(REFLEXES)].format(n=5 + run, percent=99 - run % 30) for run in range(count)]


def time_warden(room: Room, app: RunningApp, utterance: Samples) -> Stages | None:
    """Says an utterance to Warden, and times the answer.

    Returns None if there was no answer, or if the answer's start can't be told from a "One moment" before it.
    """
    began, ended = room.say(utterance)

    def own_timing() -> dict[str, float] | None:
        latest: dict[str, float] = app.status()["timing"]
        return latest if latest.get("first_clause_at", 0) > began else None

    stages = None
    with contextlib.suppress(WardenError):
        wait_for(lambda: room.speaker.first_sound(ended), "an answer", 10)
        timing = wait_for(own_timing, "words")
        clause = timing["first_clause_at"]
        sounded = wait_for(lambda: room.speaker.first_sound(clause), "an answer")
        if room.speaker.first_sound(clause - _APART) == sounded:
            stages = Stages.of(ended, timing, sounded)
    time.sleep(0.5)
    app.command("stop")
    app.wait_until("idle")
    time.sleep(1)
    return stages


class Stock:
    """Runs the baseline of `app.bench.stock` in the room, and times its answers."""

    def __init__(self, room: Room, models: SpeechModels) -> None:
        self._room = room
        command = [sys.executable, "-P", "-m", stock.__name__, str(models.whisper()), str(models.voice())]
        self.process = room.spawn(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self._listening = False
        if self._read(120) is None:
            raise WardenError("The stock chain didn't start.")

    def listen(self, reply: str) -> None:
        assert self.process.stdin
        if not self._listening:
            self.process.stdin.write(f"{reply}\n".encode())
            self._listening = True
            time.sleep(1)

    def time(self, utterance: Samples, reply: str) -> Stages | None:
        self.listen(reply)
        _, ended = self._room.say(utterance)
        timing = self._read(15)
        sounded = self._room.speaker.first_sound(ended)
        self._listening = timing is None
        return Stages.of(ended, timing, sounded) if timing and sounded else None

    def close(self) -> None:
        end(self.process)

    def _read(self, seconds: float) -> dict[str, float] | None:
        assert self.process.stdout
        ready = select.select([self.process.stdout], [], [], seconds)[0]
        line = self.process.stdout.readline() if ready else None
        return dict(json.loads(line)) if line else None


def idle(room: Room, pid: int) -> Idle:
    """Measures a process while the microphone hears only the hiss of a quiet room, at -60 dB."""

    def cpu_seconds() -> float:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    hiss = np.random.default_rng(0).normal(0, 0.001, IDLE_SECONDS * RATE).astype(np.float32)
    started = time.monotonic()
    used = cpu_seconds()
    room.play(hiss).wait()
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    share = (cpu_seconds() - used) / (time.monotonic() - started)
    return Idle(100 * share, pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
