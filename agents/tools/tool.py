"""What every tool is: a noun, typed arguments, and a plan that the gate can judge before anything happens."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from agents.calls import Tier
from agents.errors import RefusedError
from agents.models.messages import ToolSpec

MAX_RESULT = 4000
"""Characters of a file or of a command's output that go back to the model at once."""

T = TypeVar("T")


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Action:
    """What a call would do. Two plans are equal when the user would be shown the same thing."""

    tier: Tier
    summary: str
    run: Callable[[], Awaitable[str]] = field(compare=False)
    reason: str = ""
    """Why this needs the user's yes."""
    detail: str = ""
    is_diff: bool = False
    scope: str = ""
    """What a yes for the session covers. Without one, the call asks every time."""


class Tool(ABC, Generic[A]):
    name: ClassVar[str]
    description: ClassVar[str]
    cues: ClassVar[str]
    time_limit: float = 10
    arguments: type[A]

    @abstractmethod
    async def plan(self, args: A) -> Action:
        """Work out what the call would do, changing nothing."""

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
        full = self.arguments.model_json_schema()
        properties = {name: _plain(entry) for name, entry in full["properties"].items()}
        schema = {"type": "object", "properties": properties, "required": full.get("required", [])}
        return ToolSpec(self.name, self.description, schema, self.cues)


def needed(value: T | None, message: str) -> T:
    """An argument that only some actions need."""
    if value is None:
        raise RefusedError(message)
    return value


def _plain(entry: dict[str, Any]) -> dict[str, Any]:
    """A property with only the keywords that Ollama passes on to the model."""
    entry = {**entry.get("anyOf", [{}])[0], **entry}
    if "const" in entry:
        entry["enum"] = [entry["const"]]
    return {key: entry[key] for key in ("type", "enum", "description") if key in entry}
