"""The `digest` tool and its arguments."""

from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool
from agents.features.digests.digests import Digests, Span
from agents.features.digests.titles import span_of, title_of
from agents.features.mail.mailbox import Mailbox
from agents.language.cron import Cron
from agents.language.moments import parse_iso, parse_when
from agents.language.plain import plain
from agents.language.repeats import Repeat
from agents.services.schedule.entries import Entries, Recurrence


class DigestArguments(Arguments):
    """The arguments of a call to the `digest` tool."""

    action: Literal["get", "schedule", "cancel"]
    span: Span = "daily"
    at: str = Field(default="", max_length=100, description='such as "7 am" or "Monday at 8"')
    spoken: bool = False


class DigestTool(Tool[DigestArguments]):
    """Gives a digest now, or schedules or cancels a regular one."""

    name = "digest"
    description = "A briefing from the calendar, tasks and mail: now, or regularly."
    cues = r"brief|my day|my week|catch me up|rundown"
    time_limit = 60
    arguments = DigestArguments
    deletes = ("cancel",)
    reads = ("get",)
    overtakes = True

    def __init__(self, digests: Digests, mailbox: Mailbox, entries: Entries) -> None:
        self._digests = digests
        self._mailbox = mailbox
        self._entries = entries

    async def plan(self, args: DigestArguments, caller: Caller) -> Action:
        if args.action == "get":
            return Action(Tier.READ, f"Put the {args.span} digest together", partial(self._get, args.span))
        run = self._entries.rows.tracked(partial(self._schedule, args))
        return Action(Tier.REVERSIBLE, f"{args.action.title()} the {args.span} digest", run, reaches=True)

    async def undo(self, data: Any) -> None:
        await self._entries.rows.restore(data)

    async def _get(self, span: Span) -> Result:
        if await self._mailbox.accounts.all("mail"):
            await self._mailbox.freshen()
        digest = await self._digests.made(span)
        return Result(digest.text, source=digest.source, account=digest.text, last=True)

    async def _schedule(self, args: DigestArguments) -> str:
        now = self._entries.now()
        old = [each for each in await self._entries.all("digest") if span_of(each.text) == args.span]
        if args.action == "cancel" and not old:
            raise ToolError(f"No {args.span} digest is scheduled.")
        when = parse_when(plain(args.at or "8 am"), now, waking=True)
        at = parse_iso(args.at, now) or (when.at if when else None)
        if at is None:
            raise RefusedError('Give the time as words such as "7:30 am" or "Monday at 8".')
        days = when.repeat.days if when and when.repeat else ()
        repeat: Recurrence
        if args.span == "hourly":
            repeat = Cron("0 * * * *")
        elif days:
            repeat = Repeat("week", 1, days)
        elif args.span == "weekly":
            repeat = Repeat("week", 1, (at.weekday() if when and when.day else 0,))
        else:
            repeat = Repeat("day")

        for each in old:
            await self._entries.remove(each)
        if args.action == "cancel":
            return f"Cancelled the {args.span} digest."
        entry = await self._entries.add(
            "digest", title_of(args.span, spoken=args.spoken), repeat.after(at, now), repeat
        )
        return f"{entry.text} set for {entry.when_text(now)}."
