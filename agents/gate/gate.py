"""Validates a call, judges its tier, asks if it must, logs it, and only then runs it."""

import asyncio
import json
import logging
import os
import time
from dataclasses import dataclass, replace
from typing import Any, Protocol

from agents.contracts.approval import visible
from agents.contracts.calls import NOT_BEGUN, Call, Effect, Outcome, Receipt, Tier
from agents.contracts.channel import Channel
from agents.contracts.errors import AgentError, RefusedError, StoreError, ToolError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, BlockedError, Result, Tool, finished
from agents.gate.audit import Audit
from agents.gate.consent import Consent, DeniedError, asking
from agents.gate.journal import Journal
from agents.gate.masking import MASK
from agents.gate.safekeeping import Keep, parted
from agents.gate.spool import Spool
from agents.gate.toolset import ToolSet
from agents.language.translation import UserLanguage, speaking, tr

_OVERHEARD = "Warden heard this without its name, so it may not have been meant for Warden."
_COARSE_CLOCK = 10_000_000
"""Nanoseconds by which the time on a file can lag."""

log = logging.getLogger(__name__)


class CallingTurn(Protocol):
    """The turn that a call belongs to."""

    number: int
    text: str
    channel: Channel
    asker: str
    doubt: str
    overheard: bool

    @property
    def own_words(self) -> bool: ...

    @property
    def sources(self) -> tuple[str, ...]:
        """Where the strangers' text that the caller has read came from."""

    def calling(self, summary: str) -> None: ...

    def called(self, receipt: Receipt, *, announced: bool) -> None: ...


@dataclass
class _CallInProgress:
    """How far one call has come. It is also what a tool sees of the gate."""

    gate: "Gate"
    call: Call
    turn: CallingTurn
    sources: tuple[str, ...]
    approved: Action | None = None
    tool: Tool[Any] | None = None
    action: Action | None = None
    entry: int | None = None
    running: bool = False
    result: Result | None = None
    undo: int = 0

    @property
    def number(self) -> int:
        return self.turn.number

    @property
    def request(self) -> str:
        return self.turn.text

    @property
    def own_words(self) -> bool:
        return self.turn.own_words

    @property
    def unattended(self) -> bool:
        return not self.turn.channel.is_attended

    async def judge(self, call: Call) -> Action:
        return await self.gate._judge(_CallInProgress(self.gate, call, self.turn, self.sources))

    async def run(self, call: Call, approved: Action) -> Receipt:
        return await self.gate._run_with_receipt(
            _CallInProgress(self.gate, call, self.turn, self.sources, approved)
        )


