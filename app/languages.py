"""Reads what ships with Warden for each language other than English."""

import pkgutil
import tomllib
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

import resources
from agents.language.translation import Translation

if TYPE_CHECKING:
    from agents.reflex.languages.reflexes import OtherReflexes

FOLDER = resources.ROOT / "languages"
_FEATURES = ("reminders", "timers", "alarms", "lists", "weather", "calendar", "clock")
"""Those that have an `other_languages.py`, in the order in which they are given a request."""


def with_reflexes() -> list[str]:
    return sorted(each.stem for each in FOLDER.glob("*.po"))


@cache
def words_of(language: str) -> dict[str, Any]:
    return tomllib.loads(resources.text(f"languages/{language}.toml"))


@cache
def translation_for(language: str) -> Translation | None:
    return Translation(language, (FOLDER / f"{language}.po").read_bytes()) if language in with_reflexes() else None


@cache
def windows_translation(language: str) -> Translation | None:
    """The windows show some of the spoken sentences too, such as a timer's name."""
    if language not in with_reflexes():
        return None
    return Translation(language, *((each / f"{language}.po").read_bytes() for each in (FOLDER / "windows", FOLDER)))


def other_reflexes(language: str, is_place: Callable[[str], bool]) -> "OtherReflexes | None":
    if not (translation := translation_for(language)):
        return None
    from agents.reflex.languages.reflexes import OtherReflexes  # Babel's tables are large, and English needs none.

    return OtherReflexes(
        data=words_of(language),
        translation=translation,
        readers=[pkgutil.resolve_name(f"agents.features.{each}.other_languages:match") for each in _FEATURES],
        community_calls=tomllib.loads(resources.text("languages/community.toml")),
        is_place=is_place,
    )
