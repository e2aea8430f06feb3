"""Requests about the schedule, matched by pattern against a request's bare form."""

import re

from agents.contracts.match import Match

_ON, _OFF = r"(?:resume|unpause|start|enable|(?:turn|switch) on)", r"(?:pause|stop|disable|(?:turn|switch) off)"
_THING = r"(?:the |my )?(?:(?P<name>.+?) (?:reminder|task)|(?:reminder|task) (?:to|about|for) (?P<about>.+))"


def about_the_schedule(words: str) -> Match | None:
    for action, verb, particle in (("resume", _ON, "on"), ("pause", _OFF, "off")):
        if re.fullmatch(
            rf"{verb} (?:the |your )?heart ?beat|(?:turn|switch) (?:the |your )?heart ?beat {particle}", words
        ):
            return Match("task", {"action": action, "name": "heartbeat"})
    if (found := re.fullmatch(rf"(?P<verb>pause|resume|unpause) {_THING}", words)) and " and " not in words:
        name = re.sub(r"^(?:the|my)$", "", found["name"] or found["about"])
        return Match("task", {"action": "pause" if found["verb"] == "pause" else "resume", "name": name})
    if re.fullmatch(
        r"(?:what are|list|show|show me) (?:my |the |your )?scheduled tasks|what tasks are scheduled", words
    ):
        return Match("task", {"action": "list"})
    return None
