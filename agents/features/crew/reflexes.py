"""Makes calls of what the phrases in resources/phrases/en/crew.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.reflex.phrases import Heard

_REFERS = re.compile(r"\b(?:it|that|this|these|those|them|then|again|my|me)\b", re.IGNORECASE)


def handing_off(match: Match, heard: Heard) -> Match | None:
    """Starts a job if the words can stand alone as a brief. If not, the seat writes one from the context."""
    brief = match.args["brief"]
    if _REFERS.search(brief):
        return None
    role = match.args["role"].lower().replace("vulcan", "vulkan")
    return replace(match, args={**match.args, "role": role, "brief": brief[0].upper() + brief[1:]})


def naming_the_job(match: Match, heard: Heard) -> Match | None:
    if "id" in match.args:
        return replace(match, args={**match.args, "id": int(match.args["id"])})
    return replace(match, args={**match.args, "role": match.args.get("role", "")})
