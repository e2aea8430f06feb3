"""One star: its memories with their sources, its relations, and the means to correct or forget."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QPushButton, QSizePolicy, QStackedLayout, QVBoxLayout, QWidget
from shiboken6 import isValid

from agents.contracts.approval import visible
from agents.features.memory.entries import Entry
from agents.features.memory.feature import MemoryFeature
from agents.features.memory.graph import Concept, Relation
from agents.features.memory.voicing import counted_memories
from agents.language.wording import MONTHS
from app.windows.link import Link
from app.windows.parts import Scrolling, boxed, button, column, label, row
from app.windows.receipt import breakable

WIDTH = 330
_MOST_NEIGHBOURS = 8
# What a memory's card is doing. Each is the index of a row of its buttons.
_READING, _CORRECTING, _FORGETTING = range(3)


def _origin(memory: Entry) -> str:
    day = date.fromisoformat(memory.day)
    source = memory.source[:1].upper() + memory.source[1:]
    return f"{source} · {MONTHS[day.month - 1][:3].title()} {day.day}, {day.year}"


class _Card(QFrame):
    def __init__(self, memory: Entry, feature: Link[MemoryFeature]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._memory = memory
        self._feature = feature
        shown = f"{memory.text[:600]}…" if len(memory.text) > 600 else memory.text
        self._text = label(breakable(visible(shown)), selectable=True)
        self._editor = QPlainTextEdit()
        self._editor.setAccessibleName("The corrected memory")
        self._editor.setTabChangesFocus(True)
        self._editor.setFixedHeight(84)
        self._note = label("", "error")
        self._actions = QStackedLayout()
        cancel = partial(button, "Cancel", self._reset, "quiet")
        for buttons in (
            (button("Correct", self._correct, "quiet"), button("Forget", self._ask_to_forget, "quiet")),
            (cancel(), button("Save", self._save, "quiet")),
            (cancel(), button("Forget for good", self._forget, "quiet_danger")),
        ):
            self._actions.addWidget(boxed(row(None, *buttons, spacing=2)))
        body = column(self._text, self._editor, label(breakable(_origin(memory)), "dim"), self._note, spacing=5)
        body.addLayout(self._actions)
        body.setContentsMargins(12, 11, 8, 5)
        self.setLayout(body)
        self._reset()

    def is_in_use(self) -> bool:
        return self._actions.currentIndex() > _READING and self.isEnabled()

    def _reset(self) -> None:
        self._turn_to(_READING, note="")

    def _turn_to(self, step: int, note: str) -> None:
        self.setEnabled(True)
        self._actions.setCurrentIndex(step)
        self._text.setVisible(step != _CORRECTING)
        self._editor.setVisible(step == _CORRECTING)
        self._note.setText(note)
        self._note.setVisible(bool(note))

    def _correct(self) -> None:
        self._turn_to(_CORRECTING, note="")
        self._editor.setPlainText(self._memory.text)
        self._editor.setFocus()
        self._editor.selectAll()

    def _ask_to_forget(self) -> None:
        self._turn_to(
            _FORGETTING, "This also erases what was said of it and replaces the backups. It can’t be undone."
        )

    def _save(self) -> None:
        text = self._editor.toPlainText().strip()
        if text == self._memory.text:
            self._reset()
        elif not text:
            self._turn_to(_CORRECTING, "Write the fact, or cancel and choose Forget.")
        else:
            self._order(lambda feature: feature.galaxy.correct(self._memory.id, text), step_if_refused=_CORRECTING)

    def _forget(self) -> None:
        self._order(lambda feature: feature.galaxy.forget(self._memory.id), step_if_refused=_READING)

    def _order(self, order: Callable[[MemoryFeature], object], step_if_refused: int) -> None:
        def refused(reason: str) -> None:
            if isValid(self):
                self._turn_to(step_if_refused, reason)

        self.setEnabled(False)
        self._feature.do(order, refused)


class StarPanel(Scrolling):
    """The panel at the galaxy's side, which shows the chosen star."""

    def __init__(self, feature: Link[MemoryFeature], go_to: Callable[[int], None]) -> None:
        self._page = column(None, margin=14)
        super().__init__(self._page)
        self.setAccessibleName("Star")
        self.setFixedWidth(WIDTH)
        self._feature = feature
        self._go_to = go_to
        self._body: QWidget | None = None
        self._shown: Concept | None = None

    def show_concept(self, concept: Concept | None) -> None:
        before = self._shown
        cards = self._body.findChildren(_Card) if self._body else []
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
        close = button("Close", partial(self._go_to, 0), "quiet")
        head = row(label(breakable(visible(concept.name, "")), "title"), close)
        head.setStretch(0, 1)
        head.setAlignment(close, Qt.AlignmentFlag.AlignTop)
        count = counted_memories(concept.count)
        newest = f", the newest {len(concept.memories)}" if concept.count > len(concept.memories) else ""
        body = column(head)
        self._list(body, "Relations", concept.relations)
        body.addWidget(label(count + newest, "heading"))
        for memory in concept.memories:
            body.addWidget(_Card(memory, self._feature))
        self._list(body, "Goes with", concept.neighbours[:_MOST_NEIGHBOURS])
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
