"""Makes calls of what the phrases in resources/phrases/en/contacts.yaml find."""

import re
from dataclasses import replace

from agents.contracts.match import Match
from agents.language.plain import as_written
from agents.reflex.phrases import Heard

_DETAILS = {
    "phone": r"phone(?! book)|mobile|cell|landline|number",
    "email": r"mail",
    "address": r"(?<!mail )address(?! book)|live",
    "birthday": r"birthday",
}


def with_the_detail(match: Match, heard: Heard) -> Match | None:
    """A question about two details, or about none, gets the whole card."""
    if "name" not in match.args:
        return None
    asked = [name for name, words in _DETAILS.items() if re.search(words, heard.words)]
    detail = {"detail": asked[0]} if len(asked) == 1 else {}
    return replace(match, args={**match.args, **detail, "name": as_written(match.args["name"], heard.text)})


def like_the_last(match: Match, heard: Heard) -> Match | None:
    """Another detail of the same person, as in "and his email?", or the same detail of another."""
    if "name" in match.args:
        return replace(match, args={**heard.last_args, "name": match.args["name"].title()})
    name = heard.last_args.get("name")
    return with_the_detail(replace(match, args={**match.args, "name": name}), heard) if name else None
