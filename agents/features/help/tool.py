"""The `more` tool and its arguments."""

from collections.abc import Awaitable, Callable
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool, needed
from agents.gate.spool import Spool
from agents.seat.toolbox import Toolbox

HOW_TO_READ_ON = 'To read on, call more with action="result", id={number}, start={start}.'
"""The hint that is added to a result that was cut."""


class MoreArguments(Arguments):
    """The arguments of a call to the `more` tool."""

    action: Literal["tools", "result", "abilities"]
    query: str = Field(default="", max_length=500, description="what the tool should do")
    id: int | None = None
    start: int = Field(default=0, ge=0)


class MoreTool(Tool[MoreArguments]):
    """Finds a tool that the prompt doesn't list, reads on in a long result, or says what Warden can do."""

    name = "more"
    description = "Find a tool that isn't listed, or read on in a result that was cut."
    cues = r"tools?\b|rest of|read on"
    arguments = MoreArguments
    is_always_shown = True
    reads = ("tools", "result", "abilities")

    def __init__(self, toolbox: Toolbox, spool: Spool, abilities: Callable[[], Awaitable[str]]) -> None:
        self._abilities = abilities
        self._toolbox = toolbox
        self._spool = spool

    async def plan(self, args: MoreArguments, caller: Caller) -> Action:
        async def read() -> Result:
            return self._spool.page(needed(args.id, "Give id: the number of the result."), args.start)

        async def find() -> str:
            await self._toolbox.sense(args.query)
            if found := self._toolbox.take_up(args.query):
                return "You can now call:\n" + "\n".join(f"{spec.name}: {spec.description}" for spec in found)
            return f"No tool does that. There are: {self._toolbox.some_names}."

        if args.action == "abilities":
            return Action(Tier.READ, "See what works here", self._abilities)
        if args.action == "result":
            return Action(Tier.READ, "Read on in a result", read)
        return Action(Tier.READ, "Look for a tool", find)
