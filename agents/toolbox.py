"""Which tools the model is shown.

Their schemas open the prompt, so any change to the list costs the server all that it has cached. The list is
therefore made when the cache is lost anyway, as full as its share of the context allows. Until the next such
time a tool can only join it, at the end.
"""

import re
from collections.abc import Sequence

from agents.models.budget import schema_cost
from agents.models.messages import ToolSpec

CORE = ("shell", "file", "more")
_SHARE = 0.4
_MOST_JOINING = 3
_COMMON = frozenset("the and that this with for you your what from can are how its has not".split())  # noqa: SIM905


def relevance(spec: ToolSpec, text: str) -> float:
    text = text[-2000:].casefold()
    cued = len(set(re.findall(rf"\b(?:{spec.cues})", text))) if spec.cues else 0
    asked, described = (
        {word[:5] for word in re.findall(r"[a-z]{3,}", each)} for each in (text, spec.description.lower())
    )
    return 3 * bool(re.search(rf"\b{re.escape(spec.name)}", text)) + cued + len(asked & described - _COMMON) / 2


class Toolbox:
    def __init__(self, *, fixed: bool = False) -> None:
        """A `fixed` one always shows all that it has."""
        self._fixed = fixed
        self._all: dict[str, ToolSpec] = {}
        self.shown: tuple[ToolSpec, ...] = ()

    @property
    def names(self) -> list[str]:
        return list(self._all)

    def stock(self, specs: Sequence[ToolSpec]) -> None:
        """Where nothing else tells them apart, the earlier ones are preferred."""
        self._all |= {spec.name: spec for spec in specs}

    def refill(self, context: int, recent: str) -> None:
        shown = [spec for name, spec in self._all.items() if self._fixed or name in CORE]
        for spec in sorted(self._all.values(), key=lambda each: -relevance(each, recent)):
            if spec not in shown and schema_cost([*shown, spec]) <= _SHARE * context:
                shown.append(spec)
        # In one order whatever their rank, so that a restart finds the server's cache still good.
        self.shown = tuple(spec for spec in self._all.values() if spec in shown)

    def take_up(self, text: str) -> list[ToolSpec]:
        """The tools that suit `text` best. Those that weren't shown now are."""
        ranked = sorted(self._all.values(), key=lambda each: -relevance(each, text))[:_MOST_JOINING]
        found = [spec for spec in ranked if relevance(spec, text) >= 1]
        self.shown += tuple(spec for spec in found if spec not in self.shown)
        return found
