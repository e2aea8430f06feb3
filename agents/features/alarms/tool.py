"""The `alarm` tool and its arguments."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agents.contracts.calls import Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import Action, Caller, Found, Tool, needed
from agents.language.moments import later
from agents.language.translation import tr
from agents.language.wording import duration_text, listed, time_text
from agents.services.schedule.entries import Entries, Entry
from agents.services.schedule.scheduled_tool import Scheduled, ScheduledArguments, next_run

SNOOZE_SECONDS = 600


class AlarmArguments(ScheduledArguments):
    """The arguments of a call to the `alarm` tool."""

    action: Literal["set", "list", "cancel", "cancel_all", "snooze", "pause", "resume", "change"]
    also: str = Field(default="", max_length=200, description="the time of a second alarm to set")
    to: str = Field(default="", max_length=200, description='change: the new time, or "10 minutes later"')
    name: str = Field(default="", max_length=80, description="the alarm's name, if it has one")
    seconds: int = Field(default=SNOOZE_SECONDS, ge=1, le=86400, description="how long to snooze")
    new_name: SkipJsonSchema[str | None] = Field(default=None, max_length=80)
    """For a change in the window's form."""


class AlarmTool(Tool[AlarmArguments]):
    """Sets, lists, changes, pauses, snoozes and cancels alarms."""

    name = "alarm"
    description = "Alarms that ring at a time of day."
    cues = r"alarm|wake|snooze"
    arguments = AlarmArguments
    translated = True
    keeps = ("name", "new_name")
    works_while_locked = True
    deletes = ("cancel", "cancel_all")
    reads = ("list",)
    overtakes = True

    def __init__(self, entries: Entries, is_silent: Callable[[], Awaitable[bool]]) -> None:
        self._entries = entries
        self._alarms = Scheduled(entries, "alarm")
        self._is_silent = is_silent

    async def look_for(self, request: str) -> Sequence[Found]:
        return await self._alarms.named_in(request)

    async def plan(self, args: AlarmArguments, caller: Caller) -> Action:
        name = " ".join(args.name.split()).removesuffix("alarm").strip()
        match args.action:
            case "list":
                return Action(Tier.READ, tr("Check the alarms"), partial(self._alarms.tell, args, name))
            case "set":
                both = [args, args.model_copy(update={"at": args.also})] if args.also else [args]
                alarms = [self._alarms.planned(each, name) for each in both]
                when = listed([alarm.when_text(self._entries.now()) for alarm in alarms])
                summary = tr("Set an alarm for {when}", when=when)
                run = partial(self._set, alarms, when)
            case "change":
                needed(args.to or args.repeat or args.new_name, "Give to: the new time.")
                alarm = await self._alarms.one(args, name, args.number(caller))
                if args.to or args.repeat:
                    alarm = self._alarms.retimed(alarm, args.to, args.repeat)
                if args.new_name is not None:
                    alarm = replace(alarm, text=" ".join(args.new_name.split()))
                summary = tr("Change an alarm to {when}", when=alarm.when_text(self._entries.now()))
                run = partial(self._alarms.update, alarm)
            case "snooze":
                summary = tr("Snooze for {length}", length=duration_text(args.seconds))
                run = partial(self._snooze, args.seconds)
            case "pause" | "resume":
                summary = tr("Pause an alarm") if args.action == "pause" else tr("Resume an alarm")
                run = partial(self._alarms.hold, args, name, args.number(caller), pause=args.action == "pause")
            case _:
                every = args.action == "cancel_all"
                summary = tr("Cancel alarms") if every else tr("Cancel an alarm")
                run = partial(self._alarms.cancel, args, name, args.number(caller), every=every)
        return Action(Tier.REVERSIBLE, summary, self._entries.rows.tracked(run), reaches=True)

    async def undo(self, data: Any) -> None:
        await self._entries.rows.restore(data)

    async def _set(self, alarms: list[Entry], when: str) -> str:
        for alarm in alarms:
            await self._entries.add("alarm", alarm.text, alarm.at, alarm.repeat, alarm.until)
        muted = " " + tr("The sound is muted, so you won't hear it.") if await self._is_silent() else ""
        now = self._entries.now()
        first = next_run(alarms[0], now) if alarms[0].at - now > timedelta(1) else ""
        asleep = tr("It can't ring while the computer is asleep.")
        return f"{tr('Alarm set for {when}.', when=when)}{first}{muted} {asleep}"

    async def _snooze(self, seconds: int) -> str:
        if (rung := self._entries.take_rung()) is None:
            raise ToolError(tr("Nothing has just rung."))
        again = await self._entries.add(rung.kind, rung.text, later(self._entries.now(), seconds))
        return tr("Snoozed until {time}.", time=time_text(again.at))
