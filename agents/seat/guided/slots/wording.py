"""Slots that take a stretch of the user's own words, so that the model never retypes them."""

import re
import shutil
from dataclasses import replace

from agents.language.chores import CHORE
from agents.language.parts import VERBS, opening
from agents.language.spans import Span, Words
from agents.seat.guided.forms import Slot
from agents.seat.guided.scene import Choice, Choices, Scene, labelled
from agents.seat.guided.slots.values import SOONEST

_BOUNDARY = re.compile(
    r"(?i)\s*(?:$|[|.,;:!?)\ue000])| (?:and|or|but|so|then|to|on|onto|in|into|at|for|from|with|as|of|off|about|by"
    r"|is|was|has|are|I|instead|now|please|too|again|rather|when|next|any|if|that|which|saying|project|note|timer"
    r"|list|window|button|field|box|persona\w*|api|service|tool|running|online|somewhere|down|up|back|before"
    r"|inside|under|within|after|right|straight|just|appointment|meeting|file|document)\b"
)
"""What can follow a phrase that is whole."""
_LOOSE_ENDS = re.compile(r"(?i)^(?:up|to|with|at|in|on|for|from|right|after|before) |\b(?:right|straight|just)$")
_THIRD_PERSON = re.compile(r"(?i)\b(?:he|she|his|him|her)\b")
_SAID_TO_THEM = re.compile(r"^s?he(?=['’](?:ll|d)\b| (?:will|would|can|could|should|must|may|might|won['’]t)\b)")
"""A "he" or "she" that means the one who gets the message, as in "tell her she can come"."""
_ALSO_SAYS = re.compile(r"(?i)\b(?:thank|congratulate) (?!you)|\bapologi[sz]e")
_A_CLAUSE = re.compile(r"\b(?:I|[Ww]e|[Ss]he|[Hh]e)\b")
_UNNAMED = re.compile(r"(?i)^\w+ (?:it|them|that)(?: \w+)?$|^(?:it|that|this|them)$")
_END_OF_DICTATION = re.compile(r"[.!?](?=\s)|.$|.(?=,? and (?:title|call|cc|copy)\b)|.(?=,? with the subject\b)")
_NO_PLACE = re.compile(r"(?i)\b(?:at|in|with)\b|calendar|diary|,|^(?:my|for|it)\b")
_COMMAND = re.compile(
    r"(?i)(?:(?<=\brun )|(?<=\bexecute ))[a-z].*?"
    r"(?=,| and | in the (?:terminal|shell)| for me|[.?]?\s*$|[.?] |\|\|\|)"
)
_HANDING_OFF = re.compile(
    r"(?i)^.{0,30}?\b(?:iris|vul[kc]an|artemis|council|sentry|atlas|specialist)\b(?: to)?[,:]? "
    r"|,? ?\bin the background\b"
)
_THE_LIST = re.compile(
    r"(?i)\b(?:an? (?:new )?)?list (?:called|named) [\w -]+?(?=[,.:]| with| and)"
    r"|\b(?:an?|the|my|our) (?:new )?(?:to do |[\w-]+ )?list\b(?! of)|\b(?:on|to) it\b"
)
_NEW_CLAUSE = (
    rf"(?:i|we|you|it|that|there|they|he|she|so|then|please|can|could|would|will|{'|'.join(sorted(VERBS))})\b"
)
_ROW_GOES_ON = re.compile(rf"(?i),? and (?!{_NEW_CLAUSE})\w|, (?!{_NEW_CLAUSE})[\w ]+,? and (?!{_NEW_CLAUSE})\w")
_ROW_BEGAN = re.compile(r"(?i)\w,? and (?:(?:an?|some|the) )?$")
_OF_SOMETHING_ELSE = re.compile(r"(?i)\b(?:add|book|get|pencil|pop|put|stick) (?:it|that)\b")
_MOST_CHOICES = 700


def phrases(scene: Scene, slot: Slot) -> Choices | None:
    return _among(scene, scene.part, slot)


def entries(scene: Scene, slot: Slot) -> Choices | None:
    """The entries for a list. Things that are named in a row come together, so that none is left out."""
    text = scene.part.without(scene.part.matches(_THE_LIST))
    if not (choices := _among(scene, text, slot)):
        return choices
    whole = {
        label: each
        for label, each in choices.items()
        if not _ROW_GOES_ON.match(text.text, each.said[0].end)
        and not _ROW_BEGAN.search(text.text[: each.said[0].start])
    }
    whole = whole or choices
    # "The vet" is no choice beside "ring the vet".
    chores = [each.said[0] for label, each in whole.items() if CHORE.match(label)]
    return {
        label: _apart(each)
        for label, each in whole.items()
        if CHORE.match(label) or not each.said[0].overlaps(chores)
    }


def _apart(row: Choice) -> Choice:
    """Splits a row of entries where it plainly has several.

    "Fish and chips" may be one thing. "Feed the cat and water the roses" and "tea and a mug" are two.
    """
    chores = re.match(r"\w+ (?:the|my|an?|some) ", row.value)
    joint = r",? and (?=\w+ (?:the|my|an?|some) )" if chores else r",? and (?=(?:an?|some) (?!half|quarter|third))"
    first, *others = re.split(joint, row.value)
    return replace(row, value=first, more=tuple(Choice(each, row.said) for each in others))


