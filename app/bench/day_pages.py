"""Works the real window, in a process of its own, and times how long each action freezes it."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QWidget

from app.bench.scratch import Scratch, word
from app.errors import WardenError
from app.paths import Home
from app.windows.launch import open_desktop
from app.windows.places import Place
from app.windows.tray import Tray

if TYPE_CHECKING:
    from app.windows.desktop import Desktop

W = TypeVar("W", bound=QWidget)
_WATCHED_FOR = 1.5
"""Seconds after an action in which all that it causes is drawn."""
_STARTS_WITHIN = 5
Step = tuple[str, Callable[[], object]]


def measured(place: Scratch) -> dict[str, float]:
    """For each action, the longest that the window was frozen, in milliseconds."""
    nowhere = f"unix:path={place.home.data}/none"
    env = place.env | {
        "QT_QPA_PLATFORM": "offscreen",
        "DBUS_SESSION_BUS_ADDRESS": nowhere,
        "DBUS_SYSTEM_BUS_ADDRESS": nowhere,
        "PULSE_SERVER": "unix:/nonexistent",
        "OLLAMA_HOST": "127.0.0.1:9",
    }
    done = subprocess.run([sys.executable, "-P", "-m", __name__], env=env, capture_output=True, text=True)
    if done.returncode:
        raise WardenError(f"The window couldn't be measured: {done.stderr.strip()[-300:]}")
    return dict(json.loads(done.stdout))


def _longest_freeze(act: Callable[[], object], seconds: float) -> float:
    """The action itself counts, and so does any wait for Python's lock while another thread works."""
    began = last = time.perf_counter()
    act()
    longest = 0.0
    while last < began + seconds:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        now = time.perf_counter()
        longest = max(longest, now - last)
        last = now
        time.sleep(0.001)
    return 1000 * longest


def _steps(desktop: "Desktop") -> Iterator[Step]:
    from app.windows.calendar.grid import Grid
    from app.windows.lines import Row

    window = desktop.window

    def shown(kind: type[W], name: str = "") -> W:
        for each in window.pages.by_place[window.place].findChildren(kind):
            text = each.text() if isinstance(each, QAbstractButton) else ""
            if each.isVisible() and (each.accessibleName() or text).startswith(name):
                return each
        raise SystemExit(f"the page “{window.place}” has no “{name or kind.__name__}”")

    def press(name: str) -> Callable[[], None]:
        return shown(QAbstractButton, name).click

    def dragging() -> Callable[[], None]:
        grid = shown(Grid, "Week")
        seen = grid.visibleRegion()
        box = next(
            each
            for each in grid.boxes
            if each.event
            and seen.contains(each.rect.bottomLeft().toPoint() + QPoint(0, 60))
            and seen.contains(each.rect.topLeft().toPoint())
        )
        start = box.rect.center().toPoint()

        def drag() -> None:
            QTest.mousePress(grid, Qt.MouseButton.LeftButton, pos=start)
            QTest.mouseMove(grid, start + QPoint(0, 48))
            QTest.mouseRelease(grid, Qt.MouseButton.LeftButton, pos=start + QPoint(0, 48))

        return drag

    for place in Place:
        if place is not Place.WELCOME:
            yield f"open {place.replace('_', ' ')}", partial(window.turn_to, place)
    yield "back to the calendar", partial(window.turn_to, Place.CALENDAR)
    yield "the next week", press("Later")
    yield "drag an event", dragging()
    yield "the month", press("Month")
    yield "the next month", press("Later")
    yield "resize the month", partial(window.resize, 1400, 900)
    yield "the list of days", press("List")
    yield "open an event", shown(Row).click
    yield "close its form", press("Cancel")
    yield "search the calendar", partial(shown(QLineEdit, "Search").setText, word(1))
    yield "back to the mail", partial(window.turn_to, Place.MAIL)
    yield "more messages", press("Show more")
    yield "search the mail", partial(shown(QLineEdit, "Search").setText, "regards")
    yield "open a message", shown(Row).click
    yield "back to its list", press("Back")
    yield "back to settings", partial(window.turn_to, Place.SETTINGS)
    yield "search the settings", partial(shown(QLineEdit, "Search").setText, "o")
    yield "back to the chat", partial(window.turn_to, Place.CHAT)
    yield "ask for the agenda", partial(window.kit.ask, "What's on my calendar next week?")
    yield "open the quick prompt", desktop.prompt.present
    yield "change to dark", partial(window.kit.theme.choose, "dark")


def _main() -> None:
    app = QApplication([])
    desktop = open_desktop(app, Home.from_environment(), Tray())
    desktop.start()
    try:
        _longest_freeze(lambda: None, _STARTS_WITHIN)
        print(json.dumps({name: _longest_freeze(act, _WATCHED_FOR) for name, act in _steps(desktop)}))
    finally:
        desktop.seat.leave()
        desktop.seat.wait()


if __name__ == "__main__":
    _main()
