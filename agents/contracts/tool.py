"""What every tool is: a noun, typed arguments, and a plan that the gate can judge before anything happens."""

import asyncio
import contextlib
import functools
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.json_schema import SkipJsonSchema

from agents.contracts.calls import Call, Effect, Option, Receipt, Tier
from agents.contracts.errors import RefusedError
from agents.contracts.messages import ToolSpec

MAX_RESULT = 4000
"""Characters that go back to the model at once: near 1,000 tokens."""
PAGE = MAX_RESULT - 100
"""The size of a page for a tool that pages its own results. It leaves room to say how to read on."""

FOR_GOOD = "for good"
"""The `undo` of a result that can't be undone. "Undo that" then says so, and reverses nothing earlier."""

T = TypeVar("T")


class Arguments(BaseModel):
    """The base of every tool's arguments. Unknown arguments are refused."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Numbered(Arguments):
    """Arguments that can pick an item by its number, as the window's pages do."""

    id: SkipJsonSchema[int | None] = Field(default=None, ge=0, lt=1 << 62)
    """Which one is meant. Only a page of the window knows these, so a model's is ignored."""

    def number(self, caller: "Caller") -> int | None:
        return self.id if caller.own_words else None


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Result:
    """What a call returns, where it has more to give than plain text."""

    text: str
    failed: bool = False
    undo: Any = None
    """JSON that the tool's `undo` can reverse the call from."""
    source: str = ""
    """Where the text came from, if a stranger may have written it."""
    file: str = ""
    """A file to hand to the user."""
    account: str = ""
    """What happened, for the user, where the text isn't fit to be said."""
    last: bool = False
    """The turn ends here, with the account."""
    found: bool | None = None
    """For a search: whether there was any such thing."""
    is_public: bool = False
    """Whether anyone can read the text on the web, so that its words may be sent out again."""
    options: tuple[Option, ...] = ()
    """The things that it has made or told of, in the order in which they were told."""
    asks_for: str = ""
    """The text is a question, and the user's answer is the value of this argument in the same call."""


@dataclass(frozen=True)
class Found:
    """Something of the user's that a request names or points back to."""

    kind: str
    """Such as event, person or file."""
    label: str
    value: str = ""
    """What a call must say for it, where the label won't do."""
    source: str = ""
    """Where the label came from, if a stranger may have written it."""
    at: datetime | None = None
    """When it next takes place."""
    is_recent: bool = False
    """The request doesn't name it, but the turn before this one was about it."""


@dataclass(frozen=True)
class Action:
    """What a call would do. Two plans are equal when the user would be shown the same thing."""

    tier: Tier
    summary: str
    run: Callable[[], Awaitable[str | Result]] = field(compare=False)
    reason: str = ""
    """Why this needs the user's yes."""
    detail: str = ""
    is_diff: bool = False
    scope: str = ""
    """What a yes for the session covers. Without one, the call asks every time."""
    basis: int = field(default=0, compare=False)
    """A grant lapses when this changes."""
    target: str = ""
    """What it acts on, resolved. A plan's approval holds only while this stays the same."""
    reaches: bool = False
    """Whether it sends data out, or acts after the turn. Such a call asks while a stranger's text is about."""
    sends: str = ""
    """The words that it gives to an outside server, such as a search's."""
    writes: tuple[Path, ...] = ()
    """The files and folders that it makes, changes or removes."""
    writes_anywhere: bool = False
    """Whether it may write files that it can't list beforehand, as a command may."""
    carries: str = ""
    """The source of any stranger's text that it writes into those files."""
    secret: bool = False
    """Whether its result must stay out of the audit trail."""
    beyond: "Action | None" = field(default=None, compare=False)
    """The riskiest action that the call may turn out to need."""


class BlockedError(Exception):
    """An attempt changed nothing, and found that the call needs `action`."""

    def __init__(self, action: Action) -> None:
        self.action = action


class Caller(Protocol):
    """The gate, as a tool sees it during one call."""

    @property
    def turn(self) -> object: ...

    @property
    def number(self) -> int:
        """The turn's number. For a specialist's job it is the job's id, negated."""

    @property
    def request(self) -> str: ...

    @property
    def own_words(self) -> bool:
        """Whether the user gave the arguments, and no model."""

    @property
    def unattended(self) -> bool: ...

    @property
    def sources(self) -> tuple[str, ...]:
        """Where the strangers' text that it has read came from."""

    async def judge(self, call: Call) -> Action: ...

    async def run(self, call: Call, approved: Action) -> Receipt: ...


