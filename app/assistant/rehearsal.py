"""Has the answers that are given most often synthesized before they are needed."""

from datetime import datetime

from agents.language.wording import date_text, duration_text, time_text
from voice.sentences import Sentences

_MINUTES = (*range(1, 16), 20, 25, 30, 40, 45, 60)
_FIXED = ("One moment.", "For how long?", "For what time?", "When?", "Paused.", "Playing.", "You have no timers.")


def _first_pieces(replies: list[str]) -> list[str]:
    return [(Sentences().feed(reply) or [reply])[0] for reply in replies]


def everyday() -> list[str]:
    timers = [f"Timer set for {duration_text(60 * minutes)}." for minutes in _MINUTES]
    return _first_pieces([*_FIXED, *timers, *(f"Volume is {percent}%." for percent in range(10, 101, 10))])


def of_the_moment(now: datetime) -> list[str]:
    return _first_pieces([f"It's {time_text(now)}.", f"It's {date_text(now)}, {now.year}."])
