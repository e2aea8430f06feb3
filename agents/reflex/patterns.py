"""Matches a request against the reflexes' regular expressions. A named group gives the argument of that name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache

from agents.contracts.match import Match
from agents.language.moments import parse_when
from agents.language.periods import parse_period
from agents.language.plain import as_written
from agents.reflex.phrases import Heard, Reflex

_JOINED = re.compile(r"n't\b|\b(?:and|or|then|but|if|not|about|from|that|me|yet|please)\b")
"""A name with such a word in it has probably swallowed a further part of the request."""
_KEPT_BARE = ("day", "at", "span", "amount")


def matched(reflexes: Iterable[Reflex], heard: Heard) -> Match | None:
    """The call of the first reflex that has a pattern for the whole request, and can use the values in it."""
    for reflex in reflexes:
        text = " ".join(heard.text.split()) if reflex.on_one_line else heard.text.strip()
        for pattern in reflex.written:
            found = _compiled(pattern, re.IGNORECASE | re.DOTALL).fullmatch(text)
            if found and (match := reflex.refined(reflex.match_with(_values(found)), heard)):
                return match
        for pattern in reflex.patterns:
            found = _compiled(pattern, re.NOFLAG).fullmatch(heard.words)
            if found and (match := _call(reflex, _values(found), heard)):
                return match
    return None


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


def _call(reflex: Reflex, values: Mapping[str, str], heard: Heard) -> Match | None:
    if reflex.refine:
        return reflex.refine(reflex.match_with(values), heard)
    plain = plain_values(values, heard)
    return None if plain is None else reflex.match_with(plain)


@cache
def _compiled(pattern: str, flags: re.RegexFlag) -> re.Pattern[str]:
    """Keeps the compiled patterns, since Warden has more of them than the `re` module keeps."""
    return re.compile(pattern, flags)


def _values(found: re.Match[str]) -> dict[str, str]:
    """Returns the named groups that matched.

    A pattern can't have two groups of one name, so the second has an underscore after it.
    """
    return {name.rstrip("_"): value for name, value in found.groupdict().items() if value}


def _is_plain(name: str, value: str, now: datetime) -> bool:
    if name == "day":
        return parse_period(value, now) is not None
    if name == "at":
        when = parse_when(value, now)
        return when is not None and when.at is not None
    return name == "amount" or not _JOINED.search(value)
