"""Stretches of the user's own words: quotations, phrases, times, lengths of time, and literal values."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from agents.contracts.errors import RefusedError
from agents.language.durations import parse_duration
from agents.language.event_times import slot_of
from agents.language.moments import When, parse_when
from agents.language.periods import parse_period
from agents.language.plain import plain
from agents.language.repeats import take_repeat

HIDDEN = "\ue000"
"""Stands for each character of a quotation, so that no pattern finds anything inside one."""
MOST_WORDS = 250
"""Of a longer text, only this many are searched for phrases."""
URL = re.compile(r"\b(?:https?://|www\.)[^\s<>\"')\]]*[^\s<>\"')\].,;:!?]")
PATH = re.compile(r"(?<![\w@:/.])(?:(?:~|\.{1,2})?(?:/[\w.+@-]*[\w+-])+/?|(?:[\w.+-]+/)*[\w+-]+(?:\.\d+)*\.[a-z]\w{0,4}\b(?![@\w-])|(?:[\w.+-]+/)+(?=[\s.,?]|$))")  # noqa: E501  # fmt: skip
PHONE = re.compile(r"(?<![\w:/-])\+?\(?\d[\d ()./-]{4,}\d\b(?![:/-])")
_CLOSERS = {"“": "”", "‘": "’", "„": "“", "«": "»", '"': '"', "'": "'", "`": "`"}
_COURTESY = re.compile(r"(?<=[.!?])\s+(?:Can|Could|Would|Will) you\b[^.!?]*\?\s*$")
_EDGES = ".,;:!?()"
_DANGLING = re.compile(
    r"(?i)a|an|the|my|to|and|or|of|for|on|at|in|into|with|from|by|about|please|called|named|now|instead|too|can|you"
)
_NEVER_FIRST = re.compile(r"(?i)and|or|of|please|called|named")
_ALONE_NO_DAY = re.compile(
    r"(?:(?:on|in|for|from) )?(?:(?:the |my )?(?:week|month|year)|may|march|mon|wed|"
    r"the (?!weekend|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th$)[a-z]+)"
)
_BARE_HOUR = re.compile(r"(?:(?:at|for|by|around|about|on) )*\d{1,4}(?:[ .]\d\d)?")
_BEFORE_AN_HOUR = re.compile(r"(?i)(?:^|[.?]|\b(?:at|to|for|by|around|until|till|it|that|alarm|reminder))\s*$")
_AFTER_AN_HOUR = re.compile(r"(?i)\s*(?:$|[.,!?]|(?:instead|with|for|on|at|in|to|and|please|from|called|so)\b)")
_CLOCK = r"(?:\d|half past|(?:a )?quarter|noon|midday|midnight)"
_STRETCH = re.compile(rf"\b(?:from|between) {_CLOCK}.* (?:to|until|till|and) {_CLOCK}|\d (?:[ap]m )?(?:until|till) {_CLOCK}|(?<![\d:])(?:[1-46-9]|1[12]) to \d")  # noqa: E501  # fmt: skip
_THAT_PART = re.compile(r"(?i)\bthat (?=(?:morning|afternoon|evening|night)\b)")
_LEAD = re.compile(r"(?i)(?:(?:at|on|for|by|around|about|in(?= the (?:last|past))) )+")


@dataclass(frozen=True)
class Span:
    """A stretch of a text, with its place in that text."""

    text: str
    start: int
    end: int

    def overlaps(self, others: Iterable["Span"]) -> bool:
        return any(self.start < other.end and other.start < self.end for other in others)


def quotations(text: str) -> list[Span]:
    """Returns the quotations in `text`.

    Each span covers the quotation marks, and has its text without them. One may hold another, or never be closed.
    """
    found = []
    start = 0
    depth = 0
    for at, char in enumerate(text):
        before = text[at - 1 : at] if at else ""
        after = text[at + 1 : at + 2]
        opens = char in _CLOSERS and (not before or before.isspace() or before in "(:=") and after.strip()
        if opens and (not depth or char == text[start]):
            if depth == 0:
                start = at
            depth += 1
        elif depth and char == _CLOSERS[text[start]] and not after.isalnum():
            depth -= 1
            if depth == 0:
                found.append(Span(text[start + 1 : at], start, at + 1))
    if depth and text[start + 1].isupper():
        courtesy = _COURTESY.search(text, start)
        end = courtesy.start() if courtesy else len(text)
        found.append(Span(text[start + 1 : end], start, end))
    return found


def hiding(text: str, spans: Iterable[Span], mark: str = HIDDEN) -> str:
    """Overwrites the spans with `mark`, so that every other place in the text stays where it is."""
    for span in spans:
        text = text[: span.start] + mark * (span.end - span.start) + text[span.end :]
    return text


def longest(spans: Iterable[Span]) -> list[Span]:
    """Returns the spans in the order of the text, leaving out any that overlaps a longer one."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda each: each.start - each.end):
        if not span.overlaps(kept):
            kept.append(span)
    return sorted(kept, key=lambda each: each.start)


