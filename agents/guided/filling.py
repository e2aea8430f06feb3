"""Turns what the model chose into calls. Code adds what the rest of the user's words say."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from agents.calls import Call
from agents.errors import ModelError
from agents.guided.forms import Form, Slot
from agents.guided.offer import Option
from agents.guided.scene import EVENT_NOUN, FIRST_FREE, MESSAGE_NOUN, Choice, Choices, Scene
from agents.guided.spans import Span, Words
from agents.memory import words

_WHICH = {
    "first": "first|earliest|oldest",
    "second": "second",
    "next": "next|upcoming",
    "last": "last|latest|newest|most recent|final",
    "all": "all|every|everything|both",
}
_READ_FILE = "read_file"
_DOCUMENTS = (".pdf", ".docx", ".xlsx", ".png", ".jpg", ".jpeg", ".webp")
"""The model needn't know that another tool reads these."""
_FILLER = ("future", "calendar", "diary", "schedule", "inbox", "new", "recent", "one", "ones", "unread")


def calls_of(option: Option, reply: Mapping[str, Any], scene: Scene) -> tuple[Call, ...]:
    chosen: dict[Slot, Choice] = {}
    args = dict(option.form.call)
    for slot, choices in option.slots.items():
        given = reply.get(slot.name)
        if choices and len(choices) == 1 and not slot.optional:
            chosen[slot] = next(iter(choices.values()))
        elif choices and given in list(choices):
            chosen[slot] = choices[given]
        elif given in (None, "") and slot.optional:
            continue
        elif choices or given is None:  # Only a server that ignores the schema lets this through.
            raise ModelError("The model's reply was garbled. Ask again, or choose another model.")
        elif slot.kind == "raw":
            args[slot.argument] = given
        else:
            chosen[slot] = scene.things(slot.kind.replace("path", "file")).get(str(given)) or Choice(str(given))
    variants = [chosen, *(chosen | {slot: each} for slot, choice in chosen.items() for each in choice.more)]
    return tuple(_call(option, dict(args), each, scene) for each in variants)


def _call(option: Option, args: dict[str, Any], chosen: Mapping[Slot, Choice], scene: Scene) -> Call:
    form = option.form
    values = {slot: choice for slot, choice in chosen.items() if slot.kind not in ("event", "message")}
    rest = scene.part.without(span for choice in values.values() for span in choice.said)
    for slot, choice in values.items():
        if choice.value == FIRST_FREE:
            args |= _first_free(scene, rest)
        else:
            value = slot.template.format(choice.value)
            args[slot.argument] = [value] if slot.listed else value
    for slot in form.slots:
        if not slot.implied or slot in chosen:
            continue
        if implied := _implied(slot, scene, rest, values):
            args.setdefault(slot.argument, slot.template.format(implied.value))
            rest = rest.without(implied.said)
        elif slot.otherwise:
            args[slot.argument] = slot.otherwise
    for slot, choice in chosen.items():
        if slot.kind == "event":
            args = _event(_still_there(choice, option.slots[slot], rest), scene, rest, form) | args
        elif slot.kind == "message":
            args = _message(choice, scene, rest, form) | args
    flags = {name: True for name, pattern in form.flags.items() if rest.matches(f"(?i){pattern}")}
    if form.name == _READ_FILE and Path(args["path"]).suffix.lower() in _DOCUMENTS:
        return Call("document", args)
    return Call(form.tool, args | flags)


def _still_there(choice: Choice, others: Choices | None, rest: Words) -> Choice:
    """An event's new name may be that of another event, and then doesn't say which one is meant."""
    left = [each for each in (choice, *(others or {}).values()) if any(map(rest.has, each.said)) or not each.said]
    return left[0] if left else Choice("")


def _implied(slot: Slot, scene: Scene, rest: Words, values: Mapping[Slot, Choice]) -> Choice | None:
    taken = [span for choice in values.values() for span in choice.said]
    if slot.kind == "which":
        return Choice(which) if (which := _which(rest.without(rest.days()), "")) else None
    if slot.kind == "sender":
        return _sender(scene, rest) or next(
            (Choice(each.text, (each,)) for each in scene.persons(scene.whole)), None
        )
    choices = scene.choices(slot, changes=False) or {}
    free = [
        each
        for each in choices.values()
        if slot.kind in ("people", "repeat") or not any(span.overlaps(taken) for span in each.said)
    ]
    # Another part of the request has its own days and lengths.
    own = [each for each in free if each.known or not each.said or any(map(scene.part.has, each.said))]
    return next(iter(own or (free if slot.kind == "length" and scene.results else ())), None)


