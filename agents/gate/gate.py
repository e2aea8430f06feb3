"""Validates a call, judges its tier, asks if it must, logs it, and only then runs it."""

import asyncio
import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from agents.calls import Call, Outcome, Receipt, Tier
from agents.errors import AgentError, RefusedError, StoreError
from agents.gate.approval import ANSWER_SECONDS, Approver, Decision, Question, visible
from agents.gate.audit import Audit
from agents.tools.tool import Action, Tool

LOCKED = "Unlock the screen first."
_WHILE_LOCKED = ("clock", "timer", "alarm", "volume", "media")

log = logging.getLogger(__name__)


class Witness(Protocol):
    def calling(self, summary: str) -> None: ...

    def called(self, receipt: Receipt) -> None: ...


class _DeniedError(Exception):
    pass


@dataclass
class _Passage:
    """How far one call has come."""

    call: Call
    action: Action | None = None
    entry: int | None = None
    running: bool = False


class Gate:
    def __init__(
        self, tools: Sequence[Tool[Any]], audit: Audit, approver: Approver, patience: float = ANSWER_SECONDS
    ) -> None:
        self.specs = tuple(tool.spec() for tool in tools)
        self._tools = {tool.name: tool for tool in tools}
        self._audit = audit
        self._approver = approver
        self._patience = patience
        self.locked = False
        """Whether the screen is locked, so that anyone in the room may be asking."""
        self._grants: set[tuple[str, str]] = set()

    async def run(self, call: Call, witness: Witness) -> None:
        """`witness` gets exactly one receipt, even if the turn is cancelled."""
        passage = _Passage(_storable(call))
        outcome, result = Outcome.FAILED, "Something went wrong inside Warden. The log has the details."
        try:
            outcome, result = Outcome.OK, await self._pass(passage, witness)
        except _DeniedError as denial:
            outcome, result = Outcome.DENIED, str(denial)
        except AgentError as error:
            refused = isinstance(error, RefusedError) or (isinstance(error, StoreError) and not passage.running)
            outcome, result = Outcome.REFUSED if refused else Outcome.FAILED, str(error)
        except asyncio.CancelledError:
            outcome = Outcome.FAILED if passage.running else Outcome.DENIED
            result = "It was stopped part of the way through." if passage.running else "The request was stopped."
            raise
        except Exception:
            log.exception("The tool %s failed", call.tool)
        finally:
            action = passage.action
            tier, summary = (action.tier, action.summary) if action else (None, f"Use {passage.call.tool}")
            receipt = Receipt(passage.call, tier, outcome, visible(summary, ""), _clean(result))
            witness.called(receipt)
            await self._close(passage, receipt)

    async def _pass(self, passage: _Passage, witness: Witness) -> str:
        call = passage.call
        tool = self._tools.get(call.tool)
        if tool is None:
            raise RefusedError(f"There is no tool called {call.tool!r}. The tools are: {', '.join(self._tools)}.")
        if self.locked and tool.name not in _WHILE_LOCKED:
            raise RefusedError(LOCKED)
        args = tool.parse(call.args)
        action = passage.action = await tool.plan(args)
        entry = passage.entry = await self._audit.begin(call, action.tier)
        witness.calling(visible(action.summary, ""))
        if action.tier in (Tier.SENSITIVE, Tier.NEVER_GRANTABLE):
            await self._approve(tool.name, action, entry)
            if await tool.plan(args) != action:
                raise RefusedError("What it would touch changed while the question was open, so it wasn't done.")
        passage.running = True
        try:
            async with asyncio.timeout(tool.time_limit):
                return await action.run()
        except TimeoutError:
            raise AgentError(f"It took longer than {tool.time_limit:g} seconds and was stopped.") from None

    async def _approve(self, tool: str, action: Action, entry: int) -> None:
        scope = action.scope if action.tier is Tier.SENSITIVE else ""
        if (tool, scope) in self._grants:
            await self._audit.decided(entry, "granted earlier")
            return
        question = Question(
            action.tier,
            visible(action.summary, ""),
            action.reason,
            visible(action.detail),
            action.is_diff,
            visible(scope, ""),
            self._patience,
        )
        try:
            async with asyncio.timeout(self._patience):
                decision = await self._approver(question)
        except TimeoutError:
            await self._audit.decided(entry, "no answer")
            raise _DeniedError("Nobody answered the request for approval.") from None
        await self._audit.decided(entry, decision.name.lower())
        if decision is Decision.NO:
            raise _DeniedError("It wasn't approved.")
        if decision is Decision.SESSION and scope:
            self._grants.add((tool, scope))

    async def _close(self, passage: _Passage, receipt: Receipt) -> None:
        try:
            await self._audit.end(passage.entry or await self._audit.begin(passage.call, receipt.tier), receipt)
        except StoreError as error:
            log.error("The end of a call wasn't logged: %s", error)


def _clean(text: str) -> str:
    return text.encode(errors="replace").decode()


def _storable(call: Call) -> Call:
    """JSON can carry half of a surrogate pair, which no file, database or screen can."""
    args = json.loads(_clean(json.dumps(dict(call.args), ensure_ascii=False)))
    return replace(call, tool=_clean(call.tool[:80]), args=args)
