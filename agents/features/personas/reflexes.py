"""Makes calls of what the phrases in resources/phrases/en/personas.yaml find."""

from agents.contracts.match import Match
from agents.reflex.phrases import Heard


def as_heard(match: Match, heard: Heard) -> Match | None:
    """The tool looks the name up among the personas, so any words will do."""
    return match
