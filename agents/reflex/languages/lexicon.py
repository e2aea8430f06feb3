"""Cuts a request into pieces, and gives each the roles that the language's file lists it under."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from babel.dates import get_day_names, get_month_names
from babel.units import format_unit
from text_to_num import text2num

from agents.language.naming import folded
from agents.language.wording import MONTHS, WEEKDAYS

TIME = "time"
"""The role of words that say when or for how long."""
_TOKEN = re.compile(r"\d+(?:[:.,]\d+)?|[^\W\d_]+")
_UNITS = ("second", "minute", "hour", "day", "week")
_LONGEST_NUMBER = 4
_IN_EVERY_LANGUAGE = {
    r"(<weekday>)": r"\1",
    r"(\d\d?) (<month>)( 20\d\d)?": r"\1 \2\3",
    r"(\d+(?:\.\d+)?) (<unit>)": r"\1 \2",
    r"(\d\d?)[:.](\d\d)": r"at \1:\2",
}


@dataclass(frozen=True)
class Piece:
    """One or more words of a request. A word that the language's file doesn't have has no role."""

    words: str
    """In lower case, without accents, and with digits for numbers."""
    start: int
    end: int
    """Its place in the request as it was written."""
    roles: frozenset[str] = frozenset()
    value: str = ""
    """The English for words of time, or the name that a pattern has found."""

    def is_a(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)


class Lexicon:
    """One language's words. docs/languages.md explains the keys of its file."""

    def __init__(self, language: str, data: Mapping[str, Any]) -> None:
        self.language = language
        self._articles = data["not_numbers"].split()
        names = _names_by_babel(language)
        self._english = {word: english for kind in names.values() for word, english in kind.items()}
        terms = {kind: "|".join(sorted(words, key=len, reverse=True)) for kind, words in names.items()}

        def expanded(pattern: str) -> str:
            return re.sub(r"(?<!\?P)<(\w+)>", lambda term: f"(?:{terms[term[1]]})", pattern)

        terms |= {name: expanded(pattern) for name, pattern in data["terms"].items()}
        self._times = [
            (re.compile(expanded(rf"(?:<before_time> )*?(?:{pattern})(?= |$)")), english)
            for pattern, english in {**data["times"], **_IN_EVERY_LANGUAGE}.items()
        ]
        self._to = re.compile(expanded("<to> "))
        # Each line is a pattern of its own, so that the longest of a role's phrases wins.
        self._roles = [
            (re.compile(expanded(rf"(?:{line.strip()})(?= |$)")), role)
            for role, lines in data["words"].items()
            for line in lines.strip().splitlines()
        ]

    def pieces(self, text: str) -> list[Piece]:
        tokens = list(self._tokens(text))
        line = " ".join(each.words for each in tokens)
        pieces = []
        at = 0
        while tokens:
            roles, value, end = self._longest(line, at)
            words = line[at:end] or tokens[0].words
            size = words.count(" ") + 1
            pieces.append(Piece(words, tokens[0].start, tokens[size - 1].end, roles, value))
            del tokens[:size]
            at += len(words) + 1
        return pieces

    def _longest(self, line: str, at: int) -> tuple[frozenset[str], str, int]:
        """The roles of the longest known phrase that begins at `at`, its value, and where it ends."""
        times = [(found, english) for pattern, english in self._times if (found := pattern.match(line, at))]
        others = [(found, role) for pattern, role in self._roles if (found := pattern.match(line, at))]
        end = max((found.end() for found, _ in (*times, *others)), default=at)
        others = [(found, role) for found, role in others if found.end() == end]
        if any(found.end() == end for found, _ in times):
            found, english = max(times, key=lambda each: each[0].end())
            values = [self._english.get(each, each) for each in found.groups("")]
            words = re.sub(r"\\(\d)", lambda group: values[int(group[1]) - 1], english).split()
            roles = [TIME, "to"] if self._to.match(line, at) else [TIME]
            return frozenset(roles), " ".join(words), end
        name = "".join(found.groupdict("").get("name", "") for found, _ in others)
        return frozenset(role for _, role in others), name, end

    def _tokens(self, text: str) -> Iterator[Piece]:
        found = list(_TOKEN.finditer(text))
        while found:
            words, size = self._number(found) or (folded(found[0][0]).replace(",", "."), 1)
            yield Piece("".join(words.split()) or "?", found[0].start(), found[size - 1].end())
            del found[:size]

    def _number(self, found: list[re.Match[str]]) -> tuple[str, int] | None:
        """The digits for the number words that `found` begins with, and how many words those are."""
        for size in range(min(_LONGEST_NUMBER, len(found)), 0, -1):
            words = " ".join(each[0] for each in found[:size]).lower()
            if words not in self._articles:
                with contextlib.suppress(ValueError):
                    return str(text2num(words, self.language)), size
        return None


def _names_by_babel(language: str) -> dict[str, dict[str, str]]:
    """The language's weekdays, months and units of time, each with its English."""
    units = {
        folded(format_unit(count, f"duration-{unit}", "long", locale=language)).split()[-1]: f"{unit}s"
        for unit in _UNITS
        for count in (1, 2)
    }
    return {
        "weekday": {folded(name): WEEKDAYS[at] for at, name in get_day_names(locale=language).items()},
        "month": {folded(name): MONTHS[at - 1] for at, name in get_month_names(locale=language).items()},
        "unit": units,
    }
