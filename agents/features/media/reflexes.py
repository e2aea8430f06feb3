"""Makes calls of what the phrases in resources/phrases/en/media.yaml find."""

from dataclasses import replace

from agents.contracts.match import Match
from agents.language.durations import parse_duration
from agents.language.plain import as_written
from agents.reflex.phrases import Heard


def with_the_title(match: Match, heard: Heard) -> Match | None:
    return replace(match, args={**match.args, "query": as_written(match.args["query"], heard.text)})


def in_seconds(match: Match, heard: Heard) -> Match | None:
    if not (seconds := parse_duration(match.args["length"])):
        return None
    goes_forward = match.args.get("way") in ("ahead", "forward")
    return replace(match, args={"action": match.args["action"], "seconds": seconds if goes_forward else -seconds})
