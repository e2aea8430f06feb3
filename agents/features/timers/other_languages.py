"""Takes requests about timers, in the languages of resources/languages."""

from itertools import pairwise

from agents.contracts.match import Match
from agents.reflex.languages.lexicon import TIME
from agents.reflex.languages.request import Request
from agents.reflex.languages.scheduling import list_or_cancel, with_the_length


def match(request: Request) -> Match | None:
    nouns = ("timer", "timers")
    if not request.has(*nouns):
        return None
    if not request.has(TIME) and (found := list_or_cancel(request, "timer", nouns)):
        return found
    if not request.has("timer") or (request.has(TIME) and not request.seconds):
        return None
    before, _, after = request.around("timer")
    # "Add a timer of 5 minutes" starts one, and "add 5 minutes to the timer" doesn't.
    if before.has("add") and before.has(TIME) and before.without(TIME).has("onto", "in", "small"):
        name = after.trimmed(first=["called", "small"], last=["polite", "add"])
        if not (
            before.is_only("add", "onto", TIME)
            and len(name.pieces) <= 1
            and not any(each.roles for each in name.pieces)
        ):
            return None
        return with_the_length(Match("timer", {"action": "extend", "name": name.written}), request)
    named, request = _take_name(request)
    if not request.is_only("timer", "set", TIME) or (named and not (request.has("set") and request.has(TIME))):
        return None
    return with_the_length(Match("timer", {"action": "start", **named}), request)


def _take_name(request: Request) -> tuple[dict[str, str], Request]:
    """A timer's name is one word, between an article and the noun or after a word such as "called"."""
    pieces = request.pieces
    for at, (before, word) in enumerate(pairwise(pieces), 1):
        is_before_the_noun = before.is_a("the") and request.part(pieces[at + 1 : at + 2]).has("timer")
        if not (word.roles or word.words.isdecimal()) and (is_before_the_noun or before.is_a("called")):
            return {"name": request.part([word]).written}, request.part([*pieces[: at - 1], *pieces[at + 1 :]])
    return {}, request
