"""A tool call, and what came of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

NOT_BEGUN = "Not carried out"
"""The summary of a call that was turned away before it was clear what it would do."""


class Tier(StrEnum):
    """How risky a call is, from least to most. The two riskiest tiers need the user's approval."""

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


class Effect(StrEnum):
    """What an action does, as its tool declares it. The tier says only how risky that is."""

    READS = "reads"
    CHANGES = "changes"
    """The action changes or sends something, and its result says what, in words for the user."""
    RUNS = "runs"
    """The action may do anything, as a command may. Its result is output, for the model to make sense of."""


class Outcome(StrEnum):
    """How a call ended."""

    OK = "ok"
    FAILED = "failed"
    """The call was tried and didn't finish."""
    DENIED = "denied"
    """The user didn't say yes."""
    REFUSED = "refused"
    """Warden wouldn't try it: no such tool, bad arguments, or against a rule."""


@dataclass(frozen=True)
class Call:
    """A request to run one tool with these arguments."""

    tool: str
    args: Mapping[str, Any]
    id: str = ""

    def same_as(self, other: "Call") -> bool:
        return (self.tool, dict(self.args)) == (other.tool, dict(other.args))


@dataclass(frozen=True)
class Option:
    """A thing that a result has named, which the user can then point to as "it" or "the second one"."""

    label: str
    args: Mapping[str, Any] = field(default_factory=dict)
    """The arguments that make a call of the same tool mean just this thing."""
    instead_of: str = ""
    """Or the words in the call that the label is to replace, as a full name does a first name."""


@dataclass(frozen=True)
class Receipt:
    """The gate's record of one call: how it was judged, how it ended, and what it returned."""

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
    effect: Effect = Effect.READS
    found: bool | None = None
    """For a search: whether there was any such thing."""
    has_steps: bool = False
    """The call made other calls, which have receipts of their own. Its account tells what came of them all."""
    options: tuple[Option, ...] = ()
    asks_for: str = ""

    @property
    def acted(self) -> bool:
        return self.outcome is Outcome.OK and self.effect is not Effect.READS

    def as_json(self) -> dict[str, Any]:
        return {"tool": self.call.tool, "args": dict(self.call.args), "tier": self.tier, "outcome": self.outcome}
