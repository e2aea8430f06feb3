"""Matches a request against the reflexes' regular expressions. A named group gives the argument of that name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cache

from agents.contracts.calls import Option
from agents.contracts.match import Match
from agents.language.moments import parse_when
from agents.language.periods import parse_period
from agents.language.plain import as_written
from agents.reflex import pointing
from agents.reflex.phrases import Heard, Reflex

_JOINED = re.compile(r"n't\b|\b(?:and|or|then|but|if|not|about|from|that|me|yet|please)\b")
"""A name with such a word in it has probably swallowed a further part of the request."""
_KEPT_BARE = ("day", "at", "span", "amount", "about")


def matches(reflexes: Iterable[Reflex], heard: Heard) -> Iterator[Match]:
    """The call of each reflex that has a pattern for the whole request, and can use the values in it."""
    for reflex in reflexes:
        if reflex.after and not pointing.follows(reflex, heard):
            continue
        text = " ".join(heard.text.split()) if reflex.on_one_line else heard.text.strip()
        for pattern in reflex.written:
            found = compiled(pattern, re.IGNORECASE | re.DOTALL).fullmatch(text)
            if found and (match := _call(reflex, values_of(found), heard, is_written=True)):
                yield match
        for pattern in reflex.patterns:
            found = compiled(pattern).fullmatch(heard.words)
            if found and (match := _call(reflex, values_of(found), heard, is_written=False)):
                yield match


def plain_values(values: Mapping[str, str], heard: Heard) -> dict[str, str] | None:
    """Returns the values with their capitals restored, except for days, times and amounts.

    Returns None if a day or a time can't be read as one, or if another value runs on into more of the request.
    """
    if not all(_is_plain(name, value, heard.now) for name, value in values.items()):
        return None
    return {name: value if name in _KEPT_BARE else as_written(value, heard.text) for name, value in values.items()}


def cuts(words: str) -> Iterator[tuple[str, str]]:
    """Each way of parting `words` into a start and a rest, the shortest start first."""
    parts = words.split()
    return ((" ".join(parts[:at]), " ".join(parts[at:])) for at in range(len(parts) + 1))


def _call(reflex: Reflex, values: dict[str, str], heard: Heard, *, is_written: bool) -> Match | None:
    options = pointing.pointed_at(values.pop("which", ""), heard) if reflex.points else [Option("")]
    given = values if reflex.refine or is_written else plain_values(values, heard)
    if given is None or not options:
        return None
    first, *more = (reflex.refined(reflex.match_with({**each.args, **given}), heard) for each in options)
    if first is None or not all(more):
        return None
    return replace(first, more=(*first.more, *filter(None, more)))


@cache
def compiled(pattern: str, flags: re.RegexFlag = re.NOFLAG) -> re.Pattern[str]:
    """Keeps the compiled patterns, since Warden has more of them than the `re` module keeps."""
    return re.compile(pattern, flags)


def values_of(found: re.Match[str]) -> dict[str, str]:
    """Returns the named groups that matched.

    A pattern can't have two groups of one name, so the others have underscores after it.
    """
    return {name.rstrip("_"): value for name, value in found.groupdict().items() if value}


def _is_plain(name: str, value: str, now: datetime) -> bool:
    if name == "day":
        return parse_period(value, now) is not None
    if name == "at":
        when = parse_when(value, now)
        return when is not None and when.at is not None
    return name == "amount" or not _JOINED.search(value)
