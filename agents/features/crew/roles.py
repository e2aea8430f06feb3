"""A role is data: a prompt and a list of tools."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agents.contracts.errors import RefusedError
from agents.contracts.messages import ToolSpec
from agents.contracts.tool import Action, Caller, Tool


@dataclass(frozen=True)
class Role:
    """One kind of specialist, with its prompt and the tools that it may use."""

    key: str
    about: str
    prompt: str
    tools: Sequence[str]
    members: Mapping[str, str] = field(default_factory=dict)
    """Each member's name and prompt. They work side by side, and `prompt` then makes one verdict of their views."""
    read_only: bool = False
    patient: bool = False
    ranked: bool = False
    """Whether the role has more tools than a prompt holds, so that they are ranked as the seat's are."""

    def chosen(self, tools: Sequence[Tool[Any]]) -> list[Tool[Any]]:
        named = {tool.name: tool for tool in tools}
        return [
            _Narrowed(named[name], action) if action else named[name]
            for name, _, action in (each.partition(".") for each in self.tools)
        ]


def roles_in(text: str) -> dict[str, Role]:
    return {key: Role(key, **fields) for key, fields in tomllib.loads(text).items()}


class _Narrowed(Tool[Any]):
    """A tool that is limited to one of its actions."""

    def __init__(self, tool: Tool[Any], action: str) -> None:
        self._tool = tool
        self._action = action
        vars(self).update(
            {
                name: getattr(tool, name)
                for name in ("name", "arguments", "time_limit", "interruptible", "reads", "runs")
            }
        )

    async def plan(self, args: Any, caller: Caller) -> Action:
        if args.action != self._action:
            raise RefusedError(f"Of {self.name}, you have only the action {self._action}.")
        return await self._tool.plan(args, caller)

    def spec(self) -> ToolSpec:
        spec = self._tool.spec()
        properties = {**spec.schema["properties"], "action": {"type": "string", "enum": [self._action]}}
        return replace(spec, schema={**spec.schema, "properties": properties})
