"""Takes requests about reminders, in the languages of resources/languages."""

from dataclasses import replace
from itertools import pairwise

from agents.contracts.match import Match
from agents.language.moments import parse_when
from agents.reflex.languages.lexicon import TIME
from agents.reflex.languages.request import OWN_NOUNS, Request
from agents.reflex.languages.scheduling import list_or_cancel, which_ones, with_the_moment


def match(request: Request) -> Match | None:
    nouns = ("reminder", "reminders")
    if not request.has(*nouns, "remind"):
        return None
    if not request.has("remind") and (found := list_or_cancel(request, "task", nouns)):
        return found
    if request.days and not parse_when(request.moment, request.now):
        # "Next week" is no time to be reminded at, so it belongs to what the reminder is about.
        request = request.part([replace(each, roles=each.roles - {TIME}) for each in request.pieces])
    if any(
        each.is_a(TIME) and each.value.startswith("for ") and not before.roles
        for before, each in pairwise(request.pieces)
    ):
        return None  # "A table for 4" names no time.
    before, cue, after = request.without(TIME).around("remind", *nouns)
    if cue.is_a("remind"):
        if not request.part([*before.pieces, cue, *after.pieces[:1]]).has("me"):
            return None
        # Some languages put the verb last, after what it is about.
        before = before.trimmed(first=["polite", "me"])
        after = after.trimmed(first=["polite", "me"], last=["polite"])
        if before.pieces and after.pieces:
            return None
        return _new_reminder(request, before if before.pieces else after)
    if cue.is_a("reminder") and before.has("cancel") and before.is_only("cancel"):
        name = _subject(after)
        return Match("task", {"action": "cancel", "name": name, **which_ones(request)}) if name else None
    if before.has("ask", "question") and before.is_only("ask", "question", "all") and not before.has("set"):
        name = _subject(after.trimmed(first=["ask"], last=["ask"])) if after.has("about") else None
        return Match("task", {"action": "list", "name": name, **which_ones(request)}) if name else None
    if cue.is_a("reminder") and before.is_only("set") and not request.has("off"):
        after = after.trimmed(first=[] if before.has("set") else ["set"], last=["polite"])
        return _new_reminder(request, after if before.has("set") else after.trimmed(last=["set"]))
    return None


def _new_reminder(request: Request, about: Request) -> Match | None:
    text = _subject(about)
    if text is None:
        return None
    if text:
        return with_the_moment(Match("task", {"action": "create", "text": text}), request)
    return with_the_moment(Match("task", {"action": "create"}, ("text",)), request)


def _subject(words: Request) -> str | None:
    """What a reminder is about. None where the words may be a question, or a further request."""
    words = words.trimmed(first=["about", "polite"], last=["polite", "about"])
    if words.is_only():
        return ""
    if words.has(*OWN_NOUNS) or words.pieces[0].is_a("question", "not"):
        return None
    return words.written
