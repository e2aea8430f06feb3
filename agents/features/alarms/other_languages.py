"""Takes requests about alarms, in the languages of resources/languages."""

import re

from agents.contracts.match import Match
from agents.language.moments import parse_when
from agents.reflex.languages.lexicon import TIME
from agents.reflex.languages.request import OWN_NOUNS, Request
from agents.reflex.languages.scheduling import list_or_cancel, which_ones, with_the_moment


def match(request: Request) -> Match | None:
    nouns = ("alarm", "alarms")
    if request.has("snooze") and request.is_only("snooze", "alarm", "set", TIME):
        if not request.has(TIME):
            return Match("alarm", {"action": "snooze"})
        return Match("alarm", {"action": "snooze", "seconds": request.seconds}) if request.seconds else None
    if not request.has(*nouns, "wake"):
        return None
    if request.has("change") and request.is_only("change", "alarm", TIME):
        return _changed_alarm(request)
    if found := list_or_cancel(request, "alarm", nouns):
        return found
    named, request = _take_purpose(request) if request.has("set") and request.has(TIME) else ({}, request)
    is_an_order = request.has("set", "wake") or (request.has(TIME) and not request.text.endswith("?"))
    if not (is_an_order and request.is_only("alarm", "wake", "set", TIME)):
        return None
    return with_the_moment(Match("alarm", {"action": "set", **named}, is_for_waking=True), request)


def _take_purpose(request: Request) -> tuple[dict[str, str], Request]:
    """The words that end a request and say what an alarm is for, such as "for the gym"."""
    pieces = request.pieces
    last_time = max(at for at, each in enumerate(pieces) if each.is_a(TIME))
    rest = request.part(pieces[last_time + 1 :]).trimmed(last=["polite", "set"])
    name = rest.trimmed(first=["about", "called", "the"])
    is_a_name = rest.pieces and rest.pieces[0].is_a("about", "called") and name.pieces and not name.pieces[0].roles
    if (
        not is_a_name
        or name.has("and", "not", *OWN_NOUNS)
        or re.search(r"\d", "".join(each.words for each in name.pieces))
    ):
        return {}, request
    return {"name": name.written}, request.part([each for each in pieces if each not in rest.pieces])


def _changed_alarm(request: Request) -> Match | None:
    """The new time begins at a word such as "to". Words of time before that say which alarm."""
    times = [each for each in request.pieces if each.is_a(TIME)]
    at = next((at for at, each in enumerate(times) if each.is_a("to")), len(times))
    old, new = request.part(times[:at]), request.part(times[at:])
    when = parse_when(new.moment, request.now, waking=True)
    if not (when and when.at) or re.match("in ", new.moment) or (old.pieces and not which_ones(old)):
        return None
    return Match("alarm", {"action": "change", "to": new.moment, **which_ones(old)})