class Tool(ABC, Generic[A]):
    """The base of all tools. A tool turns a call's arguments into an `Action`, which only the gate runs."""

    name: ClassVar[str]
    description: ClassVar[str]
    cues: ClassVar[str]
    time_limit: float = 10
    interruptible: ClassVar[bool] = False
    """Whether a stop cancels the call. If not, the stop waits, so that any change is known and can be undone."""
    arguments: type[A]
    reads: ClassVar[tuple[str, ...]] = ()
    """The actions that only look."""
    runs: ClassVar[tuple[str, ...]] = ()
    """The actions that may do anything. Those in neither list change or send something, and say what."""
    deletes: ClassVar[tuple[str, ...]] = ()
    """The actions that take something away or write over it."""
    keeps: ClassVar[tuple[str, ...]] = ()
    """The arguments whose words it stores. A secret of the user's among them goes to the keyring instead."""
    overtakes: ClassVar[bool] = False
    """Whether a reflex may call it while the model is still busy with an earlier request."""
    translated: ClassVar[bool | tuple[str, ...]] = False
    """Whether it answers in the user's language, or the actions that do. All their sentences go through `tr`."""
    works_while_locked: ClassVar[bool] = False
    """Whether anyone in the room may use it while the screen is locked."""
    has_steps: ClassVar[bool] = False
    """Whether it makes other calls, and tells in its own account what came of them."""
    is_always_shown: ClassVar[bool] = False
    """Whether it is in every prompt of a model that makes native calls."""
    is_rarely_used: ClassVar[bool] = False
    """Such a tool is the first to be left out of a prompt that is full."""

    def effect(self, action: str) -> Effect:
        if action in self.reads:
            return Effect.READS
        if action in self.runs:
            return Effect.RUNS
        return Effect.CHANGES

    def is_translated(self, action: str) -> bool:
        return self.translated if isinstance(self.translated, bool) else action in self.translated

    async def look_for(self, request: str) -> Sequence[Found]:
        """The things of its kind that `request` names, for a small model to choose among."""
        return ()

    async def knows(self, args: A) -> bool:
        """Whether the user has the thing that a call names. "Cancel the dentist" is a reflex only if so."""
        return False

    @abstractmethod
    async def plan(self, args: A, caller: Caller) -> Action:
        """Work out what the call would do, changing nothing."""

    async def undo(self, data: Any) -> None:
        """Reverse a call from its result's `undo`. Raises ToolError rather than overwrite a later change."""
        raise RefusedError("That can't be undone.")

    def parse(self, args: Mapping[str, Any]) -> A:
        try:
            # Small models fill in what they don't need with null.
            return self.arguments.model_validate({key: value for key, value in args.items() if value is not None})
        except ValidationError as error:
            faults = "; ".join(
                f"{'.'.join(map(str, fault['loc']))[:40]}: {fault['msg']}" for fault in error.errors()[:4]
            )
            known = ", ".join(self.arguments.model_fields)
            raise RefusedError(f"Wrong arguments for {self.name} ({faults}). Its arguments are: {known}.") from None

    def spec(self) -> ToolSpec:
        full = _schema_of(self.arguments)
        schema = _plain(full, full.get("$defs", {}))
        schema.pop("description", None)
        return ToolSpec(self.name, self.description, schema, cues=self.cues, is_always_shown=self.is_always_shown)


async def finished(work: Awaitable[T]) -> T:
    """Awaits `work` to its end, even if the caller is cancelled meanwhile.

    It is meant for the last step of an interruptible call: once a change has begun, its result must reach the gate.
    """
    task = asyncio.ensure_future(work)
    with contextlib.suppress(asyncio.CancelledError):
        return await asyncio.shield(task)
    return await task


def needed(value: T | None, message: str) -> T:
    """Returns an argument that only some actions need, or refuses the call with `message` if it is missing."""
    if value is None:
        raise RefusedError(message)
    return value


@functools.cache
def _schema_of(arguments: type[Arguments]) -> dict[str, Any]:
    return arguments.model_json_schema()


def _plain(entry: dict[str, Any], named: dict[str, Any]) -> dict[str, Any]:
    """A schema with only the keywords that Ollama passes on to the model."""
    entry = {**entry.get("anyOf", [{}])[0], **entry}
    entry = {**named.get(entry.get("$ref", "").rpartition("/")[2], {}), **entry}
    if "const" in entry:
        entry["enum"] = [entry["const"]]
    plain: dict[str, Any] = {key: entry[key] for key in ("type", "enum", "description") if key in entry}
    if "items" in entry:
        plain["items"] = _plain(entry["items"], named)
    if "properties" in entry:
        plain["properties"] = {name: _plain(each, named) for name, each in entry["properties"].items()}
        plain["required"] = entry.get("required", [])
    return plain
