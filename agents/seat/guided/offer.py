"""What the model may choose from in one step: as words for its prompt, and as a schema for the server's grammar."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agents.contracts.messages import ToolSpec
from agents.language.wording import listed
from agents.seat.guided.forms import Form, Slot
from agents.seat.guided.scene import Choices, Scene
from agents.seat.guided.slots.kinds import choices_for

SAY = "say"
ASK = "ask"
DO = "do"
OTHER = "other"
CANNOT = "cannot"
NOTHING = "nothing"
_FREE_TEXT = {"type": "string", "minLength": 1}
_MOST_LISTED = 4
_BY_CODE = ("which", "request", "brief")


@dataclass(frozen=True)
class Option:
    """A form that is on offer, with the values that each of its slots can take."""

    form: Form
    slots: Mapping[Slot, Choices | None]
    """The choices for each slot, or None for a slot that the model writes itself."""
    missing: Slot | None = None
    """A slot that the form needs, and that the request has nothing for."""
    rivals: Sequence[str] = ()
    """The things that fit the missing slot equally well, if there are several. Only the user can choose."""

    @classmethod
    def of(cls, form: Form, scene: Scene, *, loose: bool = False) -> "Option":
        """Finds the choices for the form's slots.

        A `loose` option leaves every value to the model, for a long job or a language that code can't read.
        """
        if loose:
            own: dict[Slot, Choices | None] = {slot: None for slot in form.slots if slot.kind not in _BY_CODE}
            for slot in own:
                if slot.kind == "line":
                    own[slot] = choices_for(scene, slot) or None
            return cls(form, own)
        slots = {slot: choices_for(scene, slot) for slot in form.slots if not slot.implied}
        for slot, choices in slots.items():
            known = {label: each.said for label, each in (choices or {}).items() if each.known and each.said}
            if slot.strict and len(known) > 1 and len(set(known.values())) == 1:
                return cls(form, slots={}, missing=slot, rivals=list(known))
        missing = next((slot for slot, choices in slots.items() if choices == {} and not slot.optional), None)
        return cls(form, {slot: choices for slot, choices in slots.items() if choices != {}}, missing)

    @property
    def question(self) -> str:
        """The question to ask the user about the slot that is missing."""
        if self.rivals:
            return f"Which one: {listed(self.rivals, 'or')}?"
        if self.missing is None:
            return ""
        return self.missing.ask or f"Which {self.missing.name.replace('_', ' ')}?"

    @property
    def open_slots(self) -> dict[Slot, Choices | None]:
        """The slots that the model must fill. Where a required slot has only one value, code fills it in."""
        return {slot: each for slot, each in self.slots.items() if each is None or len(each) > 1 or slot.optional}

    @property
    def line(self) -> str:
        names = ", ".join(slot.name for slot in self.open_slots)
        call = f"{self.form.name}({names})" if names else self.form.name
        return f"{call} [{self.form.about}]" if self.form.about else call

    def schema(self, spec: ToolSpec) -> dict[str, Any]:
        properties: dict[str, Any] = {DO: {"const": self.form.name}}
        required = [DO]
        for slot, choices in self.open_slots.items():
            if choices:
                properties[slot.name] = {"enum": [*choices, ""] if slot.optional else [*choices]}
            else:
                properties[slot.name] = (
                    spec.schema["properties"][slot.argument] if slot.kind == "raw" else _FREE_TEXT
                )
            if choices or not (slot.optional or slot.implied):
                required.append(slot.name)
        return _object(properties, required)


@dataclass(frozen=True)
class Offer:
    """All that the model may choose in one step: the forms, and the ways to reply without a call."""

    options: Sequence[Option] = ()
    ways_out: Sequence[str] = ()
    """Those of SAY, ASK, OTHER, CANNOT and NOTHING that are open."""
    areas: Sequence[str] = ()
    """For OTHER: the tools whose forms the model can ask for."""

    def option(self, name: object) -> Option | None:
        return next((each for each in self.options if each.form.name == name), None)

    @property
    def text(self) -> str:
        known = {
            f'{slot.thing} "{label}"': None
            for option in self.options
            for slot, choices in option.slots.items()
            for label, choice in list((choices or {}).items())[:_MOST_LISTED]
            if choice.known
        }
        found = f"Found: {', '.join(list(known)[:_MOST_LISTED])}\n" if known else ""
        return f"{found}Choose: {', '.join([*(each.line for each in self.options), *self.ways_out])}"

    def schema(self, specs: Mapping[str, ToolSpec]) -> dict[str, Any]:
        ways: dict[str, dict[str, Any]] = {
            SAY: {SAY: {"type": "string", "minLength": 2}},
            ASK: {ASK: {"type": "string", "minLength": 2}},
            OTHER: {DO: {"const": OTHER}, "area": {"enum": list(self.areas)}},
            CANNOT: {DO: {"const": CANNOT}},
            NOTHING: {DO: {"const": NOTHING}},
        }
        branches = [each.schema(specs[each.form.tool]) for each in self.options]
        return {"anyOf": [*branches, *(_object(ways[each], list(ways[each])) for each in self.ways_out)]}


def _object(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
