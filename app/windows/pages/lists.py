"""The Lists page."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from agents.features.lists.feature import ListsFeature
from agents.language.list_names import SHOPPING, TO_DO, list_name
from agents.language.translation import tr
from app.windows.cards.lists import ListCard
from app.windows.form import Form
from app.windows.kit import Kit
from app.windows.lines import field
from app.windows.page import Page
from app.windows.parts import button, column, discard, reveal

_ENTRIES = 15
_USUAL = (TO_DO, SHOPPING)


class ListsPage(Page[ListsFeature]):
    """A card for each list. The two usual ones are always there, and another lasts while it has entries."""

    def __init__(self, kit: Kit) -> None:
        self._name = field(tr("Name"), tr("Such as Packing"))
        self._name.setMaxLength(80)
        self._form = Form([(tr("Name"), self._name)], button(tr("Create"), self._create, "primary"))
        self._column = column(spacing=12)
        new = button(tr("New list"), lambda: self._form.open(tr("New list")), "primary")
        super().__init__(kit.link(ListsFeature), tr("Lists"), self._form, self._column, tools=[new])
        self._kit = kit
        self._cards: dict[str, ListCard] = {}
        self._stored: list[str] = []

    def load(self) -> None:
        self.feature.fetch(ListsFeature.lists, self._show, self.complain)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        for name in self._cards.keys() - {*self._stored, *_USUAL}:
            discard(self._cards.pop(name))

    def _show(self, lists: dict[str, list[str]]) -> None:
        """Adds one card at a time, since there may be many."""
        self._stored = list(lists)
        if name := next((each for each in (*_USUAL, *sorted(lists)) if each not in self._cards), None):
            self._card(name)
            QTimer.singleShot(1, self, lambda: self._show(lists))

    def _card(self, name: str) -> ListCard:
        if name not in self._cards:
            self._cards[name] = ListCard(self._kit, name, _ENTRIES)
            self._column.addWidget(self._cards[name])
        return self._cards[name]

    def _create(self) -> None:
        if not self._name.text().strip():
            self.complain(tr("Give the list a name."))
            return
        self.complain("")
        made = self._card(list_name(self._name.text()))
        self._form.hide()
        made.show()
        made.adding.setFocus()
        QTimer.singleShot(0, made, lambda: reveal(made))
