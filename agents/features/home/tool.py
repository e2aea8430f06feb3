"""The `home` tool and its arguments."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Option, Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, Caller, Result, Tool, needed
from agents.features.home.orders import Order, order_for, state_text, way_back
from agents.features.home.server import Server
from agents.features.home.things import Thing, meant
from agents.language.wording import counted, listed
from agents.platform.waiting import comes_true

_ACTS_WITHIN = 6
_MOST_NAMED = 4
_VERBS = {
    "on": "Turn on",
    "off": "Turn off",
    "up": "Turn up",
    "down": "Turn down",
    "colour": "Change the colour of",
}


class HomeArguments(Arguments):
    """The arguments of a call to the `home` tool."""

    action: Literal["status", "on", "off", "set", "up", "down", "colour", "lock", "unlock", "open", "close"]
    name: str = Field(min_length=1, max_length=200, description='a device or a scene, or such as "kitchen lights"')
    value: float | None = Field(default=None, ge=0, le=100, description="percent or degrees")
    colour: str = Field(default="", max_length=40)


class HomeTool(Tool[HomeArguments]):
    """Works the things in Home Assistant, and reads each back before it says that it is done."""

    name = "home"
    description = "Lights, plugs, heating, locks and scenes in the user's home."
    cues = r"light|lamp|plug|heat|thermostat|scene|door|blind|garage|fan\b"
    time_limit = 60
    arguments = HomeArguments
    reads = ("status",)
    overtakes = True
    is_rarely_used = True

    def __init__(self, server: Server) -> None:
        self._server = server

    async def knows(self, args: HomeArguments) -> bool:
        return bool(meant(args.name, _able(await self._server.things(), args))[0])

    async def plan(self, args: HomeArguments, caller: Caller) -> Action:
        if args.action == "set":
            needed(args.value, "Give value: the percentage or the degrees.")
        everything = await self._server.things()
        things, means_all = meant(args.name, _able(everything, args))
        if not things:
            raise ToolError(f"Your Home Assistant has nothing like “{args.name[:80]}” that I can do that with.")
        if args.action == "status":
            return Action(Tier.READ, f"Check {args.name}", partial(_status, things, args))
        if args.action == "set" and len({each.domain for each in things}) > 1:
            means_all = False
        if len(things) > 1 and not means_all:
            options = [Option(each.name, {"name": each.name}) for each in things[:6]]
            raise ToolError(f"Which one: {listed([each.label for each in options], 'or')}?", options=options)
        if args.action == "down":
            things = [each for each in things if each.state != "off"]
            if not things:
                raise ToolError("That is off already.")
        summary = f"{_VERBS.get(args.action, args.action.title())} {_names(things)}"
        target = " ".join(each.id for each in things)
        action = Action(Tier.REVERSIBLE, summary, partial(self._do, things, args), target=target, reaches=True)
        if any(each.guards_the_home(everything) for each in things):
            reason = "This works a lock, a door or an alarm."
            return replace(
                action, tier=Tier.SENSITIVE, reason=reason, detail="\n".join(each.name for each in things)
            )
        return action

    async def undo(self, data: Any) -> None:
        for call in data:
            await self._server.call(*call)

    async def _do(self, things: Sequence[Thing], args: HomeArguments) -> Result:
        orders = [
            (each, order) for each in things if (order := order_for(each, args.action, args.value, args.colour))
        ]
        outcomes = await asyncio.gather(*(self._carry_out(*each) for each in orders))
        done = [now for now, problem in outcomes if not problem]
        problems = [problem for _, problem in outcomes if problem]
        ways_back = [way_back(each) for each in things if each.id in [one.id for one in done]]
        if done and done[0].domain == "scene":
            told = f"Set the scene {_names(done)}."
        else:
            told = _told(done, f" and {args.colour}" if args.colour else "")
        is_undoable = all(ways_back) and not any(each.guards_the_home(()) for each in done)
        undo = (ways_back if is_undoable else FOR_GOOD) if done else None
        text = " ".join([told, *problems[:_MOST_NAMED]]).strip()
        return Result(text, failed=bool(problems), undo=undo, options=(Option(args.name, {"name": args.name}),))

    async def _carry_out(self, thing: Thing, order: Order) -> tuple[Thing, str]:
        """Returns the thing as it then is, and what went wrong, if anything did."""

        async def is_done() -> bool:
            return order.is_done(await self._server.again(thing))

        if thing.state == "unavailable":
            return thing, f"{thing.name} can't be reached."
        try:
            await self._server.call(thing.id, order.service, order.data)
            worked = await comes_true(is_done, _ACTS_WITHIN)
            now = await self._server.again(thing)
        except ToolError as error:
            return thing, f"I can't tell that it worked for {thing.name}. {error}"
        return now, "" if worked else f"{thing.name} is still {state_text(now)}."


def _able(things: Sequence[Thing], args: HomeArguments) -> list[Thing]:
    """The things that the action can be done with."""
    if args.action == "status":
        return [each for each in things if each.domain != "scene"]
    return [each for each in things if order_for(each, args.action, args.value, args.colour)]


def _names(things: Sequence[Thing]) -> str:
    return listed([each.name for each in things]) if len(things) <= _MOST_NAMED else counted(len(things), "device")


def _told(things: Sequence[Thing], ending: str = "") -> str:
    by_state: dict[str, list[Thing]] = {}
    for each in things:
        by_state.setdefault(state_text(each), []).append(each)
    states = list(by_state.items())[: 2 * _MOST_NAMED]
    return " ".join(f"{_names(own)} {'are' if own[1:] else 'is'} {state}{ending}." for state, own in states)


async def _status(things: Sequence[Thing], args: HomeArguments) -> Result:
    return Result(_told(things), options=(Option(args.name, {"name": args.name}),))
