"""Cuts long results down to what a small model can take, and keeps the rest for it to ask for."""

import itertools
from dataclasses import replace

from agents.contracts.errors import RefusedError
from agents.contracts.tool import MAX_RESULT, PAGE, Result

KEPT_RESULTS = 10
_END = 700


class Spool:
    """Keeps the last few long results, so that the model can read them page by page."""

    def __init__(self, how_to_read_on: str) -> None:
        """`how_to_read_on` is for the model, with places for the result's {number} and for the {start}."""
        self._how_to_read_on = how_to_read_on
        self._kept: dict[int, Result] = {}
        self._numbers = itertools.count(1)

    def capped(self, result: Result) -> Result:
        """Cuts the middle out of a long result. The end stays, since that is where a command says how it went."""
        text = result.text
        if len(text) <= MAX_RESULT:
            return result
        number = next(self._numbers)
        start = PAGE - _END - 50
        self._kept = dict([*self._kept.items(), (number, result)][-KEPT_RESULTS:])
        gap = f"[{len(text) - start - _END:,} characters left out. {self._how(number, start)}]"
        return replace(result, text=f"{text[:start]}\n{gap}\n{text[-_END:]}")

    def page(self, number: int, start: int) -> Result:
        if number not in self._kept:
            raise RefusedError(f"Result {number} is no longer kept. Make the call again.")
        whole = self._kept[number]
        more = f"\n[{self._how(number, start + PAGE)}]" if len(whole.text) > start + PAGE else ""
        return Result(whole.text[start : start + PAGE] + more or "That is all of it.", source=whole.source)

    def _how(self, number: int, start: int) -> str:
        return self._how_to_read_on.format(number=number, start=start)
