"""Makes calls of what the phrases in resources/phrases/en/volume.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.reflex.phrases import Heard


def with_the_device(match: Match, heard: Heard) -> Match | None:
    if re.search(r"\bmic(?:rophone)?\b", heard.words):
        return replace(match, args={**match.args, "device": "microphone"})
    return match
