"""Slots for the things that the user has: events, messages, list entries, timers, alarms, reminders and notes."""

import re
from dataclasses import replace

from agents.language import spans, words
from agents.language.parts import VERBS
from agents.language.spans import Span, Words
from agents.seat.guided.forms import Slot
from agents.seat.guided.scene import Choice, Choices, Scene, labelled
from agents.seat.guided.slots import wording

EVENT_NOUN = r"meetings?|appointments?|events?"
MESSAGE_NOUN = r"e-?mails?|mails?|messages?"
ORDER = {
    "first": "first|earliest|oldest",
    "second": "second",
    "next": "next|upcoming",
    "last": "last|latest|newest|most recent|final",
    "all": "all|every|everything|both",
}
"""The words for each value of a tool's `which`."""
_DETERMINER = r"the|my|our|that|this|those|these|an?|any|all|every|his|her|their"
_MORE_ABOUT_IT = re.compile(r" (?:about|called|named|with|from) (?:(?:the|my) )?[\w-]+")
_PARTICLES = ("back", "off", "up", "forward", "later", "earlier", "everything", "calendar", "diary", "one")
_PROPERTIES = ("location", "place", "venue", "room", "title", "name", "time", "length", "invite", "invitation")
_LIST_NAME = re.compile(
    r"(?i)\b(?:(?<=the )|(?<=my )|(?<=our )|(?<=\ba )|(?<=\ban )|(?<=new ))"
    r"(?!same|whole|new\b)(?:to do|[\w-]+)(?= list\b)"
    r"|(?:(?<=list called )|(?<=list named ))[\w -]+?(?=[,.:]| with| and|$)"
)
_NO_NAME = re.compile(
    r"(?i)morning|evening|week(?:day|end)|\w+day|daily|usual|next|first|last|running|current|early"
)


def named(scene: Scene, slot: Slot) -> Choices | None:
    """The choices for a thing that the user names, such as a timer.

    A name that nothing has must reach the tool, or "the egg timer" would mean the only timer there is.
    """
    mentions = scene.mentions(slot.kind, strictly=slot.strict)
    # Where a look needs no name, one word in passing mustn't narrow it.
    if not slot.strict and slot.optional and scene.part.days() and not any(each.on_its_day for each in mentions):
        return {}
    known = scene.things(slot.kind, strictly=slot.strict)
    if any(each.said or scene.is_plain(each) for each in mentions):
        return scene.together(known)
    before_noun = scene.part.matches(rf"(?i)\b(?:(?<=the )|(?<=my ))[a-z]+(?= {slot.kind}\b)")
    unknown = [each for each in before_noun if not _NO_NAME.fullmatch(each.text)]
    if unknown or slot.optional:
        return labelled(unknown) or known
    if scene.part.matches(rf"(?i)\b(?:that|this|the|my) {slot.kind}\b(?! (?:about|for|to \D))"):
        return known or {slot.kind: Choice("")}
    # What the last turn was about may be meant in other words, or may not be meant at all.
    if known:
        return known | _whatever_is_named(scene, slot, or_the_last=False)
    return wording.phrases(scene, slot)


def list_name(scene: Scene, slot: Slot) -> Choices:
    """The choices for a list's name. A list that the user has may have several words in its name."""
    known = [each.label for each in scene.found if each.kind == "list"]
    written = [span for name in known for span in scene.part.matches(rf"(?i)\b{re.escape(name)}\b(?= list\b)")]
    said = spans.longest([*written, *scene.part.matches(_LIST_NAME)])
    if slot.after:
        said += [span for name in known for span in scene.part.matches(rf"(?i)\b{re.escape(name)}\b")]
        return labelled(each for each in said if scene.part.follows(each, f"(?:{slot.after})(?: the| my| our)?"))
    return labelled(said) or {name: Choice(name) for name in known}


def event(scene: Scene, slot: Slot) -> Choices:
    """A known event, or the words that say which one is meant. `selecting` takes those apart."""
    known = scene.things("event", strictly=slot.strict)
    taken = [span for each in known.values() for span in each.said]
    phrases = [each for each in _noun_phrases(scene.part, EVENT_NOUN) if not each.overlaps(taken)]
    if any(each.thing.is_recent and not scene.is_plain(each) for each in scene.mentions("event")):
        return known | (labelled(phrases) or _whatever_is_named(scene, slot, or_the_last=False))
    return scene.together(known | labelled(phrases)) or _whatever_is_named(scene, slot)