class Gate:
    """Runs calls on a set of tools. Whatever happens to a call, it is logged and gets a receipt."""

    def __init__(
        self,
        tools: ToolSet,
        *,
        consent: Consent,
        audit: Audit,
        journal: Journal,
        spool: Spool,
        keep_secret: Keep,
        read_only: bool = False,
        language: UserLanguage = lambda: None,
    ) -> None:
        self.locked = False
        """Whether the screen is locked, so that anyone in the room may be asking."""
        self._tools = tools
        self._consent = consent
        self._audit = audit
        self._journal = journal
        self._spool = spool
        self._keep_secret = keep_secret
        self._read_only = read_only
        self.language = language

    @property
    def tools(self) -> dict[str, Tool[Any]]:
        return self._tools.all()

    async def run(self, call: Call, turn: CallingTurn) -> Receipt:
        """Takes one call through the gate. `turn` gets the receipt even if the turn is cancelled."""
        return await self._run_with_receipt(_CallInProgress(self, _storable(call), turn, turn.sources))

    async def _run_with_receipt(self, attempt: _CallInProgress) -> Receipt:
        outcome = Outcome.FAILED
        text = "Something went wrong inside Warden. The log has the details."
        instead = None
        tool = attempt.tool = self.tools.get(attempt.call.tool)
        try:
            with speaking(self.language() if tool and tool.is_translated(_action_of(attempt)) else None):
                await self._judge_and_run(attempt)
        except DeniedError as denial:
            outcome = Outcome.DENIED
            text = str(denial)
            instead = Result(text, account=text, last=True) if attempt.unattended else None
        except AgentError as error:
            refused = isinstance(error, RefusedError) or (isinstance(error, StoreError) and not attempt.running)
            outcome = Outcome.REFUSED if refused else Outcome.FAILED
            text = str(error)
            instead = (
                Result(text, source=error.source, options=error.options) if isinstance(error, ToolError) else None
            )
        except asyncio.CancelledError:
            outcome = Outcome.FAILED if attempt.running else Outcome.DENIED
            text = "It was stopped part of the way through." if attempt.running else "The request was stopped."
            raise
        except Exception:
            log.exception("The tool %s failed", attempt.call.tool)
        finally:
            if attempt.result:
                outcome = Outcome.FAILED if attempt.result.failed else Outcome.OK
            receipt = _receipt(attempt, outcome, self._spool.capped(attempt.result or instead or Result(text)))
            attempt.turn.called(receipt, announced=attempt.entry is not None)
            await self._log_end(attempt, receipt)
        return receipt

    async def _judge(self, attempt: _CallInProgress) -> Action:
        call = attempt.call
        tool = attempt.tool = self.tools.get(call.tool)
        if tool is None:
            names = ", ".join(self._tools.own)
            raise RefusedError(f"There is no tool called {call.tool!r}. The tools are: {names}.")
        if self.locked and not tool.works_while_locked and not attempt.unattended:
            raise RefusedError(locked_text())
        safe = parted(call.args, tool.keeps, attempt.request)
        action = await tool.plan(tool.parse(safe.args), attempt)
        if _action_of(attempt) not in tool.reads:
            action = safe.keeping_first(action, self._keep_secret, attempt.number)
        if action.tier is not Tier.READ and not attempt.own_words and MASK in json.dumps(dict(call.args)):
            raise RefusedError(f"{MASK} stands for a secret that is no longer kept. The user must give it again.")
        return asking(action, call, await self._objection(attempt, tool, action))

    async def _objection(self, attempt: _CallInProgress, tool: Tool[Any], action: Action) -> str:
        """Why a call needs a yes, though its tier would let it run."""
        turn = attempt.turn
        provenance = self._consent.provenance
        if attempt.sources and (reason := await asyncio.to_thread(provenance.objection, action, turn.text)):
            return reason
        if action.tier is not Tier.REVERSIBLE:
            return ""
        if turn.overheard:
            replaces = await asyncio.to_thread(any, map(os.path.lexists, action.writes))
            if replaces or _action_of(attempt) in tool.deletes:
                return _OVERHEARD
        return turn.doubt

    async def _judge_and_run(self, attempt: _CallInProgress) -> None:
        planned = attempt.action = await self._judge(attempt)
        entry = attempt.entry = await self._log_start(attempt)
        attempt.turn.calling(visible(planned.summary, keep=""))
        try:
            await self._run_if_allowed(attempt, planned, planned, entry)
        except BlockedError as blocked:
            attempt.action = blocked.action
            attempt.running = False
            await self._run_if_allowed(attempt, blocked.action, planned, entry)

    async def _run_if_allowed(self, attempt: _CallInProgress, action: Action, planned: Action, entry: int) -> None:
        tool = attempt.tool
        assert tool is not None
        if self._read_only and action.tier is not Tier.READ:
            raise RefusedError("You can only look, and that would do more.")
        if action.tier.asks:
            await self._consent.obtain(
                tool.name,
                action,
                attempt.turn.channel,
                entry=entry,
                sources=attempt.sources,
                approved=attempt.approved,
                asker=attempt.turn.asker,
            )
            if await self._judge(attempt) != planned:
                raise RefusedError("What it would touch changed while the question was open, so it wasn't done.")
        attempt.running = True
        work = asyncio.create_task(self._perform(attempt, tool, action))
        try:
            await asyncio.shield(work)
        except asyncio.CancelledError:
            if tool.interruptible or action.tier is Tier.READ:
                work.cancel()
            await asyncio.gather(work, return_exceptions=True)
            raise

    async def _perform(self, attempt: _CallInProgress, tool: Tool[Any], action: Action) -> None:
        provenance = self._consent.provenance
        began = time.time_ns() - _COARSE_CLOCK
        try:
            async with asyncio.timeout(tool.time_limit):
                given = await action.run()
            result = attempt.result = Result(given) if isinstance(given, str) else given
        except TimeoutError:
            raise AgentError(f"It took longer than {tool.time_limit:g} seconds and was stopped.") from None
        finally:
            # A command that was stopped half-way may have written something too.
            if action.writes_anywhere or (action.writes and attempt.result):
                await finished(asyncio.to_thread(provenance.mark, action, attempt.sources, began))
        if action.sends or result.is_public:
            await asyncio.to_thread(provenance.learn, action, result)
        if result.undo is not None:
            try:
                number = await self._journal.record(
                    tool.name, action.tier, self._audit.masked(_clean(action.summary)), result.undo, attempt.number
                )
                attempt.undo = 0 if result.undo == FOR_GOOD else number
            except StoreError as error:
                attempt.result = replace(result, text=f"{result.text} It can't be undone. {error}")

    async def _log_start(self, attempt: _CallInProgress) -> int:
        action = attempt.action
        turn = attempt.turn
        tier = action.tier if action else None
        secret = action.secret if action else False
        return await self._audit.begin(attempt.call, tier, turn.number, turn.text, secret=secret)

    async def _log_end(self, attempt: _CallInProgress, receipt: Receipt) -> None:
        secret = bool(
            attempt.action and attempt.action.secret and receipt.outcome is Outcome.OK and not receipt.undo
        )
        try:
            await self._audit.end(attempt.entry or await self._log_start(attempt), receipt, secret=secret)
        except StoreError as error:
            log.error("The end of a call wasn't logged: %s", error)


def locked_text() -> str:
    return tr("Unlock the screen first.")


def _receipt(attempt: _CallInProgress, outcome: Outcome, result: Result) -> Receipt:
    action = attempt.action
    summary = action.summary if action else NOT_BEGUN
    return Receipt(
        call=attempt.call,
        tier=action.tier if action else None,
        outcome=outcome,
        summary=visible(summary, keep=""),
        result=_clean(result.text),
        undo=attempt.undo,
        source=_clean(result.source),
        file=_clean(result.file),
        account=_clean(result.account),
        last=result.last,
        effect=_effect(attempt),
        found=result.found,
        options=result.options,
        asks_for=result.asks_for,
        has_steps=attempt.tool is not None and attempt.tool.has_steps,
    )


def _effect(attempt: _CallInProgress) -> Effect:
    """The effect that the tool declares, unless the call ran at the read tier, as a confined command does."""
    if attempt.tool is None or (attempt.action and attempt.action.tier is Tier.READ):
        return Effect.READS
    return attempt.tool.effect(_action_of(attempt))


def _action_of(attempt: _CallInProgress) -> str:
    default = getattr(attempt.tool, "arguments", Arguments).model_fields.get("action")
    return str(attempt.call.args.get("action") or (default and default.default))


def _clean(text: str) -> str:
    return text.encode(errors="replace").decode()


def _storable(call: Call) -> Call:
    """Replaces any half of a surrogate pair, which JSON can carry but no file, database or screen can."""
    args = json.loads(_clean(json.dumps(dict(call.args), ensure_ascii=False)))
    return replace(call, tool=_clean(call.tool[:80]), args=args)
