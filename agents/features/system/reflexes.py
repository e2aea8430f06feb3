"""Makes calls of what the phrases in resources/phrases/en/system.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.reflex.phrases import Heard

_SWITCHES = {
    "wifi": "wi|wireless",
    "bluetooth": "blue",
    "do_not_disturb": "disturb|dnd|notif",
    "dark_mode": "dark|light",
}
_THE_OTHER_WAY = "notif|light"
"""Turning these on turns their switch off."""


def with_the_switch(match: Match, heard: Heard) -> Match | None:
    said = match.args["switch"]
    name = next(name for name, pattern in _SWITCHES.items() if re.search(pattern, said))
    action = match.args["action"]
    if re.search(_THE_OTHER_WAY, said):
        action = {"turn_on": "turn_off", "turn_off": "turn_on"}.get(action, action)
    return replace(match, args={"action": action, "switch": name})


def with_the_percentage(match: Match, heard: Heard) -> Match | None:
    if "percent" not in match.args:
        return match
    percent = int(match.args["percent"])
    return replace(match, args={**match.args, "percent": percent}) if percent <= 100 else None
