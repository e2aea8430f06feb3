"""Finds things by a name that was spoken, and so may be spelled another way each time."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import TypeVar

import jellyfish
from rapidfuzz import fuzz

from agents.language.words import content

T = TypeVar("T")
_ALIKE = 72
_SHORT = 4
"""The most letters of a short word."""
_ONE_SLIP = 82
"""How alike a longer word is to itself with one letter wrong."""
_MOST_MENTIONED = 4


def folded(text: str) -> str:
    """Returns `text` without case or accents."""
    if text.isascii():
        return text.lower()
    return "".join(
        char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char)
    )


def _words(text: str) -> list[str]:
    words = re.findall(r"\w+", text.casefold())
    return [word.removesuffix("s") or word for word in words if word not in ("the", "a", "an", "my", "to", "some")]


def called(name: str, things: Sequence[T], name_of: Callable[[T], str], *, alike: float = _ALIKE) -> list[T]:
    """Returns the things with just that name, or else with its words, or else spelled alike.

    An empty name fits all of them.
    """
    if not name.strip():
        return list(things)
    wanted = _words(name) or [name]
    named = [(thing, _words(name_of(thing)) or [name_of(thing)]) for thing in things]
    return (
        [thing for thing, words in named if words == wanted]
        or [thing for thing, words in named if set(wanted) <= set(words)]
        or [
            thing
            for thing, words in named
            if fuzz.ratio(" ".join(wanted), " ".join(words)) >= alike and _is_respelled(wanted, words)
        ]
    )


def _is_respelled(wanted: list[str], words: list[str]) -> bool:
    """Whether the two names differ only in their spelling.

    Another number makes another thing, and so does another short word: invoice 1047 or 1041, Dan or Jan.
    """
    said = "".join(word for word in wanted if word not in words)
    there = "".join(word for word in words if word not in wanted)
    if re.findall(r"\d+", said) != re.findall(r"\d+", there):
        return False
    if not (said and there) or folded(said) == folded(there):
        return True
    sound_alike = jellyfish.metaphone(said) == jellyfish.metaphone(there)
    if max(len(said), len(there)) <= _SHORT:  # The sound that is compared has no vowels, so Tim would be Tom.
        return sound_alike and re.findall("[aeiou]", said)[:1] == re.findall("[aeiou]", there)[:1]
    return sound_alike or fuzz.ratio(said, there) > _ONE_SLIP


def mentioned(
    text: str, things: Sequence[T], name_of: Callable[[T], str], *, ignoring: Sequence[str] = ()
) -> list[T]:
    """The few whose names share the most words with `text`. One that adds no word to a better one is left out."""
    said = content(text[:2000]) - content(" ".join(ignoring))
    starts = {word[:3] for word in said}
    shared = []
    for thing in things:
        # Stemming every name would take too long.
        if any(start in folded(name_of(thing)) for start in starts):
            own = content(name_of(thing))
            if common := said & own:
                shared.append((thing, common, len(common) / len(own)))
    best = sorted(shared, key=lambda each: (-len(each[1]), -each[2]))[:50]
    return [
        thing
        for thing, common, share in best
        if not any(common < more or (common == more and share < whole == 1) for _, more, whole in best)
    ][:_MOST_MENTIONED]
