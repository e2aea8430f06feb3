"""Finds things by a name that was spoken, and so may be spelled another way each time."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import TypeVar

from rapidfuzz import fuzz

T = TypeVar("T")
_ALIKE = 72


def folded(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    return "".join(
        char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char)
    )


def _words(text: str) -> list[str]:
    words = re.findall(r"\w+", text.casefold())
    return [word.removesuffix("s") or word for word in words if word not in ("the", "a", "an", "my", "to", "some")]


def called(name: str, things: Sequence[T], name_of: Callable[[T], str], *, alike: float = _ALIKE) -> list[T]:
    """Those with just that name, or else with its words, or else spelled alike. All of them for no name."""
    if not name.strip():
        return list(things)
    wanted = _words(name) or [name]
    named = [(thing, _words(name_of(thing)) or [name_of(thing)]) for thing in things]
    return (
        [thing for thing, words in named if words == wanted]
        or [thing for thing, words in named if set(wanted) <= set(words)]
        or [thing for thing, words in named if fuzz.ratio(" ".join(wanted), " ".join(words)) >= alike]
    )
