"""Makes calls of what the phrases in resources/phrases/en/alarms.yaml find."""

from dataclasses import replace

from agents.contracts.match import Match
from agents.language.moments import near, parse_day, parse_iso, parse_when
from agents.reflex.phrases import Heard
from agents.reflex.retiming import as_if_said_at_first, new_time


def with_the_new_time(match: Match, heard: Heard) -> Match | None:
    args = dict(match.args)
    if not (time := new_time(args.pop("verb", ""), args.pop("change"), heard.now)):
        return None
    if which := args.pop("alarm", ""):
        args["at" if parse_when(which, heard.now) else "name"] = which
    when = parse_when(time, heard.now)
    return replace(
        match,
        args={**args, "repeat" if when and when.repeat and not when.at else "to": as_if_said_at_first(time, heard)},
    )


def on_the_same_day(match: Match, heard: Heard) -> Match | None:
    """A further alarm is on the day of the one that was just set, unless it names its own."""
    words = match.args["at"]
    when = parse_when(words, heard.now, waking=True)
    first = parse_iso(str(heard.last_args.get("at")), heard.now) if heard.last_args.get("action") == "set" else None
    if first and when and not (when.day or when.repeat):
        if heard.last_args.get("repeat"):
            return None
        when = parse_when(f"{first.date()} {near(words, first)}", heard.now, waking=True)
    if not (when and when.at) or when.repeat:
        return None
    return replace(match, args={**match.args, "at": when.at.isoformat()})


def on_another_day(match: Match, heard: Heard) -> Match | None:
    first = parse_iso(str(heard.last_args.get("at")), heard.now)
    day = parse_day(match.args["day"], heard.now.date())
    if not (first and day) or heard.last_args.get("repeat"):
        return None
    return replace(match, args={"action": "set", "at": f"{day}T{first:%H:%M}"})
