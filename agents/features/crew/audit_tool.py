"""The `audit` tool and its arguments."""

import json
from datetime import datetime
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool
from agents.gate.audit import Audit
from agents.language.periods import period_of
from agents.services.schedule.entries import Entries
from agents.services.schedule.firings import KEPT, Firings

_SEARCHED = 5000
_SHOWN = 25
_FIRING = {
    "paused: ": "A paused entry doesn't fire until the user resumes it.",
    ", waiting": "One that is waiting needs the user's yes on the Today page.",
    "fired: ": "Entries fire only while Warden runs and the computer is awake. A missed one fires once, late.",
}
"""Each note is added only if the result holds its key. Given all, a small model names them all as the reason."""


class AuditArguments(Arguments):
    """The arguments of a call to the `audit` tool."""

    action: Literal["calls", "conversation", "schedule"]
    query: str = Field(default="", max_length=200, description="words to look for")
    day: str = Field(default="", max_length=200)


class AuditTool(Tool[AuditArguments]):
    """Lets a specialist search the recorded calls, the conversation and the schedule."""

    name = "audit"
    description = "Warden's records: its calls and approvals, what was said, and what was scheduled and fired."
    cues = ""
    time_limit = 60
    arguments = AuditArguments
    reads = ("calls", "conversation", "schedule")

    def __init__(self, audit: Audit, entries: Entries, firings: Firings) -> None:
        self._audit = audit
        self._entries = entries
        self._firings = firings

    async def plan(self, args: AuditArguments, caller: Caller) -> Action:
        return Action(Tier.READ, f"Read the audit trail’s {args.action}", partial(self._read, args, caller.number))

    async def _read(self, args: AuditArguments, own: int) -> Result:
        now = self._entries.now()
        calls = await self._audit.latest(_SEARCHED)
        foreign = {each["turn"] for each in calls if each["source"]}
        rows: list[dict[str, Any]]
        if args.action == "schedule":
            rows = await self._schedule(now)
        elif args.action == "calls":
            rows = [each | {"text": _call_text(each)} for each in calls]
        else:
            said = await self._audit.transcript(_SEARCHED)
            rows = [
                each | {"text": f"{each['speaker']}: {each['text']}"} for each in said if each["speaker"] != "model"
            ]
        period = period_of(args.day, now, past=True) if args.day else None
        found = [
            each
            for each in rows
            if each.get("turn") != own
            and all(word in each["text"].casefold() for word in args.query.casefold().split())
            and (
                not period or "turn" not in each or period.start <= datetime.fromisoformat(each["at"]) < period.end
            )
        ][-_SHOWN:]
        lines = [f"{each['at'][:16]} {' '.join(each['text'].split())[:400]}" for each in found]
        lines = lines or ["The record has nothing like that."]
        quotes_a_stranger = foreign and any(
            each.get("turn", 0) in foreign or args.action == "conversation" for each in found
        )
        source = "the audit trail" if quotes_a_stranger else ""
        notes = [note for mark, note in _FIRING.items() if args.action == "schedule" and mark in "".join(lines)]
        return Result("\n".join([*lines, *notes]), source=source)

    async def _schedule(self, now: datetime) -> list[dict[str, Any]]:
        def moment(timestamp: float) -> str:
            return datetime.fromtimestamp(timestamp, now.tzinfo).isoformat(timespec="seconds")

        fired = [
            {
                "turn": each.turn,
                "at": moment(each.at),
                "text": f"fired: {each.kind} “{each.text[:150]}”, due {moment(each.due)[:16]}, {each.status}",
            }
            for each in reversed(await self._firings.latest(KEPT))
        ]
        return (
            fired
            + [
                {
                    "at": ""
                    if each.paused
                    else each.at.isoformat(),  # It would be read as the time of the pausing.
                    "text": (
                        f"{'paused' if each.paused else 'next'}: {each.kind} “{each.text[:150]}”, "
                        f"{each.repeat or 'once'}"
                    ),
                }
                for each in await self._entries.all()
            ]
        )


def _call_text(call: dict[str, Any]) -> str:
    decision = f", {call['decision']}" if call["decision"] else ""
    return (
        f"{call['tool']} {json.dumps(call['args'], ensure_ascii=False)[:120]} ({call['tier']}{decision}): "
        f"{call['outcome'] or 'never ended'}. {(call['result'] or '')[:120]} For: {(call['intent'] or '')[:80]}"
    )
