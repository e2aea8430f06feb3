"""What the user has allowed for this session. Nothing here outlives the process."""

import itertools
from dataclasses import dataclass

from agents.contracts.calls import Tier
from agents.contracts.tool import Action


@dataclass(frozen=True)
class Grant:
    """A yes for the rest of the session, for one tool and one scope."""

    id: int
    tool: str
    scope: str


class Grants:
    """The grants that are in force."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, str], tuple[Grant, int]] = {}
        self._numbers = itertools.count(1)

    def all(self) -> tuple[Grant, ...]:
        return tuple(grant for grant, _ in self._held.values())

    def add(self, tool: str, action: Action) -> None:
        self._held[tool, action.scope] = Grant(next(self._numbers), tool, action.scope), action.basis

    def cover(self, tool: str, action: Action) -> bool:
        held = self._held.get((tool, action.scope))
        return action.tier is Tier.SENSITIVE and held is not None and held[1] == action.basis

    def revoke(self, number: int | None) -> tuple[Grant, ...]:
        """Revokes one grant, or all if `number` is None. Returns those that went."""
        gone = tuple(grant for grant in self.all() if number in (None, grant.id))
        for grant in gone:
            del self._held[grant.tool, grant.scope]
        return gone
