"""The things in a home, and which of them some words mean."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agents.language import words
from agents.language.naming import called

_KINDS = {
    "light": "lights?|lamps?|lighting|bulbs?",
    "switch": "plugs?|sockets?|outlets?|switch(?:es)?",
    "climate": "heating|heat|heater|thermostats?|air con(?:ditioning|ditioner)?|ac|radiators?|temperature",
    "fan": "fans?",
    "lock": "locks?|doors?",
    "cover": "blinds?|curtains?|shades?|shutters?|doors?|gates?",
    "alarm_control_panel": "alarm|security system",
    "scene": "scenes?|mode",
    "vacuum": "vacuum(?: cleaner)?|hoover",
    "sensor": "temperature|humidity",
    "binary_sensor": "doors?|windows?",
}
DOMAINS = (*_KINDS, "input_boolean", "media_player", "siren", "valve")
_GUARDS = ("lock", "alarm_control_panel", "siren", "valve")
_ONLY_SHADES = ("blind", "curtain", "shade", "shutter", "awning")
_A_WAY_IN = re.compile(r"(?i)\b(?:door|garage|gate|lock|alarm|security|siren)")
_ALL_OVER = re.compile(r"\b(?:all|every|everywhere|smart|whole|house|home|flat|apartment|interior|inside)\b")


@dataclass(frozen=True)
class Thing:
    """One of Home Assistant's entities."""

    id: str
    name: str
    area: str
    state: str
    attributes: Mapping[str, Any]

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]

    def guards_the_home(self, things: Sequence["Thing"]) -> bool:
        """Whether it is a lock, a door or an alarm, even under another kind, or a scene or a group with one."""
        if self.domain == "cover":
            return self.attributes.get("device_class") not in _ONLY_SHADES
        if self.domain in _GUARDS or (
            self.domain != "light" and _A_WAY_IN.search(f"{self.name} {self.id}".replace("_", " "))
        ):
            return True
        members = self.attributes.get("entity_id") or ()
        return any(each.guards_the_home(()) for each in things if each.id in members)


def meant(name: str, things: Sequence[Thing]) -> tuple[list[Thing], bool]:
    """The things that `name` fits, and whether it means them all, as "the kitchen lights" does."""
    said = " ".join(words.words(name))
    kinds = {
        domain: found for domain, pattern in _KINDS.items() if (found := re.search(rf"\b(?:{pattern})\b", said))
    }
    of_the_kind = [each for each in things if each.domain in kinds]
    rest = _ALL_OVER.sub(" ", re.sub("|".join(rf"\b{each[0]}\b" for each in kinds.values()) or "^$", " ", said))
    wanted = words.content(rest)
    is_plural = any(re.search("s$|ing$|heat$", each[0]) for each in kinds.values())
    if kinds and not wanted:
        return of_the_kind, is_plural
    in_the_area = [each for each in of_the_kind or things if each.area and words.content(each.area) == wanted]
    if is_plural and in_the_area and of_the_kind:
        return in_the_area, True
    if exact := [each for each in things if words.content(each.name) == words.content(said)]:
        return exact, False
    if in_the_area and of_the_kind:
        return in_the_area, is_plural
    if (
        in_the_area
        and not kinds
        and (lights := [each for each in in_the_area if each.domain in ("light", "climate")])
    ):
        return lights, True
    having = [each for each in of_the_kind if wanted <= words.content(f"{each.name} {each.area}")]
    whole = [
        each
        for each in things
        if words.content(said) and words.content(said) <= words.content(f"{each.name} {each.area}")
    ]
    return having or whole or called(name, things, lambda each: each.name, alike=85), is_plural