def _first_free(scene: Scene, rest: Words) -> dict[str, Any]:
    days = rest.days() or [each for each in scene.whole.days() if not re.search("(?i)last|past", each.text)]
    return {"first_free": True} | ({"at": days[-1].text} if days else {})


def _which(text: Words, title: str) -> str:
    nouns = "|".join([EVENT_NOUN, MESSAGE_NOUN, "one", *map(re.escape, words.keywords(title))])
    for which, said in _WHICH.items():
        if text.matches(rf"(?i)\b(?:{said})(?: [\w'’-]+){{0,4}}? (?:{nouns})\b"):
            return which
    return "all" if text.matches(r"(?i)\beverything\b") else ""


def _own_words(choice: Choice, rest: Words, taken: list[Span], noun: str) -> str:
    """What is left of a phrase once its days, people and order are taken out."""
    if not choice.said:
        rest, span = Words(choice.value, rest.now), Span("", 0, len(choice.value))
    else:
        rest, span = rest.without(taken), choice.said[0]
    left = re.sub(rf"(?i)\b(?:{noun}|{'|'.join(_WHICH.values())})\b|['’]s\b", " ", rest.text[span.start : span.end])
    return " ".join(word for word in words.keywords(left) if word not in _FILLER)


def _is_plural(text: Words, noun: str) -> bool:
    return any(each.text.casefold().endswith("s") for each in text.matches(rf"(?i)\b(?:{noun})\b"))


def _event(choice: Choice, scene: Scene, rest: Words, form: Form) -> dict[str, str]:
    if choice.known:
        rest = rest.without(span for span in choice.said if span in rest.quotations)
    days, moments = rest.days(), rest.moments()
    hours = [each for each in moments if (when := rest.when(each)) and when.at and not when.repeat]
    people = scene.persons(rest) or (
        scene.persons(scene.whole) if rest.matches(r"\bwith (?:them|him|her)\b") else []
    )
    title = choice.value if choice.known else _own_words(choice, rest, [*days, *moments, *people], EVENT_NOUN)
    if title and not choice.known:
        said = words.content(title)
        known = [
            each
            for each in scene.things("event")
            if said <= words.content(each) or (form.reads and said & words.content(each))
        ]
        title = known[0] if len(known) == 1 else title
    day = days[0].text if days else ""
    if hours and not title and (when := rest.when(hours[0])) and when.at:
        day = when.at.isoformat()
    which = _which(rest.without(days), title) or ("all" if not title and _is_plural(rest, EVENT_NOUN) else "")
    person = people[0].text if people and (not title or rest.follows(people[0], "with")) else ""
    return {
        name: value
        for name, value in (("title", title), ("person", person), ("day", day), ("which", which))
        if value
    }


def _sender(scene: Scene, rest: Words) -> Choice | None:
    people = scene.persons(rest)
    person = next((each for each in people if rest.follows(each, "from(?: the)?")), next(iter(people), None))
    return Choice(person.text, (person,)) if person and person.text != "the sender" else None


def _message(choice: Choice, scene: Scene, rest: Words, form: Form) -> dict[str, str]:
    # A message can't be from a day that is still to come, so only days that stand by it say which one is meant.
    days = [
        each
        for each in rest.days()
        if each.overlaps(choice.said) or re.match(r"(?i)from|since|in the (?:last|past)", rest.text[each.start :])
        or re.search(r"['’]s$", rest.text[each.start : each.end])
    ]  # fmt: skip
    sender = _sender(scene, rest)
    taken = [*rest.days(), *rest.moments(), *scene.persons(rest)]
    unquoted = rest.matches(r"(?i)(?<= about )[^|?\ue000]+?(?= to\b|[.,?|]|\s*$)")
    topic = next((each.text for each in (*rest.quotations, *unquoted)), "")
    stranger = (
        []
        if sender
        else [each for each in rest.matches(r"(?<=from )(?:the )?[\w'’-]+") if not each.overlaps(taken)]
    )
    query = topic or _own_words(choice, rest, taken, MESSAGE_NOUN) or " ".join(each.text for each in stranger)
    if form.reads and not query and not choice.said:
        query = next((each.label for each in scene.found if each.kind == "topic"), "")
    which = _which(rest.without(days), query) or ("all" if _is_plural(rest, MESSAGE_NOUN) else "")
    selectors = {"sender": sender and sender.value, "query": query, "day": days and days[0].text, "which": which}
    return {name: str(value) for name, value in selectors.items() if value}
