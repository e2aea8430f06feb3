"""Slots for people: those whom something is for, and the one whom it is from."""

import re

from agents.language.spans import Span, Words
from agents.seat.guided.forms import Slot
from agents.seat.guided.scene import Choice, Choices, Scene, labelled
from agents.seat.guided.slots.things import MESSAGE_NOUN

_JOINS = re.compile(r",? (?:and )?")


def people(scene: Scene, slot: Slot) -> Choices:
    """The people whom something is for.

    Those who are named together are one choice. Those who are only spoken of in a message aren't offered.
    """
    text = scene.part
    named = [each for each in scene.persons(text) if slot.kind != "name_only" or "@" not in each.text]
    if slot.optional:
        return _grouped(scene, _following(text, named, slot.after))
    dictated = min(
        (each.start for each in text.matches(r"(?i)\b(?:saying|that|say|about)\b")), default=len(text.text)
    )
    named = [each for each in named if each.start < dictated or text.follows(each, "to")] or named
    others = [each for each in named or scene.persons(scene.whole) if not _is_sender(scene.whole, each)]
    led = _following(scene.whole, others, slot.after) if slot.after else []
    choices = _grouped(scene, led or others) or labelled(_unknown_names(scene)) or _grouped(scene, named[:1])
    recent = " ".join(each.label for each in scene.found if each.kind == "person" and each.is_recent)
    return choices or ({recent: Choice(recent)} if recent else {})


def guests(scene: Scene, slot: Slot) -> Choices:
    """The guests of an event. In "if I haven't seen Ada, book a meeting", the meeting is with her."""
    named = scene.persons(scene.part)
    if not named and scene.part.matches(r"(?i)\bmeeting\b|\bwith (?:them|him|her)\b"):
        return _grouped(scene, scene.persons(scene.whole))
    return _grouped(scene, _following(scene.part, named, "with|invite|inviting"), strangers_too=False)


def sender(scene: Scene, slot: Slot) -> Choices:
    return labelled((scene.persons(scene.part) or scene.persons(scene.whole))[:1])


def _following(text: Words, named: list[Span], lead: str) -> list[Span]:
    """Those that follow `lead`, and those that are joined to them."""
    found: list[Span] = []
    for each in named:
        if text.follows(each, lead) or (found and _JOINS.fullmatch(text.text[found[-1].end : each.start])):
            found.append(each)
    return found


def _is_sender(text: Words, person: Span) -> bool:
    owns = re.match(rf"['’]s (?:\w+ ){{0,2}}(?:{MESSAGE_NOUN})\b", text.text[person.end :])
    return bool(owns) or text.follows(person, "from")


def _unknown_names(scene: Scene) -> list[Span]:
    taken = [*scene.times, *scene.persons(scene.part)]
    return [each for each in scene.part.matches(r"(?<=[\w,] )[A-Z][a-z]+") if not each.overlaps(taken)]


def _grouped(scene: Scene, named: list[Span], *, strangers_too: bool = True) -> Choices:
    """Makes one choice of each group of people who are named together.

    A name that nobody has stays in its group, or a message would go to the others alone, without a word.
    """
    groups: list[list[Span]] = []
    for person in sorted([*named, *(_unknown_names(scene) if strangers_too else ())], key=lambda each: each.start):
        gap = scene.whole.text[groups[-1][-1].end : person.start] if groups else ""
        if _JOINS.fullmatch(gap) and (gap != " " or person in named):
            groups[-1].append(person)
        else:
            groups.append([person])
    values = {each.label: each.value for each in scene.found if each.kind == "person" and each.value}
    return {
        " and ".join(each.text for each in group): Choice(
            ", ".join(values.get(each.text.casefold(), each.text) for each in group), tuple(group)
        )
        for group in groups
        if any(each in named for each in group)
    }
