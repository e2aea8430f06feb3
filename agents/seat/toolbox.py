"""Which tools the model is shown.

Their schemas open the prompt, so any change to the list costs the server all that it has cached. The list is
therefore made when the cache is lost anyway, as full as its share of the context allows. Until the next such
time a tool can only join it, at the end.

With tools from extensions there is a ceiling, and the least fitting make way.
"""

import re
from collections.abc import Sequence

from agents.contracts.messages import ToolSpec
from agents.models.budget import schema_cost
from agents.models.ranking import Ranker

_SHARE = 0.4
MOST_TOKENS = 1750
"""By the estimate, which leaves out names and wrapping: under 2,500 on the wire."""
_ROOM_TO_JOIN = 600
_MOST_JOINING = 3
_MOST_JOINING_OF_MANY = 10
_MEANING_WEIGHT = 12
_LEAST_NEARNESS = 0.08
_WORTH_THE_CACHE = 1.8
_MOST_NAMED = 40
_COMMON = frozenset("the and that this with for you your what from can are how its has not".split())  # noqa: SIM905


def relevance(spec: ToolSpec, text: str) -> float:
    text = text[-2000:].casefold()
    cued = len(set(re.findall(rf"\b(?:{spec.cues})", text))) if spec.cues else 0
    asked = _word_starts(text)
    described = _word_starts(spec.description.lower())
    named = 3 if re.search(rf"\b{re.escape(spec.name)}", text) else 0
    return named + cued + len(asked & (described - _COMMON)) / 2


def _word_starts(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{3,}", text)}


def _described(spec: ToolSpec) -> str:
    return f"{spec.name.replace('_', ' ')}: {spec.description}"


class Toolbox:
    """Holds the specs of all tools, and chooses those that are `shown` in the prompt."""

    def __init__(self, ranker: Ranker | None = None, *, fixed: bool = False) -> None:
        """A `fixed` toolbox always shows all the tools that it has."""
        self._ranker = ranker
        self._fixed = fixed
        self._own: dict[str, ToolSpec] = {}
        self._added: dict[str, ToolSpec] = {}
        self._sensed: tuple[str, dict[str, float]] = "", {}
        self._context = 0
        self.shown: tuple[ToolSpec, ...] = ()

    @property
    def names(self) -> list[str]:
        return list(self._all)

    @property
    def some_names(self) -> str:
        return ", ".join(self.names[:_MOST_NAMED])

    def stock(self, specs: Sequence[ToolSpec]) -> None:
        """Adds Warden's own tools. Where nothing else tells them apart, the earlier ones are preferred."""
        self._own |= {spec.name: spec for spec in specs}

    def extend(self, specs: Sequence[ToolSpec]) -> None:
        """Replaces the tools that come from extensions."""
        had_any = bool(self._added)
        self._added = {spec.name: spec for spec in specs}
        self.shown = tuple(spec for spec in self.shown if self._all.get(spec.name) == spec)
        if self.shown and had_any != bool(specs):
            self.refill(self._context, "")

    async def sense(self, text: str) -> None:
        """Measures how near each tool is to `text` in meaning, for `take_up`. Among many, words aren't enough."""
        if self._added and self._ranker:
            specs = list(self._all.values())
            nearness = await self._ranker.nearness(text, [*map(_described, specs)])
            self._sensed = text, {spec.name: near for spec, near in zip(specs, nearness, strict=True)}

    def refill(self, context: int, recent: str) -> None:
        self._context = context
        room = min(_SHARE * context, MOST_TOKENS - _ROOM_TO_JOIN) if self._added else _SHARE * context
        shown = [spec for spec in self._own.values() if self._fixed or spec.is_always_shown]
        for spec in sorted(self._own.values(), key=lambda each: -relevance(each, recent)):
            if spec not in shown and schema_cost([*shown, spec]) <= room:
                shown.append(spec)
        # In one order whatever their rank, so that a restart finds the server's cache still good.
        self.shown = tuple(spec for spec in self._own.values() if spec in shown)

    def take_up(self, text: str, also: Sequence[str] = ()) -> list[ToolSpec]:
        """Returns the tools that suit `text` best, and adds them and those named in `also` to the shown ones."""
        near = self._sensed[1] if self._sensed[0] == text else {}
        fit = {
            name: relevance(spec, text) + _MEANING_WEIGHT * max(0, near.get(name, 0) - _LEAST_NEARNESS)
            for name, spec in self._all.items()
        }
        ranked = sorted(self._all.values(), key=lambda each: -fit[each.name])
        most = _MOST_JOINING_OF_MANY if self._added else _MOST_JOINING
        found = [spec for spec in ranked[:most] if fit[spec.name] >= 1]
        if self._added and all(
            spec in self.shown for spec in found[:_MOST_JOINING] if fit[spec.name] >= _WORTH_THE_CACHE
        ):
            found = [spec for spec in found if spec in self.shown]
        wanted = [*(self._all[name] for name in also if name in self._all), *found]
        shown = [*self.shown, *{spec.name: spec for spec in wanted if spec not in self.shown}.values()]
        spare = sorted(
            (spec for spec in reversed(shown) if not spec.is_always_shown),
            key=lambda each: (each.name in also, fit[each.name]),
        )
        while self._added and spare and schema_cost(shown) > MOST_TOKENS:
            shown.remove(spare.pop(0))
        self.shown = tuple(shown)
        return [spec for spec in found if spec in shown]

    @property
    def _all(self) -> dict[str, ToolSpec]:
        return self._own | self._added
