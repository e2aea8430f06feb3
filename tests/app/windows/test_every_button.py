"""Goes through every page of a home that has something on each."""

from unittest.mock import Mock

from PySide6.QtCore import QProcess, Qt
from PySide6.QtGui import QAccessible, QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSlider,
)

from agents.contracts.events import TurnStarted
from app.assistant.events import SettingsApplied
from app.windows.calendar.grid import Grid
from app.windows.places import Place
from tests.support.window import fill_with_a_day, name_of

CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QSlider, Grid)
LEAVING = ("Cancel", "Back", "Close", "Delete", "Remove", "Archive", "Forget", "Undo", "Dismiss", "Done", "Skip")
"""These are pressed last, since they take other buttons away."""


def controls(window, page):
    """Without the inner parts of a control, such as the button that empties a search."""
    return [
        each
        for each in window.shown(CONTROLS, page)
        if each.isEnabled() and not isinstance(each.parent(), CONTROLS) and each.window() is page.window()
    ]


def check_access(window, page):
    """Each control has a name for a screen reader, and the Tab key comes to it."""
    for each in controls(window, page):
        spoken = QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name)
        assert spoken.strip() or each.accessibleName(), f"{each} has no name"
        is_reached_by_arrows = isinstance(each, QAbstractButton) and each.autoExclusive()
        takes_tab = each.focusPolicy() & Qt.FocusPolicy.TabFocus
        assert takes_tab or is_reached_by_arrows, f"Tab never comes to “{name_of(each)}”"
    if isinstance(page, QScrollArea):
        assert page.widget().width() <= page.viewport().width(), f"{page.accessibleName()} is cut off"


class Presser:
    """Presses buttons by keyboard, and sees whether anything comes of it."""

    def __init__(self, window, monkeypatch):
        self.window = window
        self.pressed = set()
        self.dead = []
        # What would leave the test: other programs, a dialog that blocks, a campaign, a restart and sound.
        self.outside = outside = Mock(return_value="")
        monkeypatch.setattr(QDesktopServices, "openUrl", outside)
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", outside)
        monkeypatch.setattr(QProcess, "start", outside)
        monkeypatch.setattr("app.assistant.assistant.Assistant.test_speaker", outside)
        monkeypatch.setattr(
            "app.assistant.assistant.Assistant.quit",
            lambda each: outside() if self.is_busy else each._quitting.set(),
        )
        self.is_busy = True

    def state(self):
        window = self.window
        shown = window.shown((QLineEdit, QAbstractButton))
        values = [each.text() if isinstance(each, QLineEdit) else each.isChecked() for each in shown]
        tops = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
        changes = sum(isinstance(each, TurnStarted | SettingsApplied) for each in window.events)
        texts = [
            line for line in window.texts().splitlines() if not line.replace(":", "").isdigit()
        ]  # No countdown.
        return texts, values, len(tops), changes, self.outside.call_count, window.main.place

    def go_through(self, place, root):
        window = self.window
        while True:
            if place and window.main.place is not place:
                window.go(place)
            check_access(window, root)
            fresh = [
                each
                for each in controls(window, root)
                if isinstance(each, QAbstractButton)
                and self.key(place, each) not in self.pressed
                and not (each.autoExclusive() and each.isChecked())
            ]
            if not fresh:
                return
            # A form's buttons come before those that would open another form in its place.
            button = min(fresh, key=lambda each: (not self.form_of(each), name_of(each).startswith(LEAVING)))
            self.pressed.add(self.key(place, button))
            self.press(place, button)

    def form_of(self, widget):
        from app.windows.form import Form

        while widget and not isinstance(widget, Form):
            widget = widget.parentWidget()
        return widget and widget._title.text()

    def key(self, place, button):
        """Of the same button in many lines, one is enough."""
        return place, self.form_of(button), name_of(button).partition(":")[0]

    def press(self, place, button):
        name = name_of(button)
        menu = button.menu() if isinstance(button, QPushButton) else None
        for act in (
            [each.trigger for each in menu.actions()]
            if menu
            else [lambda: QTest.keyClick(button, Qt.Key.Key_Space)]
        ):
            main = self.window.main
            if hasattr(page := main.pages.by_place[main.place], "tell"):
                page.tell("")  # Or the same complaint a second time would look like no change.
            before = self.state()
            act()
            try:
                self.window.until(lambda before=before: self.state() != before, seconds=10)
            except AssertionError:
                self.dead.append(f"{place}: {name}")
            self.window.settle()
            self.close_what_opened()

    def close_what_opened(self):
        for each in QApplication.topLevelWidgets():
            if each.isVisible() and each is not self.window.main:
                each.reject() if isinstance(each, QDialog) else each.close()
        self.window.settle()


def test_every_button_does_something_and_every_control_has_a_name_and_a_way_to_it(provider, window, monkeypatch):
    presser = Presser(window, monkeypatch)
    main = window.main
    main.resize(main.minimumSize())
    try:
        presser.go_through(Place.TODAY, main.pages.by_place[Place.TODAY])
        fill_with_a_day(window, provider)
        for request in ("What's on my shopping list?", "What timers do I have?", "What's on tomorrow?"):
            window.ask(request)
        for place in sorted(
            Place, key=lambda each: each in (Place.TODAY, Place.CHAT, Place.ACTIVITY, Place.ACCOUNTS)
        ):
            window.go(place)
            presser.go_through(place, main.pages.by_place[place])
        for bar in (main._rail, main._header):
            presser.go_through(None, bar)
    finally:
        presser.is_busy = False
    assert presser.dead == []
    assert {place for place, *_ in presser.pressed} >= set(Place) - {Place.WEB, Place.MODEL_TEST}
