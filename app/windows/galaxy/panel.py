"""One star: its memories with their sources, its relations, and the means to correct or forget."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QVBoxLayout, QWidget

from agents.contracts.approval import visible
from agents.features.memory.feature import MemoryFeature
from agents.features.memory.graph import Concept, Relation
from agents.language.translation import tr
from app.windows.fact import FactCard, counted_memories
from app.windows.link import Link
from app.windows.parts import Scrolling, boxed, breakable, button, column, label, row

WIDTH = 330
_MOST_NEIGHBOURS = 8


class StarPanel(Scrolling):
    """The panel at the galaxy's side, which shows the chosen star."""

    def __init__(self, feature: Link[MemoryFeature], go_to: Callable[[int], None]) -> None:
        self._page = column(None, margin=14)
        super().__init__(self._page)
        self.setAccessibleName(tr("Star"))
        self.setFixedWidth(WIDTH)
        self._feature = feature
        self._go_to = go_to
        self._body: QWidget | None = None
        self._shown: Concept | None = None

    def show_concept(self, concept: Concept | None) -> None:
        before = self._shown
        cards = self._body.findChildren(FactCard) if self._body else []
        same_star = bool(before and concept and before.id == concept.id)
        if same_star and before and concept and {*before.memories} <= {*concept.memories}:
            waiting = any(not each.isEnabled() for each in cards)
            if not waiting and (concept == before or any(each.is_in_use() for each in cards)):
                return
        self._shown = concept
        if self._body:
            self._body.hide()
            self._body.deleteLater()
        self._body = boxed(self._described(concept)) if concept else None
        if self._body:
            self._page.insertWidget(0, self._body)
        if not same_star:
            self.verticalScrollBar().setValue(0)
        self.setVisible(concept is not None)

    def _described(self, concept: Concept) -> QVBoxLayout:
        close = button(tr("Close"), partial(self._go_to, 0), "quiet")
        head = row(label(breakable(visible(concept.name, "")), "title"), close)
        head.setStretch(0, 1)
        head.setAlignment(close, Qt.AlignmentFlag.AlignTop)
        count = counted_memories(concept.count)
        newest = (
            f" · {tr('the newest {count}', count=len(concept.memories))}"
            if concept.count > len(concept.memories)
            else ""
        )
        body = column(head)
        self._list(body, tr("Relations"), concept.relations)
        body.addWidget(label(count + newest, "heading"))
        for memory in concept.memories:
            body.addWidget(FactCard(memory, self._feature))
        self._list(body, tr("Goes with"), concept.neighbours[:_MOST_NEIGHBOURS])
        return body

    def _list(self, body: QVBoxLayout, title: str, relations: Sequence[Relation]) -> None:
        if relations:
            body.addSpacing(4)
            body.addLayout(column(label(title, "heading"), *map(self._link, relations), spacing=0))
            body.addSpacing(4)

    def _link(self, relation: Relation) -> QPushButton:
        words = self.fontMetrics().elidedText(visible(relation.words, ""), Qt.TextElideMode.ElideMiddle, WIDTH - 64)
        link = button(words.replace("&", "&&"), partial(self._go_to, relation.other), "link")
        link.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return link
