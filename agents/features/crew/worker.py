"""Runs one job through the same loop and gate as the seat, with its role's prompt, tools and model."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from agents.contracts.calls import Outcome, Receipt, Tier
from agents.contracts.channel import Channel, Unprompted
from agents.contracts.errors import AgentError, ModelError
from agents.contracts.events import CallEnded, CallStarted, Event, Origin
from agents.contracts.messages import Message, Model
from agents.contracts.tool import Tool
from agents.features.crew import checks
from agents.features.crew.job_history import JobHistory
from agents.features.crew.jobs import Job
from agents.features.crew.roles import Role
from agents.gate.audit import Audit
from agents.gate.consent import Consent
from agents.gate.gate import Gate
from agents.gate.journal import Journal
from agents.gate.safekeeping import Keep
from agents.gate.spool import Spool
from agents.gate.toolset import ToolSet
from agents.language.wording import WEEKDAYS
from agents.models.ranking import Ranker
from agents.seat.acting import Acting
from agents.seat.guards.guard import Guard
from agents.seat.guided.planner import Planner
from agents.seat.guided.router import Router
from agents.seat.loop import Instructions, Loop
from agents.seat.toolbox import Toolbox
from agents.seat.turn import Errand, Turn

FIRST_NUDGE, NEXT_NUDGE = 12, 10
COMMIT = "You have only looked for a long while. Commit now: make the change, or give your report."
_MOST_DEEDS = 20
MakeTools = Callable[[Toolbox, Spool], contextlib.AbstractContextManager[Sequence[Tool[Any]]]]
"""Makes a set of every tool for one job alone, so that it shares no folder or "it" with the seat."""


@dataclass
class Run:
    """A job while it is under way."""

    job: Job
    log: Callable[[str], None]
    held: set[Path] = field(default_factory=set)
    nudges: list[str] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    doing: str = ""
    task: asyncio.Task[None] | None = None

    @property
    def receipts(self) -> list[Receipt]:
        return [receipt for turn in self.turns for receipt in turn.receipts]

    def so_far(self) -> Job:
        """The job with its calls and sources so far. It lists the latest changes, and the last three calls."""
        receipts = self.receipts
        changes = [each for each in receipts if each.tier is not Tier.READ][-_MOST_DEEDS:]
        kept = [
            each
            for at, each in enumerate(receipts)
            if at >= len(receipts) - 3 or any(each is one for one in changes)
        ]
        deeds = tuple(
            f"{each.summary[:150]} ({each.outcome}): {' '.join(each.result.split())[-150:]}" for each in kept
        )
        sources = (*self.job.sources, *(source for turn in self.turns for source in turn.sources))
        return replace(self.job, deeds=deeds, sources=tuple(dict.fromkeys(sources)))


@dataclass(frozen=True, kw_only=True)
class JobRunner:
    """Has a specialist's model do a job, and checks its report."""

    make_tools: MakeTools
    make_spool: Callable[[], Spool]
    channel: Channel
    """The channel through which a job asks for approval."""
    model: Callable[[str], Model]
    judge: Callable[[], Model | None]
    consent: Consent
    audit: Audit
    journal: Journal
    keep_secret: Keep
    job_prompt: str
    verdict_prompt: str
    resolve: Callable[[str], Path]
    now: Callable[[], datetime]
    added: Callable[[], Mapping[str, Tool[Any]]]
    """The tools of extensions."""
    ranker: Ranker
    router: Router
    guided_prompt: Callable[[], str]
    """The seat's guided prompt. A guided job starts with it too, so that both share one cached prefix."""
    make_room: Callable[[str, Message], Awaitable[None]]
    """Makes room in the server's cache for a role's prompts, which all start with the given message."""
    guards: Sequence[Guard]

    async def work(self, role: Role, run: Run) -> tuple[str, checks.Fault | None]:
        """Does the job. Returns its report, and what is wrong with that, if anything is."""
        await self.make_room(role.key, Message("system", self.job_prompt))
        if role.members:
            report, fault = await self._deliberate(role, run)
        else:
            turn = await self._run_turn(role, role.prompt, run.job.name, run)
            report = turn.conclusion
            fault = checks.fault_of(role, run.job.brief, turn)
        if not fault and (judge := self.judge()):
            try:
                fault = await checks.verdict_on(replace(run.so_far(), report=report), judge, self.verdict_prompt)
            except ModelError as error:
                report = f"{report}\n(The verdict model couldn't check this. {error})"
        return report, fault

    async def _deliberate(self, role: Role, run: Run) -> tuple[str, checks.Fault | None]:
        """Asks each member, and then for a verdict. Each view is kept whole, so that no summary loses a dissent."""
        turns = await asyncio.gather(
            *(self._run_turn(role, prompt, name, run) for name, prompt in role.members.items())
        )
        for turn in turns:
            if fault := checks.fault_of(role, run.job.brief, turn):
                return "", fault
        views = "\n\n".join(f"{turn.asker}: {turn.conclusion}" for turn in turns)
        brief = f"{run.job.brief}\n\n" + "\n\n".join(f"{turn.asker}: {turn.conclusion[:2000]}" for turn in turns)
        verdict = await self._run_turn(replace(role, tools=()), role.prompt, run.job.name, run, brief)
        return f"Verdict: {verdict.conclusion}\n\n{views}", checks.fault_of(role, brief, verdict)

    async def _run_turn(self, role: Role, prompt: str, name: str, run: Run, text: str = "") -> Turn:
        job = run.job
        now = self.now()
        text = text or f"{job.brief}\n\n{job.material}".strip()
        turn = Turn(
            -job.id,
            job.brief,
            Unprompted(Origin.CREW, self.channel),
            lambda event: self._follow(run, name, event),
            Errand("", sources=job.sources),
        )
        turn.asker = name
        run.turns.append(turn)
        brief = Message("user", text, note=f"{WEEKDAYS[now.weekday()].title()} {now:%Y-%m-%d %H:%M}")
        with self._loop(role, prompt, brief) as loop:
            try:
                await loop.converse(turn, _Nudger(role, run, turn))
            except AgentError as error:
                turn.error = str(error)
        return turn

    @contextlib.contextmanager
    def _loop(self, role: Role, prompt: str, brief: Message) -> Iterator[Loop]:
        toolbox = Toolbox(self.ranker, fixed=not role.ranked)
        spool = self.make_spool()
        with self.make_tools(toolbox, spool) as every:
            tools = ToolSet(self.added) if role.ranked else ToolSet()
            tools.add(role.chosen(every))
            toolbox.stock([tool.spec() for tool in tools.own.values()])
            toolbox.extend([tool.spec() for tool in tools.changing().values()])
            gate = Gate(
                tools,
                consent=self.consent,
                audit=self.audit,
                journal=self.journal,
                keep_secret=self.keep_secret,
                spool=spool,
                read_only=role.read_only,
            )
            history = JobHistory(toolbox, brief)
            model = self.model(role.key)
            own = f"{self.job_prompt}{prompt}"
            instructions = Instructions(native=own, guided=f"{self.guided_prompt()}\n\n{own}")
            yield Loop(
                model=lambda: model,
                instructions=lambda: instructions,
                acting=Acting(gate, history, self.guards),
                context=history,
                audit=self.audit,
                planner=Planner(self.router, self.ranker, tools.all, self.now),
            )

    def _follow(self, run: Run, name: str, event: Event) -> None:
        who = f"{name}: " if name != run.job.name else ""
        if isinstance(event, CallStarted):
            run.doing = f"{who}{event.summary}"
            run.log("")
        elif isinstance(event, CallEnded):
            receipt = event.receipt
            run.doing = ""
            if receipt.undo and receipt.call.tool in ("file", "document"):
                run.held |= {
                    self.resolve(str(path))
                    for key, path in receipt.call.args.items()
                    if key in ("path", "to") and path
                }
            failure = f" ({receipt.outcome}): {receipt.result[-300:]}" if receipt.outcome is not Outcome.OK else ""
            run.log(f"{who}{receipt.summary}{failure}")


class _Nudger:
    """Gives the words to add before a job's next step.

    These are the user's nudges and, after many calls that changed nothing, an order to finish. A patient role gets
    no such order.
    """

    def __init__(self, role: Role, run: Run, turn: Turn) -> None:
        self._role = role
        self._run = run
        self._turn = turn
        self._nudges_passed_on = self._receipts_counted = self._calls_without_change = 0
        self._nudge_at = FIRST_NUDGE

    def __call__(self) -> str:
        words = self._run.nudges[self._nudges_passed_on :]
        self._nudges_passed_on = len(self._run.nudges)
        for receipt in self._turn.receipts[self._receipts_counted :]:
            if receipt.tier not in (Tier.READ, None) and receipt.outcome is Outcome.OK:
                self._calls_without_change = 0
                self._nudge_at = FIRST_NUDGE
            else:
                self._calls_without_change += 1
        self._receipts_counted = len(self._turn.receipts)
        if self._calls_without_change >= self._nudge_at and not self._role.patient:
            self._nudge_at = self._calls_without_change + NEXT_NUDGE
            self._run.log(f"Nudged to commit, after {self._calls_without_change} calls with nothing to show.")
            words.append(COMMIT)
        return " ".join(words)
