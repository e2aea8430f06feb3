"""Makes calls of what the phrases in resources/phrases/en/selection.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.reflex.phrases import Heard

_PLAINLY_SELECTED = re.compile(r"select|highlight|marked")


def if_it_means_the_selection(match: Match, heard: Heard) -> Match | None:
    """Just after Warden has told of something, "explain this" may be about that."""
    before = heard.previous
    about_something_else = before and (before.by_model or (before.receipt and before.receipt.source))
    was_about_it = before and before.receipt and before.receipt.call.tool == match.tool
    if about_something_else and not (was_about_it or _PLAINLY_SELECTED.search(heard.words)):
        return None
    says_how = match.args["action"] == "rewrite" or "how" in match.args
    return replace(match, args={"action": match.args["action"], **({"how": heard.text[:300]} if says_how else {})})
