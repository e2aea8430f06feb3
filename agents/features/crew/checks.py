"""Whether a job did what its report says, judged from its receipts."""

import re

from agents.contracts.calls import Outcome, Tier
from agents.contracts.errors import ModelError
from agents.contracts.messages import Model
from agents.features.crew.jobs import Job
from agents.features.crew.roles import Role
from agents.models.advisers import VERDICT
from agents.models.answers import json_in
from agents.seat.guards import accounts, claims
from agents.seat.turn import Turn

DENIED = "denied"
_PASSES = re.compile(
    r"\b(?:tests?|build|checks?|suite)\b[^.\n]{0,30}?(?<!not )(?<!n't )\b(?:pass(?:es|ed|ing)?"
    r"|succeed(?:s|ed)?|green)\b(?![^.\n]*\?)",
    re.IGNORECASE,
)
_CHANGES = re.compile(
    r"(?:^|[.!]\s)\W*(?:please )?(?:fix|add|create|change|rename|delete|remove|implement|refactor|save"
    r"|schedule|set|send|move|cancel)\b",
    re.IGNORECASE,
)
Fault = tuple[str, str]
"""What went wrong with a job: a kind, by which a repeated failure is recognised, and a message."""


def fault_of(role: Role, brief: str, turn: Turn) -> Fault | None:
    receipts = turn.receipts
    done = [each for each in receipts if each.outcome is Outcome.OK]
    if turn.error:
        return f"error {turn.error}", turn.error
    undone = accounts.left_undone(receipts)
    if undone and undone.outcome is Outcome.DENIED:
        return DENIED, f"This wasn't approved: {undone.summary}."
    if turn.bluffed:
        return "bluff", "It claimed or promised work that none of its calls shows."
    if role.read_only:
        return None
    # A failing command may be the very finding that was asked for.
    asks_for_change = _CHANGES.search(brief) is not None
    if undone and (asks_for_change or undone.call.tool not in ("shell", "repo")):
        return (
            f"failed {undone.call.tool}",
            f"This didn't work: {undone.summary}. {(undone.account or undone.result)[:200]}",
        )
    commands = [each for each in receipts if each.call.tool in ("shell", "repo")]
    edits = [at for at, each in enumerate(receipts) if each.call.tool == "file" and each.undo]
    checked = (
        commands
        and commands[-1].outcome is Outcome.OK
        and max(at for at, each in enumerate(receipts) if each is commands[-1]) >= max(edits, default=0)
    )
    if _PASSES.search(turn.conclusion) and not checked:
        return "bluff", "It says that checks pass, and no command after its last change shows that."
    if asks_for_change and all(each.tier is Tier.READ for each in done):
        return "idle", f"It changed nothing. It said: {turn.conclusion[:300]}"
    if (
        claims.asks_for_work(brief)
        and not receipts
        and not claims.asks_for_words(brief)
        and "plan" not in brief.lower()
    ):
        return "idle", f"It made no call. It said: {turn.conclusion[:300]}"
    return None


async def verdict_on(job: Job, model: Model, prompt: str) -> Fault | None:
    """Asks `model` whether the job did what was asked. Raises ModelError if it gives no usable verdict."""
    calls = "\n".join(job.deeds) or "None."
    case = f"Request: {job.request[:1000]}\nBrief: {job.brief[:2000]}\nCalls:\n{calls}\nReport: {job.report[:3000]}"
    try:
        verdict = json_in(await model.answer(f"{prompt}\n{case}", schema=VERDICT))
        return None if verdict["fits"] is True else ("verdict", f"The check found: {str(verdict['reason'])[:300]}")
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError("The verdict was garbled.") from error
