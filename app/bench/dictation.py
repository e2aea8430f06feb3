"""How soon a dictated sentence appears in a real editor."""

import shutil
import subprocess
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

from app.bench.latency import Speak
from app.bench.report import Report
from app.bench.room import Room, RunningApp, wait_for
from app.bench.stock import STOCK_SILENCE, StockWhisper
from app.errors import WardenError

_SENTENCES = (
    "Thanks for sending the report so quickly.",
    "I will read it on the train tomorrow morning.",
    "Could we move our meeting to the end of the week?",
    "The new shelves arrived, but two of the screws are missing.",
    "Please let me know what you think.",
)


def open_editor(room: Room) -> None:
    """Starts a screen with a window manager and Mousepad. The app must be started after it."""
    if missing := [name for name in ("openbox", "mousepad", "xdotool") if not shutil.which(name)]:
        raise WardenError(f"This needs {', '.join(missing)}. Install them.")
    room.start_screen()
    own = {"HOME": str(room.folder), "XDG_CONFIG_HOME": str(room.folder), "GSETTINGS_BACKEND": "memory"}
    room.spawn(["openbox", "--startup", f"touch {room.folder}/ready"], own)
    wait_for((room.folder / "ready").exists, "the window manager")
    (room.folder / "letter.txt").touch()
    room.spawn(["mousepad", "--disable-server", room.folder / "letter.txt"], own)
    wait_for(lambda: _xdo(room, "search", "--onlyvisible", "--name", "letter.txt"), "the editor")


def measure(report: Report, room: Room, app: RunningApp, speak: Speak, stock: StockWhisper, runs: int) -> None:
    """The time runs until the editor's title shows a change, which is at the sentence's first letter."""
    from Xlib import X, display

    report.heading("Dictation")
    number = _xdo(room, "search", "--onlyvisible", "--name", "letter.txt")
    _xdo(room, "windowactivate", "--sync", number)
    server = display.Display(room.env["DISPLAY"])
    window: Any = server.create_resource_object("window", int(number))

    def is_changed() -> bool:
        return bytes(window.get_full_property(server.get_atom("_NET_WM_NAME"), X.AnyPropertyType).value)[:1] == b"*"

    def until_typed(began: float) -> float:
        _soon(is_changed)
        seconds = time.monotonic() - began
        time.sleep(1)
        _xdo(room, "key", "ctrl+s")
        _soon(lambda: not is_changed())
        return seconds

    clips = [speak(_SENTENCES[at % len(_SENTENCES)]) for at in range(runs)]
    app.command("dictate")
    time.sleep(1)
    ours = [until_typed(room.say(each)[1]) for each in clips]
    app.quit()
    stock(clips[0])
    usual = []
    for each in clips:
        began = time.monotonic() - STOCK_SILENCE
        room.spawn(["xdotool", "type", stock(each)])
        usual.append(until_typed(began))
    server.close()
    row = partial(report.row, unit="s")
    met = median(ours) <= 0.4 * median(usual)
    row(f"A sentence's end to its text, median of {runs}", median(ours), stock=median(usual), target="0.4", met=met)
    row("The slowest", max(ours), stock=max(usual))


def _soon(is_so: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 30
    while not is_so():
        if time.monotonic() > deadline:
            raise WardenError("The editor didn't get the dictated text.")
        time.sleep(0.005)


def _xdo(room: Room, *arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], env=room.env, capture_output=True, text=True).stdout.strip()
