"""Measures interruptions with open speakers: the microphone hears Warden as loudly as it hears the user."""

import time
from statistics import median

import numpy as np

from app.bench import latency
from app.bench.latency import Speak
from app.bench.report import Report
from app.bench.room import Room, RunningApp, wait_for
from app.errors import WardenError

REPLIES = 50
_GROCERIES = (
    "wholemeal bread, green apples, orange juice, cheddar cheese, brown rice, olive oil, black pepper, "
    "tinned tomatoes, ground coffee, dark chocolate and washing powder"
)
_LONG = "what's on my shopping list?"
_INTERRUPTIONS = ("Stop.", "Never mind.", "What time is it?", "That's enough.")


def measure(report: Report, room: Room, app: RunningApp, name: str, speak: Speak, user: Speak, runs: int) -> None:
    def answered(request: str) -> float:
        """Says the request, and returns the moment at which the answer began to sound."""
        for _ in range(3):
            _, ended = room.say(speak(f"{name}, {request}"))
            try:
                return wait_for(lambda: room.speaker.first_sound(ended), "an answer", 15)  # noqa: B023
            except WardenError:
                continue
        raise WardenError("No request was heard. Run `warden doctor`.")

    def rest() -> None:
        app.command("stop")
        app.wait_until("idle")

    room.feed_back()
    if not app.command("ask", f"add {_GROCERIES} to my shopping list").stdout.startswith("Added"):
        raise WardenError("The shopping list wasn't filled, so there is no long reply to interrupt.")
    app.command("ask", "set the volume to 100")
    report.heading("With the speaker fed back into the microphone")
    own = 0
    for run, request in enumerate(latency.reflex_requests(REPLIES)):
        if run % 10 == 9:
            answered(_LONG)
        elif run % 10 == 4:
            answered("set a timer.")
        else:
            answered(request)
        heard_at = app.status()["timing"]["heard_at"]
        wait_for(lambda: not len(room.speaker.sounds(time.monotonic() - 2.5)), "the answer to end", 90)
        own += app.status()["timing"]["heard_at"] != heard_at
        rest()
    report.share("replies that Warden answered itself", own, REPLIES, most=0)

    delays = []
    for run in range(runs):
        answered(_LONG)
        time.sleep(1 + run % 5 * 0.55)
        began, _ = room.say(user(_INTERRUPTIONS[run % len(_INTERRUPTIONS)]))
        time.sleep(2)
        # Silence is the first gap that is longer than the pauses of speech.
        sounds = np.concatenate([[began], room.speaker.sounds(began), [time.monotonic()]])
        gaps = np.flatnonzero(np.diff(sounds) > 0.45)
        delays.append(max(0.0, float(sounds[gaps[0] if len(gaps) else -1]) - began))
        rest()
    middle = median(delays)
    report.row(f"interruption to silence, median of {runs}", middle, "s", target="0.3 s", met=middle <= 0.3)
    report.row("interruption to silence, 95th percentile", float(np.percentile(delays, 95)), "s")
