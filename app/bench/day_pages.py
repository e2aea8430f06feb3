"""Times the Calendar and Mail pages of the real window, in a process of its own."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from app.bench.scratch import Scratch, word
from app.errors import WardenError


def measured(place: Scratch) -> dict[str, list[float]]:
    """For each step, the milliseconds until its page is drawn, and the longest that the window was frozen."""
    nowhere = f"unix:path={place.home.data}/none"
    env = place.env | {
        "QT_QPA_PLATFORM": "offscreen",
        "DBUS_SESSION_BUS_ADDRESS": nowhere,
        "DBUS_SYSTEM_BUS_ADDRESS": nowhere,
    }
    env |= {
        "PULSE_SERVER": "unix:/nonexistent",
        "XDG_CACHE_HOME": str(place.home.data),
        "OLLAMA_HOST": "127.0.0.1:9",
    }
    done = subprocess.run([sys.executable, "-P", "-m", __name__], env=env, capture_output=True, text=True)
    if done.returncode:
        raise WardenError(f"The window couldn't be measured: {done.stderr.strip()[-300:]}")
    return dict(json.loads(done.stdout))


def _main() -> None:
    from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QWidget

    from app.paths import Home
    from app.windows.desktop import Desktop
    from app.windows.pages.calendar import CalendarPage
    from app.windows.pages.mail import MailPage
    from app.windows.tray import Tray

    app = QApplication([])
    desktop = Desktop(app, Home.from_environment(), Tray())
    figures = {}

    def spin(done: Callable[[], bool]) -> list[float]:
        began = time.perf_counter()
        longest = 0.0
        while True:
            over = done()
            if over and longest:
                break
            step = time.perf_counter()
            app.processEvents()
            longest = max(longest, time.perf_counter() - step)
            time.sleep(0.001)
            if step - began > 60 and not over:
                raise SystemExit("a page never filled")
        return [1000 * (time.perf_counter() - began), 1000 * longest]

    def step(name: str, page: QWidget, act: Callable[[], object]) -> None:
        def lines() -> set[QPushButton]:
            return {each for each in page.findChildren(QPushButton) if each.text() in ("Open", "Change")}

        before = lines()
        act()
        figures[name] = spin(lambda: any(each.isVisible() for each in lines() - before))

    desktop.start()
    started = time.monotonic()
    spin(lambda: time.monotonic() > started + 4)
    for name, kind in (("calendar", CalendarPage), ("mail", MailPage)):
        page = desktop.window.findChild(kind)
        assert isinstance(page, QWidget)
        search = next(each for each in page.findChildren(QLineEdit) if each.accessibleName().startswith("Search"))
        step(f"open the {name}", page, partial(desktop.window.turn_to, page))
        step(f"search the {name}", page, partial(search.setText, word(1)))
    desktop.seat.leave()
    desktop.seat.wait()
    print(json.dumps(figures))


if __name__ == "__main__":
    _main()
