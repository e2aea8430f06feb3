"""Takes questions about the time, in the languages of resources/languages."""

from agents.contracts.match import Match
from agents.reflex.languages.request import ASKING, Request


def match(request: Request) -> Match | None:
    if not request.has("what_time"):
        return None
    roles = ("what_time", "in", *ASKING)
    place, request = request.without_the_place(roles)
    if not request.is_only(*roles) or (place and not request.is_place(place)):
        return None
    return Match("clock", {"action": "time", **({"place": place} if place else {})})
