"""The `timer` tool, which starts, lists, changes and cancels countdown timers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Option, Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Action, Caller, Found, Numbered, Result, Tool, needed
from agents.features.timers.timers import Timer, Timers
from agents.language.durations import parse_duration
from agents.language.naming import called, mentioned
from agents.language.translation import tr, tr_count
from agents.language.wording import duration_text, listed, sentence

MAX_SECONDS = 30 * 86400
MAX_TIMERS = 100


class TimerArguments(Numbered):
    """The arguments of the `timer` tool."""

    action: Literal["start", "list", "cancel", "cancel_all", "pause", "resume", "extend", "shorten", "change"]
    seconds: int | None = Field(default=None, description="length in seconds")
    duration: str | None = Field(default=None, description="or the length in the user's words")
    name: str = Field(default="", max_length=80, description="the timer's name, if it has one")


class TimerTool(Tool[TimerArguments]):
    """Starts timers, and finds the one that the user means by its name or its length."""

    name = "timer"
    description = "Countdown timers."
    cues = r"timer|count ?down|minute|second|hour"
    arguments = TimerArguments
    translated = True
    keeps = ("name",)
    works_while_locked = True
    deletes = ("cancel", "cancel_all")
    reads = ("list",)
    overtakes = True

    def __init__(self, timers: Timers) -> None:
        self._timers = timers

    async def look_for(self, request: str) -> Sequence[Found]:
        return [
            Found("timer", each.name) for each in mentioned(request, await self._timers.all(), lambda t: t.name)
        ]

    async def knows(self, args: TimerArguments) -> bool:
        return bool(called(args.name, await self._timers.all(), lambda each: each.name, alike=85))

    async def plan(self, args: TimerArguments, caller: Caller) -> Action:
        name = " ".join(args.name.split()).removesuffix("timer").strip()
        which = args.number(caller) or name
        match args.action:
            case "list":
                return Action(Tier.READ, tr("Check the timers"), partial(self._list, which))
            case "start":
                seconds = _length(args)
                summary = tr("Set a timer for {length}", length=duration_text(seconds))
                run = partial(self._start, name, seconds)
            case "cancel_all":
                summary = tr("Cancel all timers")
                run = partial(self._cancel_all)
            case "cancel":
                summary = tr("Cancel a timer")
                run = partial(self._cancel, which)
            case "pause" | "resume":
                summary = tr("Pause a timer") if args.action == "pause" else tr("Resume a timer")
                run = partial(self._hold, which, pause=args.action == "pause")
            case "extend":
                seconds = _length(args)
                summary = tr("Extend a timer by {length}", length=duration_text(seconds))
                run = partial(self._move, which, seconds)
            case "shorten":
                seconds = _length(args)
                summary = tr("Shorten a timer by {length}", length=duration_text(seconds))
                run = partial(self._move, which, -seconds)
            case "change":
                seconds = _length(args)
                summary = tr("Change a timer to {length}", length=duration_text(seconds))
                run = partial(self._change, which, seconds)
        return Action(Tier.REVERSIBLE, summary, self._timers.rows.tracked(run), reaches=True)

    async def undo(self, data: Any) -> None:
        await self._timers.rows.restore(data)

    async def _start(self, name: str, seconds: int) -> str:
        if len(await self._timers.all()) >= MAX_TIMERS:
            raise ToolError(f"There are {MAX_TIMERS} timers already. Cancel some first.")
        await self._timers.start(name, seconds)
        timer = tr("{name} timer", name=name) if name else tr("timer")
        return sentence(tr("{timer} set for {length}", timer=timer, length=duration_text(seconds)))

    async def _list(self, name: str | int) -> Result:
        if isinstance(name, int):
            timers = [await self._one(name)]
        else:
            timers = await self._named(name) if name else await self._timers.all()
        return Result(" ".join(map(self._status, timers)) or tr("You have no timers."), options=_options(timers))

    async def _cancel(self, name: str | int) -> str:
        timer = await self._one(name)
        await self._timers.remove(timer)
        return tr("Cancelled the {timer}.", timer=timer.label)

    async def _cancel_all(self) -> str:
        timers = await self._named("")
        for timer in timers:
            await self._timers.remove(timer)
        return tr_count("Cancelled {count} timer.", "Cancelled {count} timers.", len(timers))

    async def _hold(self, name: str | int, pause: bool) -> str:
        timer = await self._one(name)
        now = self._timers.now().timestamp()
        timer = replace(timer, deadline=now + timer.left(now), paused_at=now if pause else None)
        await self._timers.update(timer)
        return self._status(timer)

    async def _move(self, name: str | int, seconds: int) -> str:
        timer = await self._one(name)
        moved = replace(timer, deadline=timer.deadline + seconds)
        if moved.left(self._timers.now().timestamp()) <= 0:
            raise ToolError(f"{tr('That is more than is left.')} {self._status(timer)}")
        await self._timers.update(moved)
        return self._status(moved)

    async def _change(self, name: str | int, seconds: int) -> str:
        """Gives a timer a new length, from which it counts down afresh."""
        timer = await self._one(name)
        changed = replace(
            timer, seconds=seconds, deadline=(timer.paused_at or self._timers.now().timestamp()) + seconds
        )
        await self._timers.update(changed)
        return tr("Changed the {timer} to {length}.", timer=timer.label, length=duration_text(seconds))

    def _status(self, timer: Timer) -> str:
        now = self._timers.now().timestamp()
        if timer.left(now) <= 0:
            return timer.announcement(now)
        left = duration_text(max(1, timer.left(now)))
        if timer.paused_at:
            return tr("The {timer} is paused with {length} left.", timer=timer.label, length=left)
        return tr("The {timer} has {length} left.", timer=timer.label, length=left)

    async def _named(self, name: str) -> list[Timer]:
        timers = await self._timers.all()
        if not timers:
            raise ToolError(tr("You have no timers."))
        length = parse_duration(name)
        found = [timer for timer in timers if timer.seconds == length] or called(
            name, timers, lambda each: each.name
        )
        if not found:
            others = listed(_labels(timers))
            raise ToolError(tr("There is no {name} timer. You have {timers}.", name=name, timers=others))
        return found

    async def _one(self, name: str | int) -> Timer:
        if isinstance(name, int):
            for timer in await self._timers.all():
                if timer.id == name:
                    return timer
            raise ToolError(tr("That timer has ended."))
        found = await self._named(name)
        if len({timer.label for timer in found}) > 1:
            raise ToolError(
                tr("Which timer: {choices}?", choices=listed(_labels(found), "or")), options=_options(found)
            )
        return max(found, key=lambda timer: timer.id)


def _labels(timers: Sequence[Timer]) -> list[str]:
    return [tr("the {timer}", timer=each.label) for each in timers]


def _options(timers: Sequence[Timer]) -> tuple[Option, ...]:
    return tuple(Option(each.label, {"id": each.id}) for each in timers)


def _length(args: TimerArguments) -> int:
    seconds = (parse_duration(args.duration) if args.duration else None) or args.seconds
    seconds = needed(seconds, 'Give the length as seconds, or as a duration such as "1 hour 30 minutes".')
    if not 1 <= seconds <= MAX_SECONDS:
        raise RefusedError(tr("A timer can run from 1 second to 30 days."))
    return seconds
