"""A form is one thing that a user can ask for: a tool's action, with exactly the arguments that it needs.

The forms are data, in resources/actions, a file for each tool. docs/developing.md describes their keys.
"""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agents.contracts.messages import ToolSpec

TALK = "talk"
"""The kind of request that no form serves because it needs only words."""
CANNOT = "cannot"
"""The kind of request that no form serves because no tool can do what it orders."""
_THINGS = {
    "path": "file",
    "destination": "file",
    "file_words": "file",
    "known_folder": "folder",
    "message": "topic",
}


@dataclass(frozen=True)
class Slot:
    """One argument of a form, and how its value is found."""

    name: str
    kind: str
    """The kind of value that can fill the slot. `agents.seat.guided.slots.kinds` has the kinds."""
    argument: str
    """The name of the tool's argument that it fills."""
    optional: bool = False
    implied: bool = False
    """Whether code fills the slot from the words that the other slots leave. The model then never sees it."""
    after: str = ""
    """A pattern for the words that lead up to the value. An optional slot is left out where they are missing."""
    composed: bool = False
    """Whether the model puts the value into words of its own where those leading words are missing."""
    template: str = "{}"
    ending: str = ""
    """A pattern for the end of a file's name."""
    listed: bool = False
    """Whether the tool takes the value as a list."""
    otherwise: str = ""
    """Its value where the request has none."""
    ask: str = ""
    """The question for the user, when the request has nothing for it."""
    strict: bool = False
    """Whether the form changes something. A thing that only shares a word with the request then isn't offered."""

    @property
    def thing(self) -> str:
        """The kind of thing, of those that the tools find, that can fill it."""
        return _THINGS.get(self.kind, self.kind)


@dataclass(frozen=True)
class Form:
    """One action of a tool, with the slots to fill and the hints that say when to offer it."""

    name: str
    tool: str
    call: Mapping[str, Any]
    """The arguments that are always the same."""
    slots: tuple[Slot, ...] = ()
    reads: bool = False
    """Whether the form is a way to answer a question, and so is offered for one."""
    tells: bool = False
    """Whether its result is fit to be said as it is."""
    needs: str = ""
    """A pattern that the request must have."""
    surely: str = ""
    """A pattern for a request that can mean nothing else."""
    source: str = ""
    """A pattern for a request whose missing value this form's result may hold."""
    cue: str = ""
    """A pattern for the plain words for its tool. It is given once, at the top of the tool's file."""
    subject: str = ""
    """The kind of thing that "it" or "her" means after a call of its tool. It is given at the top of the file."""
    goes_on_with: str = ""
    """The tool that a follow-up most likely wants, if not its own. It is given at the top of the file."""
    first: str = ""
    """The form whose result is needed to fill this one in."""
    first_if: str = ""
    """A pattern for the requests that need the `first` form. Without a pattern, all do."""
    follows: Sequence[str] = ()
    """The tools whose results it can go on from, as a link does from a page."""
    flags: Mapping[str, str] = field(default_factory=dict)
    """Arguments that are true where the request has their pattern."""
    about: str = ""
    """What the form does, where its name may not say."""
    tool_for: Mapping[str, str] = field(default_factory=dict)
    """Another tool that takes the same call, by the ending of the call's path."""

    @property
    def area(self) -> str:
        """The form's tool, or the MCP server that the tool belongs to."""
        return self.tool.partition("__")[0]


def _slot(name: str, given: str | dict[str, Any], *, strict: bool) -> Slot:
    fields = {"kind": given} if isinstance(given, str) else given
    return Slot(name, strict=strict, **{"argument": name} | fields)


class Catalogue:
    """All the written forms, by name, read from a folder with a TOML file for each tool."""

    def __init__(self, folder: Path) -> None:
        self.forms: dict[str, Form] = {}
        for file in sorted(folder.glob("*.toml")):
            tables = tomllib.loads(file.read_text(encoding="utf-8"))
            of_the_tool = {key: tables.pop(key, "") for key in ("cue", "subject", "goes_on_with")}
            for name, fields in tables.items():
                strict = not fields.get("reads")
                slots = tuple(_slot(*each, strict=strict) for each in fields.pop("slots", {}).items())
                self.forms[name] = Form(name, file.stem, slots=slots, **of_the_tool, **fields)

    def any_form_of(self, tool: str) -> Form | None:
        """Returns one of the tool's forms, from which to read what all of them have in common."""
        return next((form for form in self.forms.values() if form.tool == tool), None)

    def usable(self, specs: Mapping[str, ToolSpec]) -> dict[str, Form]:
        """The forms of these tools. A specialist may have only some actions of a tool."""
        return {
            name: form
            for name, form in self.forms.items()
            if form.tool in specs and form.call["action"] in specs[form.tool].schema["properties"]["action"]["enum"]
        }


def form_of(spec: ToolSpec, *, reads: bool) -> Form:
    """Makes a form from the schema of a tool that has none written, such as an MCP server's."""
    required = spec.schema.get("required", ())
    slots = tuple(Slot(name, "raw", name, optional=name not in required) for name in spec.schema["properties"])
    return Form(spec.name, spec.name, {}, slots, reads=reads, about=spec.description[:120])
