"""The `task` tool, which schedules reminders and prompts, and switches the heartbeat."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError
from agents.contracts.tool import Action, Caller, Found, Tool
from agents.features.reminders.heartbeat import Heartbeat
from agents.language.chores import reworded
from agents.language.naming import called
from agents.language.translation import tr
from agents.services.schedule.entries import Entries, Entry
from agents.services.schedule.scheduled_tool import Scheduled, ScheduledArguments, next_run


class TaskArguments(ScheduledArguments):
    """The arguments of the `task` tool."""

    action: Literal["create", "list", "cancel", "cancel_all", "pause", "resume", "update"]
    text: str = Field(default="", max_length=1000, description="what to remind the user of")
    prompt: str = Field(default="", max_length=10_000, description="or a request for you to carry out then")
    name: str = Field(default="", max_length=200, description='words of the one to change, or "heartbeat"')
    as_written: SkipJsonSchema[bool] = False
    """The new text replaces all of the old one. Only the windows say so."""


class TaskTool(Tool[TaskArguments]):
    """Creates, lists, changes and cancels reminders and scheduled prompts."""

    name = "task"
    description = "Reminders, and requests to carry out later or regularly."
    cues = r"remind|forget|remember|schedul|every |heartbeat|cron"
    arguments = TaskArguments
    translated = True
    keeps = ("text", "prompt")
    deletes = ("cancel", "cancel_all")
    reads = ("list",)
    overtakes = True

    def __init__(self, entries: Entries, heartbeat: Heartbeat) -> None:
        self._entries = entries
        self._heartbeat = heartbeat
        self._tasks = Scheduled(entries, "reminder", "prompt")

    async def look_for(self, request: str) -> Sequence[Found]:
        return await self._tasks.named_in(request)

    async def knows(self, args: TaskArguments) -> bool:
        return bool(called(args.name, await self._entries.all("reminder"), lambda each: each.text, alike=85))

    async def plan(self, args: TaskArguments, caller: Caller) -> Action:
        text = " ".join(args.text.split()).rstrip(".")
        prompt = args.prompt.strip()
        name = args.name or text or prompt
        number = args.number(caller)
        detail = ""
        match args.action:
            case "list":
                return Action(Tier.READ, tr("Check the schedule"), partial(self._tasks.tell, args, name))
            case "pause" | "resume" | "cancel" if (
                not number and name.casefold().removeprefix("the ") == "heartbeat"
            ):
                on = args.action == "resume"
                summary = f"{'Start' if on else 'Pause'} the heartbeat"
                run = partial(self._heartbeat.switch, on)
            case "create":
                if not (text or prompt):
                    raise RefusedError("Give text: what to remind the user of; or prompt: what to do then.")
                entry = _worded(self._tasks.planned(args, text), text, prompt)
                when = entry.when_text(self._entries.now())
                summary = (
                    tr("Schedule a task for {when}", when=when)
                    if prompt
                    else tr("Set a reminder for {when}", when=when)
                )
                run = partial(self._create, entry)
                detail = entry.text
            case "update":
                entry = await self._updated(args, text, prompt, number)
                when = entry.when_text(self._entries.now())
                summary = tr("Set “{text}” for {when} instead", text=entry.text[:60], when=when)
                run = partial(self._tasks.update, entry)
                detail = entry.text
            case "pause" | "resume":
                summary = tr("Pause a scheduled task") if args.action == "pause" else tr("Resume a scheduled task")
                run = partial(self._tasks.hold, args, name, number, pause=args.action == "pause")
            case _:
                every = args.action == "cancel_all"
                summary = tr("Cancel reminders") if every else tr("Cancel a reminder")
                # "Cancel my reminders" doesn't mean the tasks.
                which = Scheduled(self._entries, "reminder") if every and not name else self._tasks
                run = partial(which.cancel, args, name, number, every=every)
        action = Action(Tier.REVERSIBLE, summary, self._entries.rows.tracked(run), detail=detail, reaches=True)
        if caller.unattended and not (args.action == "create" and not prompt):
            return replace(action, tier=Tier.SENSITIVE, reason="A scheduled task wants to change the schedule.")
        return action

    async def undo(self, data: Any) -> None:
        await self._entries.rows.restore(data)

    async def _create(self, entry: Entry) -> str:
        await self._entries.add(entry.kind, entry.text, entry.at, entry.repeat, entry.until)
        now = self._entries.now()
        values = {"when": entry.when_text(now), "text": entry.text[:200].rstrip(".")}
        if entry.kind == "prompt":
            return tr("Task scheduled for {when}: {text}.", **values) + next_run(entry, now)
        return tr("Reminder set for {when}: {text}.", **values) + next_run(entry, now)

    async def _updated(self, args: TaskArguments, text: str, prompt: str, number: int | None) -> Entry:
        """The entry as the call wants it. Without a name, `text` says which one, and only its time changes."""
        by_text = not (args.name or number)
        entry = await self._tasks.one(ScheduledArguments(), (text or prompt) if by_text else args.name, number)
        if args.at or args.repeat:
            entry = self._tasks.retimed(entry, args.at, args.repeat)
        elif by_text or not (text or prompt):
            raise RefusedError("Give name: which one; and its new text, prompt, at or repeat.")
        if by_text or not (text or prompt):
            return entry
        return _worded(entry, text if args.as_written else reworded(entry.text, text), prompt)


def _worded(entry: Entry, text: str, prompt: str) -> Entry:
    return replace(entry, kind="prompt" if prompt else "reminder", text=prompt or text)
