from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.calls import Tier
from agents.schedule.entries import Entries, Entry
from agents.tools.scheduled import Scheduled, ScheduledArguments
from agents.tools.tool import Action, Caller, Tool, needed


class TaskArguments(ScheduledArguments):
    action: Literal["create", "list", "cancel", "cancel_all"]
    text: str = Field(default="", max_length=1000, description="what to remind the user of")


class TaskTool(Tool[TaskArguments]):
    name = "task"
    description = "Reminders, which are said aloud at their time."
    cues = r"remind|forget|remember"
    arguments = TaskArguments

    def __init__(self, entries: Entries) -> None:
        self._entries = entries
        self._reminders = Scheduled(entries, "reminder")

    async def plan(self, args: TaskArguments, caller: Caller) -> Action:
        text = " ".join(args.text.split()).rstrip(".")
        if args.action == "list":
            return Action(Tier.READ, "Check the reminders", partial(self._reminders.tell, args, text))
        if args.action == "create":
            reminder = self._reminders.planned(args, needed(text or None, "Give text: what to remind the user of."))
            summary = f"Set a reminder for {reminder.when_text(self._entries.now())}"
            run = partial(self._create, reminder)
        else:
            every = args.action == "cancel_all"
            summary = "Cancel reminders" if every else "Cancel a reminder"
            run = partial(self._reminders.cancel, args, text, every=every)
        return Action(Tier.REVERSIBLE, summary, self._entries.rows.tracked(run), reaches=True)

    async def undo(self, data: Any) -> None:
        await self._entries.rows.restore(data)

    async def _create(self, reminder: Entry) -> str:
        await self._entries.add("reminder", reminder.text, reminder.at, reminder.repeat)
        return f"Reminder set for {reminder.when_text(self._entries.now())}: {reminder.text}."
