"""Finds people by how their names sound, since a transcript spells a name as it likes."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import jellyfish
from rapidfuzz import fuzz

from agents.language.naming import folded

T = TypeVar("T")
_IRREGULAR = {
    "sean": "shawn",
    "siobhan": "shivawn",
    "niamh": "neev",
    "saoirse": "seersha",
    "stephen": "steven",
    "geoff": "jeff",
}
_RESPELLED = [
    (re.compile(written), said)
    for written, said in (
        ("ph", "f"), ("sch", "sh"), (r"ck|ch(?=[rl])|c(?![eiyh])|q", "k"), (r"c(?=[eiy])|z", "s"), ("x", "ks"),
        (r"(?<![cst])(?<=.)h|(?<=.)gh", ""), (r"a[uw]", "o"), (r"[ae][iy]", "ai"), (r"y|ie|ee|ea", "i"),
        (r"dt", "t"), (r"(.)\1", r"\1"), (r"(?<=...)e$", ""),
        (r"(?<=[aeiou][^aeiou])[aeiou](?=[nrl])|(?<=th)[aeiou]", ""),
    )
]  # fmt: skip
_TITLES = ("mr", "mrs", "ms", "dr", "doctor", "mister", "my", "the")


@functools.lru_cache(100_000)
def _sound(word: str) -> str:
    word = _IRREGULAR.get(word, word)
    for written, said in _RESPELLED:
        word = written.sub(said, word)
    return word


def _is_near(one: str, other: str) -> bool:
    one, other = _sound(one), _sound(other)
    alike = fuzz.ratio(one, other)
    comparable = len(one + other) > 6 and (one[-1:] in "aeiou") == (other[-1:] in "aeiou")
    return alike >= 80 or (
        alike >= 60 and comparable and "" != jellyfish.metaphone(one) == jellyfish.metaphone(other)
    )


def _words(name: str) -> list[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"['’]", "", folded(name).replace("ø", "o").replace("ł", "l")))
    return [word for word in words if word not in _TITLES] or words


def sounding_like(name: str, things: Sequence[T], names_of: Callable[[T], Iterable[str]]) -> list[T]:
    """The things with just that whole name; or else those whose words sound the same; or else nearly the same."""
    wanted = _words(name)[:8]
    named = [(thing, [_words(each) for each in names_of(thing)]) for thing in things]

    def having(fits: Callable[[str, str], bool]) -> list[T]:
        return [
            thing
            for thing, names in named
            if any(all(any(fits(word, each) for each in words) for word in wanted) for words in names)
        ]

    whole = [thing for thing, names in named if wanted in (names if len(wanted) > 1 else ())]
    if not wanted:
        return []
    return whole or having(lambda one, other: _sound(one) == _sound(other)) or having(_is_near)
