"""The `job` tool and its arguments."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.messages import ToolSpec
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool, needed
from agents.features.crew import briefs, wording
from agents.features.crew.crew import Crew
from agents.features.crew.jobs import Job, Status
from agents.features.crew.sentry import SENTRY
from agents.language.wording import counted, listed

_MOST_LISTED = 10


class JobArguments(Arguments):
    """The arguments of a call to the `job` tool."""

    action: Literal["start", "list", "result", "log", "nudge", "stop"]
    role: str = Field(default="", max_length=40)
    brief: str = Field(default="", max_length=6000, description="what is wanted, never how; complete in itself")
    id: int | None = Field(default=None, ge=0, lt=1 << 62)
    urgent: bool = False


class JobTool(Tool[JobArguments]):
    """Starts, lists, nudges and stops the crew's jobs, and reads their results and logs."""

    name = "job"
    description = "Hand work to a specialist in the background. You are told when it ends."
    cues = (
        r"background|iris|vul[kc]an|artemis|council|sentry|atlas|specialist|agent|audit|bug|code\b|tests?\b|build"
    )
    time_limit = 60
    arguments = JobArguments
    reads = ("list", "result", "log")

    def __init__(
        self, crew: Crew, watching: Callable[[], bool], is_small: Callable[[str], Awaitable[bool]]
    ) -> None:
        """`is_small` says whether a request takes only a step or two."""
        self._is_small = is_small
        self._crew = crew
        self._watching = watching

    def spec(self) -> ToolSpec:
        spec = super().spec()
        roles = self._crew.roles
        role = {
            "type": "string",
            "enum": list(roles),
            "description": "; ".join(f"{key}: {each.about}" for key, each in roles.items()),
        }
        return replace(spec, schema={**spec.schema, "properties": {**spec.schema["properties"], "role": role}})

    async def plan(self, args: JobArguments, caller: Caller) -> Action:
        role = args.role.strip().lower().replace("vulcan", "vulkan")
        if args.action == "start":
            return await self._starting(role, args, caller)
        if args.action == "list":
            return Action(Tier.READ, "Check the jobs", self._list)
        job = await self._meant(args.id, role, live=args.action in ("nudge", "stop"))
        match args.action:
            case "stop":
                return Action(Tier.REVERSIBLE, f"Stop job {job.id}", partial(self._stop, job), reaches=True)
            case "nudge":
                words = needed(args.brief.strip() or None, "Give brief: what to tell it.")
                return Action(
                    Tier.REVERSIBLE,
                    f"Nudge job {job.id}",
                    partial(self._nudge, job, words),
                    detail=words,
                    reaches=True,
                )
        return Action(Tier.READ, f"Read the {args.action} of job {job.id}", partial(self._read, job, args.action))

    async def undo(self, data: int) -> None:
        if data not in self._crew.runs or self._crew.runs[data].so_far().deeds:
            raise ToolError("That job has begun its work. Stop it, and undo its steps under Activity in Settings.")
        await self._crew.stop(data)

    async def _starting(self, key: str, args: JobArguments, caller: Caller) -> Action:
        if (role := self._crew.roles.get(key)) is None:
            raise RefusedError(f"Give role: {listed(list(self._crew.roles), 'or')}.")
        if key == SENTRY and not self._watching():
            raise RefusedError("Sentry is off. It can be switched on under Specialists in Settings.")
        if not caller.own_words and await self._is_small(caller.request):
            raise RefusedError("This takes only a step or two, so it isn't handed off. Do it with the other tools.")
        brief = args.brief.strip()
        briefs.require_usable(brief, acts=not role.read_only)
        job = await self._crew.briefed(
            Job(key, brief, request=caller.request, turn=caller.number, sources=caller.sources, urgent=args.urgent)
        )

        async def start() -> Result:
            started = await self._crew.start(job)
            waits = " It waits for a file that another job holds." if started.status is Status.QUEUED else ""
            return Result(
                f"{job.name} has it, as job {started.id}.{waits} I'll tell you when it ends.",
                undo=None if job.earlier else started.id,
            )

        # The job inherits the strangers' text, so its own calls ask as the seat's would. The words of its brief
        # count as the user's there, and may go out.
        action = Action(
            Tier.REVERSIBLE, f"Hand a job to {job.name}", start, detail=brief, target=f"{key} {brief}", sends=brief
        )
        if caller.unattended and not role.read_only:
            return replace(
                action, tier=Tier.SENSITIVE, reason="A scheduled task wants to start a job that can change things."
            )
        return action

    async def _meant(self, number: int | None, role: str, *, live: bool) -> Job:
        every = (
            [run.job for run in self._crew.runs.values()]
            if live
            else await self._crew.stored("id = coalesce(?, id)", number)
        )
        found = [each for each in every if (each.id == number if number else role in ("", each.role))]
        if not found:
            raise ToolError("No such job is running." if live else "There is no such job.")
        if live and len(found) > 1:
            raise ToolError(f"Which job: {listed([f'{each.id}, of {each.name}' for each in found], 'or')}?")
        return found[-1]

    async def _list(self) -> Result:
        live = [run.job for run in self._crew.runs.values()]
        ended = [each for each in await self._crew.stored() if not each.live][-_MOST_LISTED:]
        lines = [
            f"job {each.id}, {each.name}, {each.status}: {' '.join(each.brief.split())[:100].rstrip('.')}"
            for each in (*live, *ended)
        ]
        spoken = f"{counted(len(live), 'job')}: {'; '.join(lines[: len(live)])}." if live else "No job is running."
        sources = [source for each in (*live, *ended) for source in each.sources]
        return Result("\n".join([spoken, *lines[len(live) :]]), source="".join(sources[:1]), account=spoken)

    async def _read(self, job: Job, what: str) -> Result:
        job = self._crew.runs[job.id].so_far() if job.id in self._crew.runs else job
        source = listed(job.sources[-3:])
        if what == "log":
            return Result("\n".join(await self._crew.log(job.id, 40)) or "It has made no call yet.", source=source)
        return Result(wording.result(job), source=source, account=wording.account(job))

    async def _stop(self, job: Job) -> str:
        ended = await self._crew.stop(job.id)
        if ended.status is not Status.STOPPED:
            return f"Job {job.id} had just ended by itself."
        remark = " What it had done stays." if ended.deeds else ""
        return f"Stopped {job.name}'s job {job.id}.{remark}"

    async def _nudge(self, job: Job, words: str) -> str:
        self._crew.nudge(job.id, words)
        return f"{job.name} will read that before its next step."
