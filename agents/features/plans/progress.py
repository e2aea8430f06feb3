"""How far a turn's planned work has come, and what may be tried next."""

import json
from dataclasses import dataclass, field
from typing import Literal

from agents.contracts.calls import Call
from agents.contracts.errors import RefusedError
from agents.contracts.tool import Result
from agents.features.plans.steps import Step
from agents.language.wording import listed

MAX_RETRIES = 2
MAX_PLANS = 2

Status = Literal["done", "retry", "replan", "gave_up"]
_NEXT = {
    "retry": 'Call plan with action "retry" and one step that does the failed one another way.',
    "replan": 'Call plan with action "propose" and a different plan for what is left.',
}


@dataclass
class Progress:
    """The steps that one turn has done and has left, and how many plans and retries it has used."""

    plans: int = 0
    retries: int = 0
    done: list[str] = field(default_factory=list)
    left: list[Step] = field(default_factory=list)
    """The step that failed, and those after it."""
    failures: list[tuple[int, Call]] = field(default_factory=list)
    """The calls that failed, each with the number of steps that were done by then."""

    def steps_for(self, action: str, given: list[Step]) -> list[Step]:
        """The steps to run for a new plan or a retry. Raises RefusedError if the rules forbid it."""
        if action == "retry":
            if not self.left or self.retries >= MAX_RETRIES:
                raise RefusedError(f"There is no retry to make. {_NEXT['replan']}")
            # The failed step's check stays, so that a retry can't pass by lowering the bar.
            failed = self.left[0]
            last = given[-1].model_copy(update={"check": failed.check, "path": failed.file, "text": failed.text})
            given = [*given[:-1], last]
            rest = self.left[1:]
        elif self.left and self.plans >= MAX_PLANS:
            raise RefusedError(f"There is no new plan to make. {_NEXT['retry']}")
        else:
            rest = []
        if any(when == len(self.done) and call.same_as(given[0].call) for when, call in self.failures):
            raise RefusedError("That is the very call that failed, and nothing has changed since. Try another way.")
        return [*given, *rest]

    def begin(self, action: str) -> None:
        if action == "retry":
            self.retries += 1
        else:
            self.plans += 1
            self.retries = 0

    def succeeded(self) -> Result:
        result = self._result("done", {}, f"I did all of it: {listed(self.done)}.")
        self.plans = 0
        self.done = []
        self.left = []
        self.failures = []
        return result

    def failed(self, left: list[Step], summary: str, why: str, *, final: bool) -> Result:
        self.left = left
        self.failures.append((len(self.done), left[0].call))
        spent = self.retries >= MAX_RETRIES
        status: Status
        if final or (spent and self.plans >= MAX_PLANS):
            status = "gave_up"
        elif spent:
            status = "replan"
        else:
            status = "retry"
        facts = {"failed": {"step": summary, "why": why}, "not_started": len(left) - 1, "next": _NEXT.get(status)}
        done = f"Done: {listed(self.done)}. " if self.done else ""
        account = f"I didn't finish. {done}This failed: {summary}. {why}"
        if len(left) > 1:
            account += f" Steps not started: {len(left) - 1}."
        return self._result(status, facts, account)

    def _result(self, status: Status, facts: dict[str, object], account: str) -> Result:
        text = json.dumps({"status": status, "done": self.done, **facts}, ensure_ascii=False)
        return Result(text, failed=status != "done", account=account, last=status == "gave_up")
