"""The `stopwatch` tool and its arguments."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any, Literal

from agents.contracts.calls import Option, Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool
from agents.language.wording import duration_text
from agents.platform.choices import Choices

_STATE = "state"


class StopwatchArguments(Arguments):
    """The arguments of a call to the `stopwatch` tool."""

    action: Literal["start", "stop", "resume", "lap", "read", "reset"]


@dataclass(frozen=True)
class _Watch:
    banked: float = 0
    """The seconds from before it was last started."""
    running_since: float | None = None
    laps: int = 0
    last_lap: float = 0

    def at(self, now: float) -> float:
        return self.banked + (max(0, now - self.running_since) if self.running_since else 0)


class StopwatchTool(Tool[StopwatchArguments]):
    """Starts, stops and reads the one stopwatch."""

    name = "stopwatch"
    description = "A stopwatch that counts up."
    cues = r"stop ?watch|\blap\b"
    arguments = StopwatchArguments
    reads = ("read",)
    deletes = ("reset",)
    works_while_locked = True
    overtakes = True
    is_rarely_used = True

    def __init__(self, choices: Choices, now: Callable[[], datetime]) -> None:
        self._choices = choices
        self._now = now

    async def plan(self, args: StopwatchArguments, caller: Caller) -> Action:
        summary = "Take a lap time" if args.action == "lap" else f"{args.action.title()} the stopwatch"
        return Action(
            Tier.READ if args.action == "read" else Tier.REVERSIBLE, summary, partial(self._run, args.action)
        )

    async def undo(self, data: Any) -> None:
        await self._choices.set(_STATE, data["was"])

    async def _run(self, action: str) -> Result:
        was = await self._choices.get(_STATE)
        watch = _Watch(**json.loads(was or "{}"))
        changed, text = _after(action, watch, self._now().timestamp())
        if changed != watch:
            await self._choices.set(_STATE, json.dumps(asdict(changed)))
        return Result(text, undo={"was": was} if changed != watch else None, options=(Option("stopwatch"),))


def _after(action: str, watch: _Watch, now: float) -> tuple[_Watch, str]:
    seconds = watch.at(now)
    shown = duration_text(seconds)
    if action == "reset":
        return _Watch(), f"Reset the stopwatch from {shown}."
    if action in ("start", "resume") and watch.running_since:
        return watch, f"The stopwatch is running already, at {shown}."
    if action == "start":
        return _Watch(running_since=now), "Started the stopwatch."
    if watch == _Watch():
        raise ToolError("The stopwatch hasn't been started.")
    if action == "resume":
        return replace(watch, running_since=now), f"The stopwatch goes on from {shown}."
    if not watch.running_since:
        return watch, f"The stopwatch is stopped at {shown}."
    if action == "stop":
        return replace(watch, banked=seconds, running_since=None), f"Stopped the stopwatch at {shown}."
    if action == "lap":
        lap = f"Lap {watch.laps + 1} took {duration_text(seconds - watch.last_lap)}. That is {shown} in all."
        return replace(watch, laps=watch.laps + 1, last_lap=seconds), lap
    return watch, f"The stopwatch is at {shown}."
