"""Makes calls of what the phrases in resources/phrases/en/timers.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.language.durations import parse_duration
from agents.reflex.phrases import Heard


def with_the_length(match: Match, heard: Heard) -> Match | None:
    """A bare number has the unit of the length that it corrects."""
    args = dict(match.args)
    length = args.pop("length")
    seconds = parse_duration(length)
    if length.isdecimal() and isinstance(before := heard.last_args.get("seconds"), int):
        # After an hour, "90" is minutes and "2" is hours.
        in_hours = before % 3600 == 0 and int(length) < 10
        seconds = int(length) * (3600 if in_hours else 60 if before % 60 == 0 else 1)
    return replace(match, args={**args, "seconds": seconds}) if seconds else None


def like_the_last(match: Match, heard: Heard) -> Match:
    return replace(match, args=heard.last_args)


def with_two_lengths(match: Match, heard: Heard) -> Match | None:
    """In "for 5 and 12 minutes", one unit serves for both."""
    lengths = [match.args["length"], match.args["second"]]
    units = [found[1] for each in lengths if (found := re.fullmatch(r"\d+ (\w+)", each))]
    seconds = [parse_duration(f"{each} {units[0]}" if each.isdecimal() and units else each) for each in lengths]
    if not all(seconds):
        return None
    first, second = (replace(match, args={"action": "start", "seconds": each}) for each in seconds)
    return replace(first, more=(second,))
