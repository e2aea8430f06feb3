"""Turns what the model chose into calls. Code adds what the rest of the user's words say."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from agents.contracts.calls import Call
from agents.contracts.errors import ModelError
from agents.language.spans import Span, Words
from agents.seat.guided import selecting
from agents.seat.guided.forms import Slot
from agents.seat.guided.offer import Option
from agents.seat.guided.reader import GARBLED
from agents.seat.guided.scene import Choice, Choices, Scene
from agents.seat.guided.slots.kinds import choices_for
from agents.seat.guided.slots.values import FIRST_FREE

_SELECTING = {"event": selecting.event, "message": selecting.message}


def calls_of(option: Option, reply: Mapping[str, Any], scene: Scene) -> tuple[Call, ...]:
    chosen: dict[Slot, Choice] = {}
    args = dict(option.form.call)
    for slot, choices in option.slots.items():
        given = reply.get(slot.name)
        if choices and slot not in option.open_slots:
            (chosen[slot],) = choices.values()
        elif choices and given in list(choices):
            chosen[slot] = choices[str(given)]
        elif given in (None, "") and (slot.optional or slot.implied):
            continue
        elif choices or given is None:  # Only a server that ignores the schema lets this through.
            raise ModelError(GARBLED)
        elif slot.kind == "raw":
            args[slot.argument] = given
        else:
            known = scene.things("file" if slot.kind == "path" else slot.kind)
            chosen[slot] = known.get(str(given)) or Choice(str(given))
    variants = [chosen, *(chosen | {slot: each} for slot, choice in chosen.items() for each in choice.more)]
    return tuple(_call(option, dict(args), each, scene) for each in variants)


def _call(option: Option, args: dict[str, Any], chosen: Mapping[Slot, Choice], scene: Scene) -> Call:
    form = option.form
    values = {slot: choice for slot, choice in chosen.items() if slot.kind not in _SELECTING}
    taken = [span for choice in values.values() for span in choice.said]
    rest = scene.part.without(taken)
    for slot, choice in values.items():
        value = slot.template.format(choice.value)
        if choice.value == FIRST_FREE:
            days = rest.days() or [each for each in scene.whole.days() if not re.search("last|past", each.text)]
            args |= {"first_free": True, slot.argument: days[-1].text if days else ""}
            rest = rest.without(days[-1:])
        else:
            args[slot.argument] = [value] if slot.listed else value
    for slot in form.slots:
        if not slot.implied or slot in chosen:
            continue
        if implied := _implied(slot, scene, taken):
            args.setdefault(slot.argument, slot.template.format(implied.value))
            rest = rest.without(implied.said)
    for slot, choice in chosen.items():
        if select := _SELECTING.get(slot.kind):
            args = select(_still_there(choice, option.slots[slot], rest), scene, rest, reads=form.reads) | args
    flags = {name: True for name, pattern in form.flags.items() if rest.matches(f"(?i){pattern}")}
    ending = Path(str(args.get("path"))).suffix.lower()
    return Call(form.tool_for.get(ending, form.tool), args | flags)


def _implied(slot: Slot, scene: Scene, taken: list[Span]) -> Choice | None:
    # A guest may be named in the title too, and a repetition in the time.
    shared = slot.kind in ("guests", "repeat")
    for choice in (choices_for(scene, slot) or {}).values():
        free = shared or not any(span.overlaps(taken) for span in choice.said)
        # Another part of the request has its own days and lengths, unless this one points back at them.
        own = not choice.said or any(map(scene.part.has, choice.said)) or slot.kind in ("guests", "sender")
        if free and (own or (slot.kind == "length" and scene.part.matches(r"\b(?:it|that)\b"))):
            return choice
    return Choice(slot.otherwise) if slot.otherwise else None


def _still_there(choice: Choice, others: Choices | None, rest: Words) -> Choice:
    """Returns the first choice whose words no other slot has taken, trying `choice` first.

    An event's new name may be that of another event, and then doesn't say which one is meant.
    """
    left = [each for each in (choice, *(others or {}).values()) if any(map(rest.has, each.said)) or not each.said]
    return left[0] if left else Choice("")
