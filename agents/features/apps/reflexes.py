"""Makes calls of what the phrases in resources/phrases/en/apps.yaml find."""

from dataclasses import replace

from agents.contracts.match import Match
from agents.reflex.phrases import Heard


def with_the_found_file(match: Match, heard: Heard) -> Match | None:
    return replace(match, args={"action": "open", "name": match.args["path"]})
