"""Whether the user agrees to a call: now, earlier in this session, or as a step of a plan."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from agents.contracts.approval import ANSWER_SECONDS, Decision, Question, visible
from agents.contracts.calls import Call, Tier
from agents.contracts.channel import Channel
from agents.contracts.events import NeedsAClick
from agents.contracts.tool import Action
from agents.gate.audit import Audit
from agents.gate.grants import Grants
from agents.gate.provenance import Provenance
from agents.language.translation import tr
from agents.language.wording import listed

_MOST_NAMED = 3


class DeniedError(Exception):
    """The user didn't say yes to a call."""


def asking(action: Action, call: Call, reason: str) -> Action:
    """`action` as one that needs a yes, if there is a `reason` for that."""
    if not reason or action.tier.asks:
        return action
    given = (
        f"{name.replace('_', ' ').capitalize()}: {value}" for name, value in call.args.items() if name != "action"
    )
    return replace(action, tier=Tier.SENSITIVE, reason=reason, detail=action.detail or "\n".join(given))


class Consent:
    """Gets the user's yes for a risky call, and records the decision in the audit trail."""

    def __init__(self, audit: Audit, provenance: Provenance, patience: float = ANSWER_SECONDS) -> None:
        self.provenance = provenance
        self.grants = Grants()
        self.patience = patience
        self._audit = audit
        self._open = 0
        self.present = asyncio.Event()
        """An event that is set except while the screen is locked. A job's question waits for it."""
        self.present.set()

    def is_asking(self) -> bool:
        return self._open > 0

    async def obtain(
        self,
        tool: str,
        action: Action,
        channel: Channel,
        *,
        entry: int,
        sources: Sequence[str],
        approved: Action | None,
        asker: str = "",
    ) -> None:
        """Raises DeniedError unless there is a yes. `approved` is what a plan's dialog showed for this call."""
        if approved and approved.target == action.target and action.tier.risk <= approved.tier.risk:
            await self._audit.decided(entry, "in the plan", action.tier)
            return
        if not sources and self.grants.cover(tool, action):
            await self._audit.decided(entry, "granted earlier", action.tier)
            return
        if not channel.is_attended:
            await self._audit.decided(entry, "left for you to answer", action.tier)
            raise DeniedError(
                f"This needs your approval, so it waits on the Today page: {visible(action.summary, keep='')}."
            )
        question = self._question(action, sources)
        if action.tier is Tier.NEVER_GRANTABLE and not channel.is_at_screen:
            channel.deliver(NeedsAClick(question))
            await self._audit.decided(entry, "no", action.tier)
            raise DeniedError(tr("It wasn't approved."))
        if asker:
            question = replace(question, asker=asker, reason=f"{asker} asks this for a job. {question.reason}")
            await self.present.wait()
        self._open += 1
        try:
            async with asyncio.timeout(self.patience):
                decision = await channel.ask(question)
        except TimeoutError:
            await self._audit.decided(entry, "no answer", action.tier)
            raise DeniedError(tr("Nobody answered the request for approval.")) from None
        finally:
            self._open -= 1
        await self._audit.decided(entry, decision.name.lower(), action.tier)
        if decision is Decision.NO:
            raise DeniedError(tr("It wasn't approved."))
        if decision is Decision.SESSION and question.scope:
            self.grants.add(tool, action)

    def _question(self, action: Action, sources: Sequence[str]) -> Question:
        named = [source[-150:] for source in sources[-_MOST_NAMED:]]
        if len(sources) > _MOST_NAMED:
            named.append("others")
        caution = f"Warden has read text from {listed(named)}, which may have prompted this." if named else ""
        scope = action.scope if action.tier is Tier.SENSITIVE and not sources else ""
        return Question(
            tier=action.tier,
            summary=visible(action.summary, keep=""),
            reason=visible(action.reason, keep=""),
            detail=visible(action.detail),
            is_diff=action.is_diff,
            scope=visible(scope, keep=""),
            seconds=self.patience,
            caution=visible(caution, keep=""),
        )
