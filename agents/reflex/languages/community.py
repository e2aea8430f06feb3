"""Timers, the clock, the volume and the player, by the sentences that Home Assistant's community has written."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from hassil import Intents, recognize_all
from home_assistant_intents import get_intents

from agents.contracts.match import Match

_KINDS = {"artist": "artist", "album": "album", "track": "song", "playlist": "playlist", "podcast": "podcast"}
_SECONDS = {"hours": 3600, "minutes": 60, "seconds": 1}


class CommunitySentences:
    """Recognises those of a language's sentences that need no room and no named device."""

    def __init__(self, language: str, calls: Mapping[str, str]) -> None:
        self._calls = calls
        data = get_intents(language) or {"intents": {}}
        intents = {
            name: {
                "data": [{**each, "requires_context": {}} for each in intent["data"] if _fits_a_desktop(name, each)]
            }
            for name, intent in data["intents"].items()
            if name in self._calls
        }
        lists = {**data.get("lists", {}), **{name: {"values": []} for name in ("name", "area", "floor")}}
        self._intents = Intents.from_dict({**data, "language": language, "intents": intents, "lists": lists})

    def matches(self, text: str) -> Iterator[Match]:
        """The sentence with the fewest words left to a name comes first."""
        found = recognize_all(text, self._intents)
        for each in sorted(
            found, key=lambda each: sum(len(slot.text) for slot in each.entities_list if slot.is_wildcard)
        ):
            if match := _match(
                self._calls[each.intent.name], {name: slot.value for name, slot in each.entities.items()}
            ):
                yield match


def _fits_a_desktop(intent: str, sentences: Mapping[str, Any]) -> bool:
    """A timer's name is the user's own. Any other name is that of a device."""
    slots = sentences["metadata"]["slot_combination"]
    return not re.search("area|floor|command" if "Timer" in intent else "area|floor|name", slots)


def _match(call: str, slots: Mapping[str, Any]) -> Match | None:
    tool, action = call.split(".")
    first_length = _seconds(slots, "start_")
    args: dict[str, Any] = {
        "action": action,
        "seconds": _seconds(slots),
        "name": f"{first_length} seconds" if first_length else str(slots.get("name", "")).strip(),
    }
    if "volume_level" in slots:
        return Match(tool, {"action": action, "percent": round(float(slots["volume_level"]))})
    step = slots.get("volume_step")
    if step == 0:
        return None
    if isinstance(step, str):
        args["action"] = step
    elif step:
        args |= {"action": "up" if step > 0 else "down", "percent": round(abs(step))}
    elif "search_query" in slots:
        if slots.get("media_class", "track") not in _KINDS:
            return None
        args |= {"query": slots["search_query"].strip(), "kind": _KINDS.get(slots.get("media_class", ""))}
    return Match(tool, {name: value for name, value in args.items() if value}, if_known="query" in args)


def _seconds(slots: Mapping[str, Any], prefix: str = "") -> int:
    return round(sum(float(slots.get(prefix + unit, 0)) * size for unit, size in _SECONDS.items()))