def message(scene: Scene, slot: Slot) -> Choices:
    if phrases := _noun_phrases(scene.part, MESSAGE_NOUN):
        return labelled(phrases[:1])
    if not slot.strict or scene.persons(scene.part) or scene.part.matches(r"(?i)\b(?:it|that|this|them|one)\b"):
        return {slot.kind: Choice("")}
    return _whatever_is_named(scene, slot)


def other_event(scene: Scene, slot: Slot) -> Choices:
    """The event by which another one is placed, as in "after the dentist"."""
    leads = scene.part.matches(rf"(?i)\b(?:{slot.after})\b")
    known: Choices = {}
    for label, each in scene.things("event").items():
        said = tuple(span for span in each.said if leads and span.start > leads[0].start)
        if said:
            known[label] = replace(each, said=said)
    if not known and scene.part.matches(rf"(?i)\b(?:{slot.after}) (?:it|that|this)(?! \w)"):
        return scene.things("event") or {slot.kind: Choice("it")}
    return known or labelled(each for each in scene.part.phrases(5) if scene.part.follows(each, slot.after))


def which(scene: Scene, slot: Slot) -> Choices:
    found = place_in_order(scene.part.without(scene.part.days()), "thing")
    return {found: Choice(found)} if found else {}


def place_in_order(text: Words, name: str) -> str:
    """Returns the key of `ORDER` that the text gives, such as "last".

    The word must stand before a noun for events or messages, or before a word of `name`.
    """
    nouns = "|".join([EVENT_NOUN, MESSAGE_NOUN, "one", *map(re.escape, words.keywords(name))])
    for value, said in ORDER.items():
        if text.matches(rf"(?i)\b(?:{said})(?: [\w'’-]+){{0,4}}? (?:{nouns})\b"):
            return value
    return "all" if text.matches(r"(?i)\beverything\b") else ""


def _whatever_is_named(scene: Scene, slot: Slot, *, or_the_last: bool = True) -> Choices:
    """The phrases that may name a thing which wasn't found, as in "the yoga class".

    With no such words, the tool takes the one that was last spoken of.
    """
    text = scene.part.without(scene.times)
    phrases = [
        each
        for each in text.phrases(3)
        if text.follows(each, r"the|my|our|\w+['’]s") or text.text[: each.start].endswith("| ")
    ]
    phrases += [each for each in text.phrases(2) if text.follows(each, "|".join(VERBS))]
    own = [each for each in phrases if len(words.keywords(each.text)) == len(words.words(each.text))]
    own = [each for each in own if each.text not in (*_PARTICLES, *_PROPERTIES) and "," not in each.text]
    return labelled(own) or ({slot.kind: Choice("")} if or_the_last else {})


def _noun_phrases(text: Words, nouns: str) -> list[Span]:
    """The phrases around any of `nouns`, such as "next team meeting about the roof"."""
    found = []
    for noun in text.matches(rf"(?i)(?<=[\w'’] )(?:{nouns})\b"):
        if not text.follows(noun, "to|you|please|and|by"):  # There it is a verb, as in "please email Ada".
            more = _MORE_ABOUT_IT.match(text.unquoted, noun.end)
            start = _start_of_phrase(text.unquoted, noun.start)
            end = more.end() if more else noun.end
            found.append(Span(text.text[start:end], start, end))
    return found


def _start_of_phrase(text: str, start: int) -> int:
    for word in reversed(list(re.finditer(r"[^\s|]+", text[:start]))[-7:]):
        # "Sync" and "check" are verbs, but not after "the".
        is_verb = word[0].casefold() in VERBS and not re.search(
            rf"(?i)\b(?:{_DETERMINER}) (?:\w+ )?$", text[: word.start()]
        )
        ends_it = re.fullmatch(rf"(?i){_DETERMINER}|to|you|please|of|by|in|on|\w+['’]s|.*[,.?]", word[0])
        if is_verb or ends_it or not text[: word.start()].strip("| "):
            break
        start = word.start()
    return start
