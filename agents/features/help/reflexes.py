"""Makes replies of what the phrases in resources/phrases/en/help.yaml find."""

from dataclasses import replace

from agents.contracts.match import Match
from agents.reflex.phrases import Heard


def with_the_last_reply(match: Match, heard: Heard) -> Match | None:
    if heard.waiting:
        return replace(match, reply=heard.waiting.question)
    return replace(match, reply=(heard.previous and heard.previous.reply) or "I haven't said anything just now.")
