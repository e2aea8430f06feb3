"""The `project` tool, which keeps track of projects' tasks, money and time."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import Action, Caller, Numbered, Tool, needed
from agents.features.projects.money import money_text, parse_money
from agents.features.projects.work import MONEY, THINGS, Project, Work, projects, time_spent
from agents.language.durations import parse_duration
from agents.language.naming import called
from agents.language.periods import period_of
from agents.language.wording import counted, listed
from agents.platform.content_lines import one_line
from agents.platform.rows import Rows
from agents.platform.store import Store

MAX_ROWS = 50_000
_LONGEST = 1000 * 3600


class ProjectArguments(Numbered):
    """The arguments of the `project` tool."""

    action: Literal[
        "list",
        "status",
        "create",
        "add",
        "done",
        "update",
        "remove",
        "close",
        "reopen",
        "start",
        "stop",
        "log",
        "time",
    ]
    project: str = Field(default="", max_length=120)
    kind: Literal["task", "deliverable", "blocker", "budget", "expense", "income"] = "task"
    text: str = Field(default="", max_length=500, description="the item")
    priority: Literal["", "high", "normal", "low"] = ""
    day: str = Field(default="", max_length=200, description="when it is due, or was worked")
    amount: str = Field(
        default="", max_length=100, coerce_numbers_to_str=True, description="money, or the time to log"
    )


class ProjectTool(Tool[ProjectArguments]):
    """Reports on the projects, and changes their tasks, deliverables, blockers, money and tracked time."""

    name = "project"
    description = "Work projects: tasks, deliverables, blockers, money, and time tracking (start, stop, log)."
    cues = r"deliverable|block|budget|expense|spent|invoice|track|hours|priorit|client|deadline|clock (?:in|out)"
    arguments = ProjectArguments
    keeps = ("text",)
    deletes = ("remove",)
    reads = ("list", "status", "time")

    def __init__(self, store: Store, now: Callable[[], datetime]) -> None:
        self._store = store
        self._now = now
        self._rows = Rows(store, "work")

    async def plan(self, args: ProjectArguments, caller: Caller) -> Action:
        every = await self._store.run(projects)
        name = re.sub(r"(?i)^(?:the |my )?(?:project )?| project$", "", one_line(args.project))
        if args.action in ("list", "status", "time"):
            return Action(Tier.READ, "Check the projects", partial(self._tell, args, name, every))
        if args.action == "create":
            summary = "Create a project"
            run = partial(self._create, args, name or one_line(args.text), every)
        elif args.action == "stop":
            summary = "Stop tracking time"
            run = partial(self._stop, every)
        else:
            project = _meant(name, every)
            verb = {"start": "Track time on", "log": "Log time on"}.get(args.action, "Change")
            summary = f"{verb} the project {project.name}"
            run = partial(self._change, args, args.number(caller), project, every)
        return Action(Tier.REVERSIBLE, summary, self._rows.tracked(run), reaches=True)

    async def undo(self, data: Any) -> None:
        await self._rows.restore(data)

    async def _tell(self, args: ProjectArguments, name: str, every: list[Project]) -> str:
        now = self._now()
        live = [each for each in every if each.own.done is None]
        if args.action == "time":
            period = period_of(args.day, now, past=True) if args.day else None
            span = (period.start.timestamp(), period.end.timestamp()) if period else ()
            times = [
                f"{time_spent(seconds)} on {each.name}"
                for each in ([_meant(name, every)] if name else every)
                if (seconds := each.seconds(now, *span))
            ]
            return f"You tracked {listed(times) or 'no time'}{f' {period.text}' if period else ''}."
        if name or (args.action == "status" and len(live) == 1):
            return _meant(name, every).status(now)
        names = []
        for each in live:
            is_blocked = any(thing.kind == "blocker" for thing in each.open)
            names.append(f"{each.name} (blocked)" if is_blocked else each.name)
        return (
            f"You have {counted(len(live), 'project')}: {listed(names[:30])}."
            if live
            else "You have no open projects."
        )

    async def _add(self, project: str, kind: str, text: str = "", **more: object) -> None:
        if (await self._store.rows("SELECT count(*) FROM work"))[0][0] >= MAX_ROWS:
            raise ToolError(f"The projects hold {MAX_ROWS:,} entries, which is the most. Remove an old project.")
        row = {
            "project": project,
            "kind": kind,
            "text": text,
            "at": self._now().timestamp(),
            "priority": "normal",
            "due": "",
            "amount": 0,
            "currency": "",
        } | more
        await self._store.write(
            f"INSERT INTO work ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values())
        )

    def _marks(self, args: ProjectArguments) -> dict[str, str]:
        """The priority and due day that the call gives. What is due "next week" is due at that week's end."""
        marks: dict[str, str] = {}
        if args.priority:
            marks["priority"] = args.priority
        if args.day:
            period = period_of(re.sub("^by ", "", args.day), self._now())
            last_second = datetime.fromtimestamp(period.end.timestamp() - 1, self._now().tzinfo)
            marks["due"] = last_second.date().isoformat()
        return marks

    async def _create(self, args: ProjectArguments, name: str, every: list[Project]) -> str:
        name = needed(name or None, "Give project: its name.")
        if any(each.name.casefold() == name.casefold() for each in every):
            raise ToolError(f"You have a project called {name} already.")
        await self._add(name, "project", **self._marks(args))
        return f"Created the project {name}."

    async def _change(
        self, args: ProjectArguments, number: int | None, project: Project, every: list[Project]
    ) -> str:
        text = one_line(args.text)
        now = self._now().timestamp()
        match args.action:
            case "add" if args.kind in MONEY:
                return await self._record_money(args, project)
            case "add":
                await self._add(
                    project.name, args.kind, needed(text or None, "Give text: what it is."), **self._marks(args)
                )
                return f"Added a {args.kind} to {project.name}: {text}."
            case "start":
                if project.running:
                    return f"The clock is running on {project.name} already."
                stopped = f"{await self._stop(every)} " if any(each.running for each in every) else ""
                await self._add(project.name, "time", text)
                return f"{stopped}Started the clock on {project.name}."
            case "log":
                return await self._log(args, project)
            case "close" | "reopen":
                stopped = f"{await self._stop([project])} " if project.running else ""
                await self._set(project.own, {"done": now if args.action == "close" else None})
                return f"{stopped}{'Closed' if args.action == 'close' else 'Reopened'} the project {project.name}."
        thing = (
            _thing(project, text, number, args.action) if text or number or args.action == "done" else project.own
        )
        if args.action == "remove" and thing is project.own:
            await self._store.write("DELETE FROM work WHERE project = ?", (project.name,))
        elif args.action == "remove":
            await self._store.write("DELETE FROM work WHERE project = ? AND id = ?", (project.name, thing.id))
        elif args.action == "done":
            await self._set(thing, {"done": now})
        else:
            await self._set(thing, needed(self._marks(args) or None, "Give priority or day."))
        verb = {"done": "Finished", "update": "Updated", "remove": "Removed"}[args.action]
        name = project.name if thing is project.own else thing.text
        return f"{verb} the {thing.kind}: {name}." if name else f"{verb} the {thing.kind}."

    async def _set(self, row: Work, values: dict[str, Any]) -> None:
        await self._store.write(
            f"UPDATE work SET {', '.join(f'{name} = ?' for name in values)} WHERE id = ?",
            (*values.values(), row.id),
        )

    async def _record_money(self, args: ProjectArguments, project: Project) -> str:
        amount, currency = parse_money(needed(args.amount or None, "Give amount."))
        currency = currency or next((each.currency for each in project.rows if each.kind in MONEY), "")
        if args.kind == "budget":
            await self._store.write(
                "DELETE FROM work WHERE project = ? AND kind = 'budget' AND currency = ?", (project.name, currency)
            )
        await self._add(project.name, args.kind, one_line(args.text), amount=amount, currency=currency)
        what = "an expense" if args.kind == "expense" else args.kind
        return f"Recorded {money_text(amount, currency)} as {what} for {project.name}."

    async def _log(self, args: ProjectArguments, project: Project) -> str:
        seconds = parse_duration(args.amount) or 0
        if not 0 < seconds <= _LONGEST:
            raise RefusedError('Give amount as a length of time, such as "90 minutes", up to 1,000 hours.')
        period = period_of(args.day or "today", self._now(), past=True)
        await self._add(
            project.name,
            "time",
            one_line(args.text),
            at=period.start.timestamp(),
            amount=seconds,
            done=self._now().timestamp(),
        )
        return f"Logged {time_spent(seconds)} on {project.name} {period.text}."

    async def _stop(self, every: list[Project]) -> str:
        for running in filter(None, (each.running for each in every)):
            now = self._now().timestamp()
            seconds = max(0, round(now - running.at))
            await self._set(running, {"done": now, "amount": seconds})
            return f"Stopped the clock on {running.project} after {time_spent(seconds)}."
        raise ToolError("No project's clock is running.")


def _meant(name: str, every: list[Project]) -> Project:
    exact = [each for each in every if each.name == name]
    live = [each for each in every if each.own.done is None]
    found = exact or called(name, live, lambda each: each.name) or called(name, every, lambda each: each.name)
    if len(found) == 1:
        return found[0]
    if found:
        raise ToolError(f"Which project: {listed([each.name for each in found[:8]], 'or')}?")
    raise ToolError(f"You have no project{f' like {name}' if name else 's'}. Create it first.")


def _thing(project: Project, text: str, number: int | None, action: str) -> Work:
    rows = [
        each
        for each in project.rows
        if each is not project.own and (action == "remove" or (each.kind in THINGS and each.done is None))
    ]
    found = [each for each in rows if each.id == number] if number else called(text, rows, lambda each: each.text)
    if len(found) > 1:
        raise ToolError(f"Which one: {listed([each.text for each in found[:8]], 'or')}?")
    if not found:
        like = f" like {text}" if text else ""
        raise ToolError(f"{project.name} has nothing open{like}.")
    return found[0]
