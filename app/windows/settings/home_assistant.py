"""The card in Settings that adds the user's Home Assistant. Its token goes from the field to the keyring."""

from collections.abc import Awaitable, Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from agents.features.home.feature import HomeFeature
from agents.language.translation import tr
from app.windows.form import Form
from app.windows.lines import field
from app.windows.link import Link
from app.windows.parts import announce, boxed, button, column, label, row

_NONE_YET = tr("With your Home Assistant, Warden can work lights, plugs, heating and scenes.")


class HomeAssistantCard(QWidget):
    """Shows which server is in use, with a form that tests and adds one."""

    def __init__(self, feature: Link[HomeFeature]) -> None:
        super().__init__()
        self._feature = feature
        self._address = field(tr("Address"), "http://homeassistant.local:8123")
        self._token = field(tr("Token"), tr("Kept in the keyring"))
        self._token.setEchoMode(QLineEdit.EchoMode.Password)
        advice = label(
            tr("Make a long-lived access token on the Security tab of your profile in Home Assistant."), "dim"
        )
        fields = [(tr("Address"), self._address), (tr("Token"), self._token), ("", advice)]
        self._form = Form(fields, button(tr("Test and connect"), self._connect, "primary"))
        self._state = label(_NONE_YET, "dim")
        self._problem = label("", "error")
        self._add = button(tr("Add Home Assistant"), lambda: self._form.open(tr("Your Home Assistant")))
        self._remove = button(
            tr("Remove"), lambda: self._ask(lambda each: each.server.remove(), lambda _: self._load())
        )
        self._remove.setAccessibleName(tr("Remove Home Assistant"))
        line = row(self._state, self._add, self._remove, spacing=16)
        line.setStretch(0, 1)
        self.setLayout(column(boxed(column(line, margin=14), "card"), self._form, self._problem))
        self._show("")

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        self._ask(lambda each: each.server.address(), self._show)

    def _ask(self, work: Callable[[HomeFeature], Awaitable[Any]], then: Callable[[Any], object]) -> None:
        self._problem.hide()
        self._feature.fetch(work, then, self._complain)

    def _connect(self) -> None:
        address = self._address.text().strip() or self._address.placeholderText()
        token = self._token.text().strip()

        def connected(count: int) -> None:
            self._token.clear()
            self._show(address, tr("Things that Warden can work or read: {count}.", count=count))
            self.setFocus()  # Or the focus would pass to a field far below, and the page would scroll to it.
            self._form.hide()
            announce(self, self._state.text())

        self._ask(lambda each: each.server.add(address, token), connected)

    def _show(self, address: str, more: str = "") -> None:
        said = tr("Warden uses {name}.", name=address), more, tr("Locks, doors and alarms ask first.")
        self._state.setText(" ".join(filter(None, said)) if address else _NONE_YET)
        self._add.setVisible(not address)
        self._remove.setVisible(bool(address))
        self._problem.hide()

    def _complain(self, problem: str) -> None:
        self._problem.setText(problem)
        self._problem.show()
        announce(self, problem)
