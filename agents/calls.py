"""A tool call, and what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Tier(StrEnum):
    READ = "read"
    REVERSIBLE = "reversible"
    SENSITIVE = "sensitive"
    NEVER_GRANTABLE = "never_grantable"

    @property
    def risk(self) -> int:
        return list(Tier).index(self)

    @property
    def asks(self) -> bool:
        return self in (Tier.SENSITIVE, Tier.NEVER_GRANTABLE)


class Outcome(StrEnum):
    OK = "ok"
    FAILED = "failed"
    """It was tried and didn't finish."""
    DENIED = "denied"
    """The user didn't say yes."""
    REFUSED = "refused"
    """Warden wouldn't try it: no such tool, bad arguments, or against a rule."""


@dataclass(frozen=True)
class Call:
    tool: str
    args: Mapping[str, Any]
    id: str = ""

    def same_as(self, other: "Call") -> bool:
        return (self.tool, dict(self.args)) == (other.tool, dict(other.args))


@dataclass(frozen=True)
class Receipt:
    call: Call
    tier: Tier | None
    """None for a call that was turned away before it could be judged."""
    outcome: Outcome
    summary: str
    result: str
    undo: int = 0
    """Its number in the undo journal, if it has one."""
    source: str = ""
    """Where the result came from, if a stranger may have written it."""
    file: str = ""
    account: str = ""
    last: bool = False

    def as_json(self) -> dict[str, Any]:
        return {"tool": self.call.tool, "args": dict(self.call.args), "tier": self.tier, "outcome": self.outcome}
