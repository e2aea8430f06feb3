"""Finds the words of a sentence that say when or for how long."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from agents.language.days import ORDINAL, WEEKDAY
from agents.language.durations import parse_duration
from agents.language.moments import parse_when
from agents.language.wording import MONTHS

_STRONG = re.compile(
    rf"\d\S*|{WEEKDAY}s?|{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|{ORDINAL}|[ap]m|noon|midday"
    r"|midnight|o'?clock|to(?:day|night|morrow)|yesterday|(?:morning|afternoon|evening|night|weekday|workday|weekend"
    r"|second|sec|minute|min|hour|hr|day|week|month|year)s?|(?:dai|hour|week|month|year)ly|everyday|half|quarters?"
)
_WEAK = re.compile(
    r"at|on|for|by|in|the|of|an?|and|to|till|from|now|this|next|coming|after|before|past|other|around|about|every|each"
    r"|oh?|clock|ago|through|until|starting|once|couple|another|more|sharp|[hms]|single"
)

Span = tuple[int, int]


def length_in(words: str) -> int | None:
    return parse_duration(re.sub(r"^(?:(?:for|in|after|by|to|of|about) )+| from now$", "", words))


def is_timely(word: str) -> bool:
    return _STRONG.fullmatch(word) is not None


def time_spans(words: list[str], now: datetime) -> Iterator[Span]:
    """Each longest stretch of `words` that is a moment or a length of time."""
    for timely, run in groupby(
        range(len(words)), lambda at: bool(is_timely(words[at]) or _WEAK.fullmatch(words[at]))
    ):
        places = list(run)
        if timely and len(places) <= 16:
            yield from _within(words, places[0], places[-1] + 1, now)


def _within(words: list[str], first: int, last: int, now: datetime) -> Iterator[Span]:
    for size in range(last - first, 0, -1):
        for start in range(first, last - size + 1):
            end = start + size
            text = " ".join(words[start:end])
            closes = is_timely(words[end - 1]) or words[end - 1] in ("now", "ago", "sharp", "clock", "h", "m", "s")
            if closes and (length_in(text) or parse_when(text, now)):
                yield from _within(words, first, start, now)
                yield start, end
                yield from _within(words, end, last, now)
                return
