"""The `persona` tool, which lists the personas and switches between them."""

import asyncio
import contextlib
from collections.abc import Callable
from functools import partial
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool
from agents.features.personas.personas import Personas
from agents.language.naming import called
from agents.language.wording import listed
from agents.platform.store import Store

_CURRENT = "persona"
_NONE = ("", "none", "default", "normal", "usual")


class PersonaArguments(Arguments):
    """The arguments of the `persona` tool."""

    action: Literal["list", "switch"]
    name: str = Field(default="", max_length=200)


class PersonaTool(Tool[PersonaArguments]):
    """Switches the persona, and holds the current one's name and text."""

    name = "persona"
    description = "Switch your persona."
    cues = r"persona\b|personas|driving force"
    arguments = PersonaArguments
    is_rarely_used = True
    reads = ("list",)

    def __init__(self, personas: Personas, store: Store, begin_new_thought: Callable[[], None]) -> None:
        self.current = ""
        self.text = ""
        """The text of the current persona."""
        self._personas = personas
        self._store = store
        self._begin_new_thought = begin_new_thought

    async def load(self) -> None:
        with contextlib.suppress(ToolError):
            await self._take_up(await self._store.recall(_CURRENT))

    async def plan(self, args: PersonaArguments, caller: Caller) -> Action:
        names = await asyncio.to_thread(self._personas.names)

        async def tell() -> str:
            current = f"I am in {self.current}" if self.current else "None is on"
            return f"The personas are {listed(names)}. {current}."

        if args.action == "list":
            return Action(Tier.READ, "List the personas", tell)
        if args.name.casefold() in _NONE:
            found = [""]
        elif args.name in names:
            found = [args.name]
        else:
            found = called(args.name, names, str)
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
        await self._store.remember(_CURRENT, name)
        self._begin_new_thought()
        reply = f"Switched to {name or 'no persona'}, with a new thought."
        return Result(reply, undo={"name": before}, account=reply, last=True)

    async def _take_up(self, name: str) -> None:
        self.text = await asyncio.to_thread(self._personas.text, name)
        self.current = name if self.text else ""