class Words:
    """A text, and what can be found in it."""

    def __init__(self, text: str, now: datetime) -> None:
        self.text = text
        self.now = now
        self.quotations = quotations(text)
        self.unquoted = hiding(text, self.quotations)

    def without(self, spans: Iterable[Span]) -> "Words":
        """Returns the text with these spans blanked out. No phrase reaches across what was taken out."""
        return Words(hiding(self.text, spans, "|"), self.now)

    def has(self, span: Span) -> bool:
        return self.text[span.start] != "|"

    def is_possessive(self, span: Span) -> bool:
        """Whether the span is an owner, as in "Friday's meeting", but not in "Friday's a holiday"."""
        means_is = re.match(r" (?:an?|the|my|our|not|when|going|fine|good|better)\b", self.text[span.end :])
        return not means_is and re.search(r"['’]s$", self.text[span.start : span.end]) is not None

    def matches(self, pattern: re.Pattern[str] | str) -> list[Span]:
        return [Span(each[0], *each.span()) for each in re.finditer(pattern, self.unquoted)]

    def follows(self, span: Span, lead: str) -> bool:
        before = self.unquoted[max(0, span.start - 80) : span.start]
        return re.search(rf"(?i)\b(?:{lead})[\s,:]*$", before) is not None

    def phrases(self, most: int = 12) -> Iterator[Span]:
        """Each run of up to `most` words within a sentence, with no quotation in it and no loose end."""
        words = self.matches(r"[^\s|]+")[:MOST_WORDS]
        for first, word in enumerate(words):
            if _NEVER_FIRST.fullmatch(word.text):
                continue
            for last in words[first : first + most]:
                if HIDDEN in last.text or "|" in self.text[word.start : last.end]:
                    break
                raw = self.text[word.start : last.end]
                text = raw.lstrip(_EDGES.replace(".", ""))
                start = last.end - len(text)
                text = text.rstrip(_EDGES)
                if text and not _DANGLING.fullmatch(last.text.strip(_EDGES)):
                    yield Span(text, start, start + len(text))
                if re.search(r"(?<!\b[AaPp]\.[Mm])(?<!\b[DM]r)(?<!\bMrs)[.!?]$", last.text):
                    break

    def days(self) -> list[Span]:
        """The stretches of days, such as "Friday" and "the last 3 days"."""
        found = self._parsed(lambda words: not _ALONE_NO_DAY.fullmatch(words) and parse_period(words, self.now))
        return [_bare(each) for each in longest(each for each in found if ":" not in each.text)]

    def lengths(self) -> list[Span]:
        """The lengths of time, but not those within a time, as in "in 20 minutes" and "the last 3 days"."""
        taken = [each for each in (*self.days(), *self.moments()) if not parse_duration(each.text)]
        return [each for each in longest(self._parsed(parse_duration)) if not each.overlaps(taken)]

    def repeats(self) -> list[Span]:
        def is_repeat(words: str) -> bool:
            repeat, rest = take_repeat(words)
            return repeat is not None and not rest.strip()

        return longest(self._parsed(is_repeat))

    def moments(self, lead: str = "") -> list[Span]:
        """Days and times of day. With `lead`, only those that follow it."""
        found = [each for each in self._parsed(self._is_moment) if self._stands_alone(each)]
        return [_bare(each) for each in longest(each for each in found if not lead or self.follows(each, lead))]

    def when(self, span: Span) -> When | None:
        return parse_when(plain(span.text), self.now)

    def _parsed(self, parse: Callable[[str], object]) -> Iterator[Span]:
        for span in self.phrases(9):
            text = _THAT_PART.sub("in the ", re.sub(r"['’]s$", "", span.text))
            text = re.sub(r"(?i)\ba (?:full|whole) hour", "an hour", text)
            if parse(plain(text)):
                yield Span(text, span.start, span.end)

    def _is_moment(self, words: str) -> bool:
        if _STRETCH.search(words):
            with contextlib.suppress(RefusedError):
                return not slot_of(words, length="", repeat="", now=self.now).all_day
        doubtful = _ALONE_NO_DAY.fullmatch(words) or re.search(r"\b(?!(?:5|10|20|25) )\d+ to \d", words)
        return not doubtful and parse_when(words, self.now) is not None

    def _stands_alone(self, span: Span) -> bool:
        """Whether the span is a time where it stands.

        A bare number is an hour in "at 5", but not in "Room 5" or "for 5 people".
        """
        if self.follows(span, "half|quarter|past"):  # Part of a time is no time.
            return False
        if span.text.casefold().startswith("in ") and self.follows(span, "put|pencil|book|fit|squeeze|slot"):
            return False  # "Put in 20 minutes" gives a length.
        if not _BARE_HOUR.fullmatch(plain(span.text)):
            return True
        led = _LEAD.match(span.text) or _BEFORE_AN_HOUR.search(self.unquoted[: span.start])
        return bool(led and _AFTER_AN_HOUR.match(self.unquoted, span.end))


def _bare(span: Span) -> Span:
    """Returns the span with the words that lead up to it taken out of its text. It still covers them."""
    lead = _LEAD.match(span.text)
    return Span(span.text[lead.end() :] if lead else span.text, span.start, span.end)
