"""How well Warden spells names that are in its vocabulary, and whether a vocabulary harms other words."""

import itertools
from collections.abc import Sequence

import resources
from app.bench.latency import Speak
from app.bench.report import Report
from app.bench.stock import StockWhisper
from voice.transcriber import Transcriber
from voice.vocabulary import has_name

_REQUESTS = {
    "person": (
        "Remind me to call {} tomorrow.",
        "Send an email to {} about the meeting.",
        "When is lunch with {}?",
    ),
    "music": ("Play something by {}.", "Put on some {} please."),
    "application": ("Open {} for me.", "Switch to {} please."),
    "entry": ("Add {} to my shopping list.", "Take the {} off my list."),
}


def spoken_names() -> list[tuple[str, str]]:
    """Each name, with a request that has it."""
    lines = (each.split(": ") for each in resources.text("bench/names.txt").splitlines() if each[0] != "#")
    return [
        (name, request.format(name))
        for kind, names in lines
        for name, request in zip(names.split(", "), itertools.cycle(_REQUESTS[kind]))
    ]


def teach(transcriber: Transcriber) -> None:
    transcriber.learn((name for name, _ in spoken_names()), wake_phrase="")


def measure(report: Report, ours: Transcriber, stock: StockWhisper, voices: Sequence[Speak]) -> None:
    report.heading("Names in the vocabulary")
    teach(ours)
    clips = [(name, speak(request)) for name, request in spoken_names() for speak in voices]
    rate, usual = (
        100 * sum(not has_name(read(clip), name) for name, clip in clips) / len(clips) for read in (ours, stock)
    )
    report.row(f"Misspelt, of {len(clips)}", rate, "%", stock=usual, target="0.5", met=rate <= usual / 2)
