"""Takes questions about the agenda, in the languages of resources/languages."""

from agents.contracts.match import Match
from agents.reflex.languages.lexicon import TIME
from agents.reflex.languages.request import ASKING, Request


def match(request: Request) -> Match | None:
    is_about_it = request.has("agenda") or (request.has("planned") and request.has(TIME) and request.has(*ASKING))
    is_about_it = is_about_it or request.goes_on_from("calendar").get("action") == "agenda"
    if not (is_about_it and request.is_only("agenda", "planned", "next", "all", TIME, *ASKING)):
        return None
    if not request.has(TIME):
        return Match("calendar", {"action": "next" if request.has("next") else "agenda"})
    return Match("calendar", {"action": "agenda", "day": request.days}) if request.days else None
