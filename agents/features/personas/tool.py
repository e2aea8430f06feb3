import asyncio
import contextlib
from collections.abc import Callable
from functools import partial
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import ToolError
from agents.contracts.events import HistoryChanged
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool
from agents.features.memory.memory import Memory
from agents.features.personas.personas import Personas
from agents.language.naming import called
from agents.language.wording import listed

_CURRENT = "persona"
_NONE = ("", "none", "default", "normal", "usual")


class PersonaArguments(Arguments):
    action: Literal["list", "switch"]
    name: str = Field(default="", max_length=200)


class PersonaTool(Tool[PersonaArguments]):
    name = "persona"
    description = "Switch your persona."
    cues = r"persona\b|personas|driving force"
    arguments = PersonaArguments
    reads = ("list",)

    def __init__(self, personas: Personas, memory: Memory, adopt: Callable[[str], None]) -> None:
        self.current = ""
        self._personas = personas
        self._memory = memory
        self._adopt = adopt

    async def load(self) -> None:
        with contextlib.suppress(ToolError):
            await self._take_up(await self._memory.store.recall(_CURRENT))

    async def plan(self, args: PersonaArguments, caller: Caller) -> Action:
        names = await asyncio.to_thread(self._personas.names)

        async def tell() -> str:
            return (
                f"The personas are {listed(names)}. {f'I am in {self.current}' if self.current else 'None is on'}."
            )

        if args.action == "list":
            return Action(Tier.READ, "List the personas", tell)
        found = (
            [""]
            if args.name.casefold() in _NONE
            else [args.name]
            if args.name in names
            else called(args.name, names, str)
        )
        if len(found) != 1:
            raise ToolError(f"Which persona: {listed(found or names, 'or')}?")
        return Action(
            Tier.REVERSIBLE, f"Switch to {found[0] or 'no persona'}", partial(self._switch, found[0]), reaches=True
        )

    async def undo(self, data: dict[str, str]) -> None:
        await self._switch(data["name"])

    async def _switch(self, name: str) -> Result:
        before = self.current
        await self._take_up(name)
        await self._memory.store.remember(_CURRENT, name)
        self._memory.when_turn_ends(HistoryChanged(None))
        reply = f"Switched to {name or 'no persona'}, with a new thought."
        return Result(reply, undo={"name": before}, account=reply, last=True)

    async def _take_up(self, name: str) -> None:
        self._adopt(text := await asyncio.to_thread(self._personas.text, name))
        self.current = name * bool(text)
