"""The `plan` tool, which runs several tool calls under one approval."""

import asyncio
import json
import textwrap
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Literal
from weakref import WeakKeyDictionary

from pydantic import Field

from agents.contracts.calls import Outcome
from agents.contracts.errors import AgentError, RefusedError
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool
from agents.features.plans.progress import Progress
from agents.features.plans.steps import Step
from agents.gate.places import Places
from agents.language.wording import counted

MAX_STEPS = 12


class PlanArguments(Arguments):
    """The arguments of the `plan` tool."""

    action: Literal["propose", "retry"] = "propose"
    goal: str = Field(default="", max_length=300)
    steps: list[Step] = Field(min_length=1, max_length=MAX_STEPS)


class PlanTool(Tool[PlanArguments]):
    """Has every step of a plan judged, asks once for them all, and then runs and checks them in order."""

    name = "plan"
    description = "Do several tool calls in order under one approval, each with a check that it worked."
    cues = r"plan\b|steps?\b|then\b|after that|fill (?:in|out)|form\b"
    time_limit = 4 * 3600
    interruptible = True
    arguments = PlanArguments
    has_steps = True

    def __init__(self, places: Places, objection: Callable[[str], Awaitable[str]]) -> None:
        self._places = places
        self._objection = objection
        self._progress: WeakKeyDictionary[object, Progress] = WeakKeyDictionary()
        self._passed = ""

    async def plan(self, args: PlanArguments, caller: Caller) -> Action:
        """Makes one action of all the steps.

        A retry asks afresh for all that is left, since the steps after it now build on something else.
        """
        progress = self._progress.setdefault(caller.turn, Progress())
        steps = progress.steps_for(args.action, args.steps)
        actions = [await self._checked(number, step, caller) for number, step in enumerate(steps, 1)]
        asked = json.dumps({"request": caller.request, "steps": [step.model_dump() for step in steps]})
        if asked != self._passed and (objection := await self._objection(asked)):
            raise RefusedError(f"The judge turned the plan down: {objection}")
        self._passed = asked
        riskiest = max(actions, key=lambda action: action.tier.risk)
        goal = " ".join(args.goal.split()).rstrip(".")
        purpose = f": {goal}" if goal else ""
        verb = "Try again in" if args.action == "retry" else "Take"
        return Action(
            riskiest.tier,
            f"{verb} {counted(len(steps), 'step')}{purpose}",
            partial(self._carry_out, args.action, list(zip(steps, actions, strict=True)), progress, caller),
            reason=f"{riskiest.reason} Anything beyond these steps will ask again.",
            detail="\n\n".join(map(_shown, range(1, len(steps) + 1), steps, actions)),
            target="\n".join(action.target for action in actions),
        )

    async def _checked(self, number: int, step: Step, caller: Caller) -> Action:
        try:
            if step.tool in (self.name, "undo"):
                raise RefusedError(f"{step.tool} can't be a step.")
            await asyncio.to_thread(step.require_checkable, self._places)
            action = await caller.judge(step.call)
        except AgentError as error:
            raise RefusedError(f"Step {number} won't do, so nothing was started. {error}") from error
        return action.beyond or action

    async def _carry_out(
        self, how: str, steps: list[tuple[Step, Action]], progress: Progress, caller: Caller
    ) -> Result:
        progress.begin(how)
        for index, (step, approved) in enumerate(steps):
            receipt = await caller.run(step.call, approved)
            summary = f"{receipt.summary[0].lower()}{receipt.summary[1:]}"
            if not await asyncio.to_thread(step.is_met, receipt, self._places):
                ran = receipt.outcome is Outcome.OK
                why = (
                    f"It ran, but it isn't so that {step.criterion}." if ran else receipt.account or receipt.result
                )
                left = [each for each, _ in steps[index:]]
                return progress.failed(left, summary, why[:300], final=receipt.outcome is Outcome.DENIED)
            progress.done.append(summary)
        return progress.succeeded()


def _shown(number: int, step: Step, action: Action) -> str:
    # A harmless step is shown in full too, since a later one may run what it writes.
    detail = action.detail if action.tier.asks else json.dumps(step.args, ensure_ascii=False)
    body = "\n".join(filter(None, (detail, f"Done when {' '.join(step.criterion.split())}.")))
    return f"{number}. {' '.join(action.summary.split())}\n{textwrap.indent(body, '   ', lambda _: True)}"