def names(scene: Scene, slot: Slot) -> Choices | None:
    """The choices for a title, which mustn't have its time attached, or be only the name of a guest."""
    text = scene.whole if scene.part.matches(_OF_SOMETHING_ELSE) else scene.part
    choices = _among(scene, text.without([*scene.times, *text.matches(SOONEST)]), slot, without=",")
    if choices and slot.composed and all(map(_UNNAMED.search, choices)):  # "Renew it" wouldn't say what.
        return None
    if choices and not slot.composed:
        choices = {label: each for label, each in choices.items() if not _A_CLAUSE.search(label)} or choices
    guests = [each.text for each in scene.persons(scene.part) if scene.part.follows(each, "with")]
    return choices and ({label: each for label, each in choices.items() if label not in guests} or choices)


def texts(scene: Scene, slot: Slot) -> Choices | None:
    """The words after the slot's leading words, or a quotation. Without either, the model composes the text."""
    return _after_its_lead(scene.part, slot, _whole_phrases(scene.part)) or _unclaimed(scene.part, slot)


def dictation(scene: Scene, slot: Slot) -> Choices | None:
    """Like `texts`, but each choice runs to the end of a sentence."""
    text = scene.part
    starts = [*text.quotations, *text.matches(r"(?i)(?!that\b|by e-?mail\b)(?<!\S)[^\s|\ue000]+")]
    led = [each for each in starts if slot.after and text.follows(each, slot.after)]
    if not led:
        return {} if slot.optional else _unclaimed(text, slot)
    if led[0] in text.quotations:
        return labelled(led[:1])
    start = led[0].start
    rest = text.text[start:].rstrip("| ")
    if text.follows(led[0], "him|her|(?:him|her) that"):
        rest = _SAID_TO_THEM.sub("you", rest)
    # What is said about the one whom it goes to must be put into other words, as must "thank her".
    if _THIRD_PERSON.search(rest) or rest.startswith("to ") or _ALSO_SAYS.search(text.text, 0, start):
        return None
    ends = [each.end() for each in _END_OF_DICTATION.finditer(rest)]
    return labelled(Span(rest[0].upper() + rest[1:end], start, start + end) for end in ends)


def places(scene: Scene, slot: Slot) -> Choices:
    text = scene.part.without([*scene.times, *scene.persons(scene.part), *scene.part.matches(SOONEST)])
    return labelled(
        each for each in _whole_phrases(text) if text.follows(each, "at|in") and not _NO_PLACE.search(each.text)
    )


def command(scene: Scene, slot: Slot) -> Choices | None:
    """The command that the user has spelt out, to be run as it is. Without one, the model writes it."""
    text = scene.part
    quoted = [each for each in text.quotations if text.follows(each, "run|execute|command")]
    bare = [each for each in text.matches(_COMMAND) if shutil.which(each.text.split()[0])]
    return labelled(quoted or bare) or None


def line(scene: Scene, slot: Slot) -> Choices | None:
    """The lines of the file that was last read."""
    lines = [each for each in scene.results[-1].splitlines() if each.strip()] if scene.results else []
    return {each.strip(): Choice(each.strip()) for each in lines[:_MOST_CHOICES]} or None


def the_part(scene: Scene, slot: Slot) -> Choices:
    return {slot.kind: Choice(scene.part.text.strip("| ")[:500])}


def the_request(scene: Scene, slot: Slot) -> Choices:
    """The whole request as a specialist's brief, without the words that hand it over."""
    return {slot.kind: Choice(_HANDING_OFF.sub("", scene.whole.text).strip(", ") or scene.whole.text)}


def _whole_phrases(text: Words) -> list[Span]:
    return [each for each in text.phrases(20) if _BOUNDARY.match(text.unquoted, each.end)]


def _after_its_lead(text: Words, slot: Slot, candidates: list[Span]) -> Choices:
    if not slot.after:
        return {}
    quoted = [each for each in text.quotations if text.follows(each, slot.after)]
    led = [each for each in candidates if text.follows(each, slot.after) and not each.text.startswith("that ")]
    return labelled(quoted[:1] or led)


def _unclaimed(text: Words, slot: Slot) -> Choices | None:
    """The quotations that no other slot has a claim to.

    A subject doesn't take one that follows "saying", and other slots don't take one that is given as a subject.
    """
    others = "saying|says?|with" if "subject" in slot.after else "about|subject|titled?|(?:title|call) it"
    return labelled(each for each in text.quotations if not text.follows(each, others)) or None


def _among(scene: Scene, text: Words, slot: Slot, without: str = "\0") -> Choices | None:
    candidates = [each for each in _whole_phrases(text) if without not in each.text]
    # The order's own verb is no part of a value, and neither is a word that only leads up to one.
    first_word = opening(scene.part.text)
    verb = scene.part.matches(rf"(?i)\b{re.escape(first_word)}\b")[:1] if first_word in VERBS else []
    clean = [each for each in candidates if not (each.overlaps(verb) or _LOOSE_ENDS.search(each.text))]
    candidates = clean or candidates
    if led := _after_its_lead(text, slot, candidates):
        return led
    if slot.optional:
        return {} if slot.after else labelled(candidates)
    if slot.composed and not text.quotations:
        return None
    choices = labelled([*text.quotations, *candidates])
    # After a result, the value may well be in that.
    return None if scene.results or len(choices) > _MOST_CHOICES else choices
