"""The guards, which stand between a model and a wrong result. The loop is given a list of them."""

from collections.abc import Sequence

from agents.contracts.calls import Call, Receipt
from agents.seat.guards import accounts
from agents.seat.guards.filter import Filter
from agents.seat.guards.honesty import Honesty
from agents.seat.guards.stray import Stray
from agents.seat.turn import Turn


class Guard:
    """A guard overrides the checks that it makes. The others let the model have its way."""

    requires_a_call = False
    """Whether an order must end in a call, and an answer about the user's data must rest on one."""

    def filters(self, turn: Turn, tools: Sequence[str]) -> list[Filter]:
        """Makes its filters for one message of the model's."""
        return []

    def stops(self, call: Call, receipts: Sequence[Receipt]) -> bool:
        """Whether the model must come to an end instead of making `call`."""
        return False

    def changes(self, receipts: Sequence[Receipt]) -> str:
        """What code tells the user of the changes that were made."""
        return ""

    def left_undone(self, receipts: Sequence[Receipt]) -> Receipt | None:
        """A call that came to nothing, of which code must tell the user."""
        return None


class StrayGuard(Guard):
    """Recovers calls that were written as text, and holds back garbage."""

    def filters(self, turn: Turn, tools: Sequence[str]) -> list[Filter]:
        return [Stray(tools)]


class ClaimGuard(Guard):
    """Has code tell what was changed, and keeps the model's words from standing in for a call."""

    requires_a_call = True

    def filters(self, turn: Turn, tools: Sequence[str]) -> list[Filter]:
        return [Honesty(turn.text, turn.receipts, turn.read)]

    def changes(self, receipts: Sequence[Receipt]) -> str:
        return accounts.changes(receipts)


class FailureGuard(Guard):
    """Keeps a reply from glossing over a call that came to nothing."""

    def left_undone(self, receipts: Sequence[Receipt]) -> Receipt | None:
        return accounts.left_undone(receipts)


class CirclingGuard(Guard):
    """Stops a model that makes the same call again and again."""

    def stops(self, call: Call, receipts: Sequence[Receipt]) -> bool:
        return accounts.is_circling(call, receipts)


GUARDS = (StrayGuard(), ClaimGuard(), FailureGuard(), CirclingGuard())
"""In the order in which their filters read the stream."""
