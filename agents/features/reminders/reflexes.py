"""Makes calls of what the phrases in resources/phrases/en/reminders.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.reflex.phrases import Heard


def naming_one(match: Match, heard: Heard) -> Match | None:
    """Passes on the name of the one reminder that is meant. In "pause the reminder", "the" is no name."""
    if " and " in heard.words:
        return None
    return replace(match, args={**match.args, "name": re.sub(r"^(?:the|my)$", "", match.args["name"])})
