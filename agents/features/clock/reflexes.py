"""Makes calls of what the phrases in resources/phrases/en/clock.yaml find."""

from dataclasses import replace

from agents.contracts.match import Match
from agents.language.days import FEASTS
from agents.language.moments import parse_day
from agents.reflex.phrases import Heard


def if_a_place(match: Match, heard: Heard) -> Match | None:
    return match if "place" not in match.args or heard.is_place(match.args["place"]) else None


def with_the_time_too(match: Match, heard: Heard) -> Match | None:
    return replace(match, more=(Match(match.tool, {"action": "time"}),))


def with_the_day(match: Match, heard: Heard) -> Match | None:
    day = parse_day(FEASTS.get(match.args["day"], match.args["day"]), heard.now.date())
    # "What day was May 3?" asks about the one that has passed.
    if day is None or day == heard.now.date() or (" was " in heard.words and day > heard.now.date()):
        return None
    return replace(match, args={**match.args, "day": day.isoformat()})
