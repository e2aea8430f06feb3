"""Starts, queues, stops and re-briefs jobs."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial

from agents.contracts.errors import AgentError, RefusedError, StoreError, ToolError
from agents.contracts.tool import finished
from agents.features.crew import briefs, jobs
from agents.features.crew.checks import DENIED, Fault
from agents.features.crew.jobs import Job, Status
from agents.features.crew.roles import Role
from agents.features.crew.worker import JobRunner, Run
from agents.gate.places import Places
from agents.platform.store import Store

MOST_A_ROLE = 3
MOST_ATTEMPTS = 3
MOST_CHAINED = 8
LONGEST = 3 * 3600
_MOST_HANDED_ON = 6000
Work = Callable[[Run], Awaitable[tuple[str, Fault | None]]]

log = logging.getLogger(__name__)


class Crew:
    """The jobs that are queued or running, and the record of those that have ended."""

    def __init__(
        self,
        *,
        store: Store,
        roles: Mapping[str, Role],
        routines: Mapping[str, Work],
        runner: JobRunner,
        places: Places,
        now: Callable[[], datetime],
        on_change: Callable[[], None],
    ) -> None:
        self.roles = roles
        self.routines = routines
        """The work of the roles that run fixed code in place of a model's loop."""
        self.runs: dict[int, Run] = {}
        self._on_change = on_change
        self.reporting: tuple[int, Job] | None = None
        """While the seat reports on a finished job: the number of that turn, and the job."""
        self._store = store
        self._runner = runner
        self._places = places
        self._now = now
        self._closing = False

    async def recover(self) -> None:
        """Marks the jobs that were live when Warden last ended as cut off.

        Such a job may have done part of its work, so it is reported and not run again.
        """
        for job in await self.stored("status IN ('queued', 'running')"):
            deeds = tuple(await self.log(job.id, 10))
            await self._keep(
                replace(job, status=Status.CUT_OFF, deeds=job.deeds or deeds, ended=self._now().timestamp())
            )

    async def stored(self, where: str = "1", *values: object) -> list[Job]:
        return await self._store.run(lambda db: jobs.select(db, where, *values))

    async def log(self, number: int, most: int) -> list[str]:
        return await self._store.run(partial(jobs.log, number, most))

    async def briefed(self, job: Job) -> Job:
        """The job, ready to start.

        If its turn reports on another job, it is the next step of the same request, and gets the earlier reports.
        """
        if self.reporting and self.reporting[0] == job.turn:
            before = self.reporting[1]
            earlier = (*before.earlier, before.id)
            if len(earlier) >= MOST_CHAINED:
                raise RefusedError(f"This request has had {MOST_CHAINED} jobs. Tell the user where it stands.")
            done = [each for each in await self.stored("status = 'done'") if each.id in earlier][-3:]
            material = "\n\n".join(
                f"From {each.name}:\n{each.report[: _MOST_HANDED_ON // len(done)]}" for each in done
            )
            job = replace(
                job, request=before.request, earlier=earlier, material=material, urgent=job.urgent or before.urgent
            )
        self._require_room(job)
        return job

    async def start(self, job: Job) -> Job:
        self._require_room(job)
        job = replace(job, id=await self._insert(job))
        run = self.runs[job.id] = Run(job, partial(self._note, job.id), briefs.files_in(job.brief, self._places))
        self._advance()
        return run.job

    async def stop(self, number: int) -> Job:
        run = self._live(number)
        if run.task:
            run.task.cancel()
            await asyncio.wait([run.task])
        if number in self.runs:  # It never began.
            await self._end(run, replace(run.job, status=Status.STOPPED, told=True))
        return run.job

    def nudge(self, number: int, words: str) -> Job:
        run = self._live(number)
        if run.job.role in self.routines:
            raise ToolError("That job follows a fixed routine, so it can only be stopped.")
        run.nudges.append(words)
        run.log(f"Nudged: {words}")
        return run.job

    async def mark_told(self, job: Job) -> None:
        await self._keep(replace(job, told=True))

    async def close(self) -> None:
        self._closing = True
        tasks = [run.task for run in self.runs.values() if run.task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _require_room(self, job: Job) -> None:
        own = [run.job for run in self.runs.values() if run.job.role == job.role]
        if duplicate := next((each for each in own if each.brief == job.brief), None):
            raise RefusedError(f"{job.name} has that already, as job {duplicate.id}.")
        if len(own) >= MOST_A_ROLE:
            raise RefusedError(f"{job.name} has {MOST_A_ROLE} jobs already. Wait for one, or stop one.")

    def _live(self, number: int) -> Run:
        if number not in self.runs:
            raise ToolError(f"Job {number} isn't running.")
        return self.runs[number]

    def _advance(self) -> None:
        """Starts each job, in order, that names no file which a running writer holds."""
        for run in () if self._closing else self.runs.values():
            writers = (
                each for each in self.runs.values() if each.task and each is not run and self._writes(each.job)
            )
            if run.task is None and not any(briefs.overlap(run.held, each.held) for each in writers):
                run.job = replace(run.job, status=Status.RUNNING, began=self._now().timestamp())
                run.task = asyncio.create_task(self._carry_out(run))
        self._on_change()

    def _writes(self, job: Job) -> bool:
        return job.role not in self.roles or not self.roles[job.role].read_only

    async def _carry_out(self, run: Run) -> None:
        work = self.routines.get(run.job.role) or partial(self._runner.work, self.roles[run.job.role])
        report = ""
        fault = None
        status = Status.FAILED
        try:
            await self._keep(run.job)
            async with asyncio.timeout(LONGEST):
                report, fault = await work(run)
            status = Status.FAILED if fault else Status.DONE
        except TimeoutError:
            fault = DENIED, "It was stopped after 3 hours."
        except asyncio.CancelledError:
            status = Status.CUT_OFF if self._closing else Status.STOPPED
        except AgentError as error:
            fault = str(error), str(error)
        except Exception:
            log.exception("A job failed")
            fault = DENIED, "Something went wrong inside Warden. The log has the details."
        job = replace(run.so_far(), status=status, report=report, told=run.job.told or status is Status.STOPPED)
        if fault:
            kind, problem = fault
            job = replace(job, problem=problem, faults=(*job.faults, kind))
        await finished(self._end(run, job))

    async def _end(self, run: Run, job: Job) -> None:
        """Stores a job's end.

        A failed job gets a new brief, unless it failed the same way before or a second try could do no better.
        """
        again = job.status is Status.FAILED and job.role not in self.routines and not self._closing
        again = again and DENIED not in job.faults and len(set(job.faults)) == len(job.faults) < MOST_ATTEMPTS
        run.job = replace(job, ended=self._now().timestamp(), told=job.told or again)
        try:
            await self._keep(run.job)
            if again:
                done = ""
                if job.deeds:
                    done = f" These calls were made, and need no repeating if they worked: {'; '.join(job.deeds)}"
                material = f"{job.material}\n\nAn earlier attempt failed. {job.problem}{done[:2000]}".strip()
                new = replace(job, material=material, status=Status.QUEUED, report="", problem="", deeds=(), id=0)
                new = replace(new, id=await self._insert(new))
                self.runs = {new.id: Run(new, partial(self._note, new.id), run.held)} | self.runs
        except StoreError as error:
            log.error("A job's end wasn't stored: %s", error)
        finally:
            del self.runs[job.id]
            self._advance()

    async def _insert(self, job: Job) -> int:
        return (await self._store.run(partial(jobs.insert, self._masked(job)))).id

    async def _keep(self, job: Job) -> None:
        await self._store.run(partial(jobs.update, self._masked(job)))
        self._on_change()

    def _masked(self, job: Job) -> Job:
        """The job as it is stored, without the secrets that the user has typed or said."""
        mask = self._runner.audit.masker.without_heard
        texts = {name: mask(getattr(job, name)) for name in ("brief", "request", "material", "report", "problem")}
        return replace(job, deeds=tuple(mask(job.deeds)), **texts)

    def _note(self, number: int, text: str) -> None:
        def written(write: asyncio.Future[None]) -> None:
            with contextlib.suppress(StoreError):  # The audit trail's own write reports the error.
                write.result()
            self._on_change()

        if text:
            self._store.run(partial(jobs.note, number, self._runner.audit.masked(text))).add_done_callback(written)
        else:
            self._on_change()
