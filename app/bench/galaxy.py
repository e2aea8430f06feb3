"""How soon the galaxy opens and how smoothly it turns, in the real app, under software rendering."""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np

from agents.features.memory import galaxy
from app.bench.report import Report
from app.bench.room import Room
from app.bench.scratch import Scratch, fill, word
from app.errors import WardenError
from app.paths import Home

STARS = 5000
_TOPICS = 25
_ORBIT_SECONDS = 5


def measure(report: Report) -> None:
    with Room() as room:
        laid_out, one_more = asyncio.run(fill_with_stars(Scratch(room.env)))
        room.start_screen()
        shown = {"LIBGL_ALWAYS_SOFTWARE": "1"}
        watcher = room.spawn([sys.executable, "-P", "-m", __name__], shown, stdout=subprocess.PIPE)
        if not (answer := watcher.communicate()[0]):
            raise WardenError(f"The galaxy didn't open: {(room.folder / 'log').read_text()[-400:]}")
    seen = json.loads(answer)
    report.heading(f"The galaxy with {seen['stars']:,} stars, in a window of 1100 by 760")
    report.row(
        "first opening, to the stars on the screen", seen["first"], "s", target="under 1 s", met=seen["first"] < 1
    )
    report.row("  until OpenGL has taken over", seen["space"], "s")
    report.row("opening again", seen["again"], "s", target="under 1 s", met=seen["again"] < 1)
    for name, rate in (("orbiting", seen["orbit"]), ("orbiting from close by", seen["close"])):
        report.row(name, rate, "fps", target="at least 20", met=rate >= 20)
    report.row("moving the flat view", seen["flat"], "fps")
    report.row("frames drawn while hidden", seen["hidden"], target="none", met=not seen["hidden"])
    report.row("laying out all stars", laid_out, "s")
    report.row("placing one more memory's", one_more, "s")


async def fill_with_stars(own: Scratch) -> tuple[float, float]:
    """Returns the seconds that the whole layout took, and then one more memory."""
    random = np.random.default_rng(1)
    size = STARS // _TOPICS
    odds = 1 / np.arange(1, size + 1)

    def note(star: int) -> str:
        others = star - star % size + random.choice(size, 2, p=odds / odds.sum())
        return ", ".join(
            word(int(each)) for each in (star, *others, *random.integers(STARS, size=int(star % 20 == 0)))
        )

    times = []
    async with own.opened() as core:
        for texts in ([note(star) for star in range(STARS)], [f"{word(STARS)}, {word(1)}"]):
            await fill(core, texts)
            started = time.perf_counter()
            await galaxy.lay_out(core.records.store)
            times.append(time.perf_counter() - started)
    return times[0], times[1]


def _watch() -> None:
    from PySide6.QtWidgets import QApplication

    from app.assistant.status import State, Status
    from app.windows.launch import open_desktop
    from app.windows.tray import Tray

    app = QApplication(["warden"])
    states = []
    desktop = open_desktop(app, Home.from_environment(), Tray())
    desktop.seat.happened.connect(lambda event: states.append(event.state) if isinstance(event, Status) else None)

    def until(done: Callable[[], object]) -> float:
        started = time.perf_counter()
        while not done():
            if time.perf_counter() - started > 120:
                raise TimeoutError
            app.processEvents()
            time.sleep(0.002)
        return time.perf_counter() - started

    def wait(seconds: float) -> None:
        end = time.perf_counter() + seconds
        until(lambda: time.perf_counter() > end)

    def opening() -> float:
        started = time.perf_counter()
        desktop.open_galaxy()
        until(lambda: desktop.galaxy and desktop.galaxy.viewport.steering.stars_drawn)
        return time.perf_counter() - started

    def rate() -> float:
        steering = viewport.steering
        end = time.perf_counter() + _ORBIT_SECONDS
        before = steering.frames
        while time.perf_counter() < end:
            sky.camera.drag(2, 0, viewport.width(), pans=False)
            sky.changed.emit()
            app.processEvents()
        return (steering.frames - before) / _ORBIT_SECONDS

    desktop.start()
    until(lambda: {State.IDLE, State.MUTED} & {*states})
    wait(10)
    seen = {"first": opening()}
    assert desktop.galaxy
    sky = desktop.galaxy.sky
    viewport = desktop.galaxy.viewport
    seen["space"] = seen["first"] + until(lambda: viewport.in_space and viewport.steering.stars_drawn)
    seen |= {"stars": len(sky.galaxy.ids), "orbit": rate()}
    sky.select(sky.galaxy.ids[0], fly=True)
    wait(1.5)
    seen["close"] = rate()
    sky.light(sky.galaxy.ids[:5])
    desktop.galaxy.hide()
    before = viewport.steering.frames
    wait(2)
    seen |= {"hidden": viewport.steering.frames - before, "again": opening()}
    assert viewport.in_space
    viewport.flatten()
    seen["flat"] = rate()
    print(json.dumps(seen), flush=True)
    desktop.seat.leave()
    desktop.seat.wait()


if __name__ == "__main__":
    _watch()
