"""What timers, alarms and reminders share: their time, the question for it, and listing or cancelling them."""

from dataclasses import replace
from typing import Any

from agents.contracts.match import Match
from agents.language.moments import parse_when
from agents.language.translation import tr
from agents.reflex.languages.lexicon import TIME
from agents.reflex.languages.request import Request

_REMOVING = ("cancel", "off")


def with_the_length(match: Match, request: Request) -> Match:
    if request.seconds:
        return Match(match.tool, {**match.args, "seconds": request.seconds})
    return replace(match, missing=("seconds",), question=tr("For how long?"))


def with_the_moment(match: Match, request: Request) -> Match | None:
    """Gives a call its time, or has it ask for that. A day that was named before still holds."""
    words = f"{match.day} {request.moment}".strip()
    when = parse_when(words, request.now, waking=match.is_for_waking)
    others = tuple(each for each in match.missing if each != "at")
    if when and when.at:
        question = tr("What shall I remind you of?") if others else ""
        return Match(match.tool, {**match.args, "at": words}, others, question)
    if words and not (when or request.days):
        return None
    question = tr("For what time?") if when or match.is_for_waking else tr("When?")
    return replace(match, missing=("at", *others), question=question, day=words if when else "")


def list_or_cancel(request: Request, tool: str, nouns: tuple[str, str]) -> Match | None:
    """`nouns` are the roles of the word for one, and for several."""
    which = which_ones(request)
    if request.has(TIME) and not which:
        return None
    if request.has(*_REMOVING):
        # A verb such as "switch" can end in "off".
        verbs = (*_REMOVING, "set") if request.has("off") else _REMOVING
        is_all = request.has("all", nouns[1]) and (request.has("all") or not request.has(nouns[0]))
        if not request.is_only(*nouns, *verbs, "all", TIME):
            return None
        return Match(tool, {"action": "cancel_all" if is_all else "cancel", **which})
    is_asked = request.has("ask", "question") or not request.has(nouns[0])
    if is_asked and request.is_only(*nouns, "ask", "question", "all", TIME):
        return Match(tool, {"action": "list", **which})
    return None


def which_ones(request: Request) -> dict[str, Any]:
    """The days or the time by which the request picks among the things that are there."""
    if request.days:
        return {"day": request.days}
    return {"at": request.moment} if parse_when(request.moment, request.now) else {}
