"""Makes calls of what the phrases in resources/phrases/en/desktop.yaml find."""

from dataclasses import replace

from agents.contracts.match import Match
from agents.reflex.phrases import Heard


def with_a_file_name(match: Match, heard: Heard) -> Match | None:
    return replace(match, args={**match.args, "path": f"Screenshots/Screenshot {heard.now:%Y-%m-%d %H.%M.%S}.png"})
