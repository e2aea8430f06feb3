"""The Memory page: a plain list of the facts that Warden remembers."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.features.memory.entries import Entry
from agents.features.memory.feature import MemoryFeature
from agents.language.translation import tr
from app.windows.fact import FactCard, origin_of
from app.windows.form import Form
from app.windows.kit import Kit
from app.windows.lines import Row, card, field, more, nothing
from app.windows.page import Page
from app.windows.parts import button, column

_MORE = 40
_Shown = tuple[list[Entry], int, str, int]
"""The facts, how many there are, the search, and the number of the one that is open."""


class MemoryPage(Page[MemoryFeature]):
    """Lists and searches the facts. One opens in its place, to be corrected or forgotten."""

    def __init__(self, kit: Kit, open_galaxy: Callable[[], None]) -> None:
        self._search = field(tr("Search your memory"))
        self._fact = field(tr("Fact"), tr("Such as: My passport is in the top drawer"))
        self._form = Form([("", self._fact)], button(tr("Remember"), self._remember, "primary"))
        tools = [button(tr("Show the galaxy"), open_galaxy), button(tr("Add a fact"), self._add, "primary")]
        super().__init__(kit.link(MemoryFeature), tr("Memory"), self._form, self._search, tools=tools)
        self._most = _MORE
        self._opened = 0
        self.follow(self._search)

    def load(self) -> None:
        words, most, opened = self._search.text().strip(), self._most, self._opened

        async def query(feature: MemoryFeature) -> _Shown:
            return *await feature.facts(words, most), words, opened

        self.fetch(query, self._drawn)

    def _drawn(self, shown: _Shown) -> QVBoxLayout:
        facts, count, words, opened = shown
        if facts:
            return column(card(self._lines(facts, count, opened)))
        if words:
            return column(nothing(tr("Warden remembers nothing like that.")))
        empty = tr("Warden remembers nothing yet. What you ask it to remember appears here.")
        return column(nothing(empty, button(tr("Add a fact"), self._add)))

    def _lines(self, facts: list[Entry], count: int, opened: int) -> Iterator[QWidget]:
        for fact in facts:
            if fact.id == opened:
                made = FactCard(fact, self.feature, role="")
                QTimer.singleShot(0, made, made.setFocus)
                yield made
            else:
                yield Row(None, fact.text, origin_of(fact), partial(self._open, fact.id))
        if count > len(facts):
            yield more(count - len(facts), self._show_more)

    def _open(self, number: int) -> None:
        self._opened = number
        self.load()

    def _show_more(self) -> None:
        self._most += _MORE
        self.load()

    def _add(self) -> None:
        self._form.open(tr("Add a fact"))

    def _remember(self) -> None:
        if text := self._fact.text().strip():
            self.order(
                tr("Remember this: {fact}", fact=text), "memory", self._form.hide, action="remember", text=text
            )
        else:
            self.complain(tr("Write what it is."))
