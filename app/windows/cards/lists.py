"""A list whose entries can be ticked off."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from agents.features.lists.feature import ListsFeature
from agents.features.lists.tool import list_label
from agents.language.translation import tr
from app.windows.cards.card import Card
from app.windows.kit import Kit
from app.windows.lines import field, shortened
from app.windows.parts import Elided, button, capitalised, column, discard, label, led_by, row

_MORE = 30
_AT_ONCE = 8


class _Entry(QWidget):
    def __init__(self, item: str) -> None:
        super().__init__()
        self.box = QCheckBox()
        self.box.setProperty("role", "tick")
        self.box.setAccessibleName(item[:200])
        self._words = label(shortened(item))
        self.setLayout(led_by(self.box, self._words, spacing=8))
        self.setContentsMargins(12, 3, 12, 3)

    def set_done(self, is_done: bool) -> None:
        self.box.setChecked(is_done)
        font = self._words.font()
        font.setStrikeOut(is_done)
        self._words.setFont(font)
        self._words.setEnabled(not is_done)


class ListCard(Card):
    """One list. An entry that is ticked off stays until the card goes out of sight, and can be unticked."""

    def __init__(self, kit: Kit, name: str, most: int, *, can_add: bool = True) -> None:
        super().__init__(kit, ("list", name))
        self._name = name
        self._most = most
        self._items: list[str] = []
        self._entries: dict[str, _Entry] = {}
        self._rows = column(spacing=0)
        title = capitalised(list_label(name))
        heading = Elided(title, "heading")
        heading.setContentsMargins(14, 10, 14, 4)
        self._more = button("", self._show_more, "quiet")
        self.adding = field(f"{tr('Add an entry')}: {title}", tr("Add an entry"))
        self.adding.setProperty("role", "bare")
        self.adding.setMaxLength(1000)
        self.adding.returnPressed.connect(self._add)
        self.body.addWidget(heading)
        self.body.addLayout(self._rows)
        self.body.addLayout(row(self.adding, self._more, spacing=4, margin=6))
        self.adding.setVisible(can_add)
        self._more.hide()

    @property
    def shows_entries(self) -> bool:
        return bool(self._entries)

    def load(self) -> None:
        self.fetch(ListsFeature, ListsFeature.lists, lambda lists: self._show(lists.get(self._name, [])))

    def hideEvent(self, event: QHideEvent) -> None:
        for item in self._entries.keys() - set(self._items):
            discard(self._entries.pop(item))

    def complain(self, problem: str) -> None:
        super().complain(problem)
        if problem:
            self._mark()

    def _show(self, items: list[str]) -> None:
        self._items = items
        new = [item for item in items[: self._most] if item not in self._entries]
        for item in new[:_AT_ONCE]:
            entry = self._entries[item] = _Entry(item)
            entry.box.clicked.connect(partial(self._tick, item))
            self._rows.addWidget(entry)
            self.setTabOrder(entry.box, self.adding)
        if new[_AT_ONCE:]:
            QTimer.singleShot(1, self, lambda: self._show(self._items))
        self._mark()
        further = len(items[self._most :])
        self._more.setText(tr("Show more ({count})", count=further))
        self._more.setVisible(bool(further))

    def _mark(self) -> None:
        for item, entry in self._entries.items():
            entry.set_done(item not in self._items)

    def _show_more(self) -> None:
        self._most += _MORE
        self._show(self._items)

    def _tick(self, item: str, *_: object) -> None:
        is_done = self._entries[item].box.isChecked()
        request = tr("Tick off an entry") if is_done else tr("Add an entry")
        self.order(
            request, "todo", action="remove" if is_done else "add", list=self._name, item=item, as_written=True
        )

    def _add(self) -> None:
        def added() -> None:
            if self.adding.text().startswith(typed):  # The user may be typing the next one already.
                self.adding.setText(self.adding.text().removeprefix(typed))
            self._most = max(self._most, min(len(self._items) + 1, 2 * _MORE))

        typed = self.adding.text()
        if typed.strip():
            self.order(
                tr("Add an entry"), "todo", added, action="add", list=self._name, item=typed, as_written=True
            )
