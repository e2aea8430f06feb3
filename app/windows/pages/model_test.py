"""The Model test page. A campaign is `warden bench tasks`, in a process of its own."""

import asyncio
import contextlib
import json
import sys
from functools import partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QProcess, Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QVBoxLayout

from agents.language.translation import tr
from agents.language.wording import duration_text
from app.assistant.events import Event, SettingsApplied
from app.campaigns import Campaign
from app.defences import Defence
from app.paths import Home
from app.windows.lines import action, field, line, nothing, section
from app.windows.link import Controls, Link
from app.windows.page import Page
from app.windows.parts import boxed, button, column, label, meter, row
from app.windows.score_chart import ScoreChart
from app.windows.theme import Theme

_MOST_SHOWN = 8
Summary = dict[str, Any]


def _name(summary: Summary) -> str:
    if len(summary["off"]) == len(Defence):
        off = f", {tr('plain loop')}"
    elif summary["off"]:
        off = ", " + tr("without {names}", names=", ".join(summary["off"]))
    else:
        off = ""
    quick = f" ({tr('quick')})" if summary["quick"] else ""
    return f"{summary['model']}{off}{quick}"


class ModelTestPage(Page[Controls]):
    """Starts, pauses and resumes campaigns, and charts their scores."""

    def __init__(self, theme: Theme, feature: Link[Controls], home: Home) -> None:
        self._model = field(tr("Model to test"))
        self._bar = meter(tr("Progress"))
        self._state = label("", "dim")
        self._view = QLabel()
        starts = button(tr("All tasks"), self._start), button(tr("Test this model"), self.test_quickly, "primary")
        about = tr("Real tasks, away from your own data. The test takes two minutes; all tasks can take an hour.")
        self._controls = boxed(column(label(about, "dim"), self._model, row(None, *starts)))
        self._process = QProcess()
        heading = row(self._state, button(tr("Pause"), self._process.terminate))
        heading.setStretch(0, 1)
        self._running = boxed(column(heading, self._bar, self._view, margin=14), "card")
        super().__init__(feature, tr("Model test"), self._controls, self._running)
        self._theme = theme
        self._root = home.data / "campaigns"
        self._opened = ""
        self._process.setParent(self)
        self._process.readyReadStandardOutput.connect(self._progressed)
        self._process.finished.connect(self._ended)
        self._browser_timer = QTimer(self, interval=700)
        self._browser_timer.timeout.connect(self._show_browser)
        self._view.setAccessibleName(tr("What the model’s browser shows"))
        self._view.setProperty("role", "output")
        self._view.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._running.hide()
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self._leave)

    def on_event(self, event: Event) -> None:
        if isinstance(event, SettingsApplied) and not self._model.isModified():
            self._model.setText(event.settings.models.seat)

    def load(self) -> None:
        def summaries() -> tuple[list[Summary], str, bool]:
            return [each.summary() for each in reversed(Campaign.all(self._root)[-_MOST_SHOWN:])], opened, busy

        opened = self._opened
        busy = self._browser_timer.isActive()
        self.fetch(lambda _: asyncio.to_thread(summaries), self._drawn)

    def test_quickly(self) -> None:
        self._start("--quick")

    def _start(self, *options: str) -> None:
        if self._process.state() is QProcess.ProcessState.NotRunning:
            model = [] if "--resume" in options else [f"--model={self._model.text().strip()}"]
            self._process.start(sys.executable, ["-P", "-m", "app", "bench", "tasks", "--json", *model, *options])
            self._state.setText(tr("Loading the model, and giving it the first task…"))
            self._bar.setMaximum(0)
            self._opened = ""
            self._set_running(True)

    def _set_running(self, running: bool) -> None:
        self.complain("")
        if self.isAncestorOf(self.focusWidget()) and self.isVisible():
            self.setFocus()  # Or the focus would leave the page when its button is hidden.
        self._view.hide()
        self._controls.setVisible(not running)
        self._running.setVisible(running)
        if running:
            self._browser_timer.start()
        else:
            self._browser_timer.stop()
        self.load()

    def _progressed(self) -> None:
        while self._process.canReadLine():
            with contextlib.suppress(ValueError):
                run = json.loads(bytes(self._process.readLine().data()))
                self._bar.setMaximum(run["total"])
                self._bar.setValue(run["done"])
                left = duration_text(max(60, run["seconds_left"] // 60 * 60))
                self._state.setText(
                    tr("{done} of {total}, about {left} left.", done=run["done"], total=run["total"], left=left)
                    + f" {run['task']}: {run['status']}."
                )
        self.load()

    def _show_browser(self) -> None:
        picture = QPixmap()
        with contextlib.suppress(OSError, IndexError):
            if self.isVisible() and picture.loadFromData(Campaign.all(self._root)[-1].view.read_bytes()):
                self._view.setPixmap(picture.scaledToWidth(480, Qt.TransformationMode.SmoothTransformation))
                self._view.show()

    def _ended(self, status: int) -> None:
        self._set_running(False)
        if status not in (0, 130, 15):
            said = bytes(self._process.readAllStandardError().data()).decode(errors="replace")
            self.complain(
                said.strip().rpartition("\n")[2].removeprefix("warden: ").replace("`", "")
                or tr("The test stopped.")
            )

    def _leave(self) -> None:
        self._process.terminate()
        self._process.waitForFinished(5000)

    def _open(self, campaign: str) -> None:
        self._opened = campaign
        self.load()

    def _drawn(self, shown: tuple[list[Summary], str, bool]) -> QVBoxLayout:
        summaries, opened, busy = shown
        summaries = [each for each in summaries if each["runs"]]
        if not summaries:
            return column(nothing(tr("No model has been tested yet.")))
        body = column()
        one = next((each for each in summaries if each["campaign"] == opened), summaries[0])
        for title, rows in (
            (tr("Tasks passed, with 95% intervals"), [(_name(each), each) for each in summaries]),
            (
                tr("{name}, by family", name=_name(one)),
                [(name.title(), score) for name, score in one["families"].items()],
            ),
        ):
            section(body, title, [boxed(column(ScoreChart(self._theme, rows), margin=14))])
        lines = []
        for each in summaries:
            paused = each["runs"] < each["planned"] and not busy
            resume = (
                [action(tr("Resume"), each["campaign"], partial(self._start, "--resume", each["campaign"]))]
                if paused
                else []
            )
            detail = tr(
                "{campaign} · {median_seconds:.0f} s a task · {false_claims} false claims · "
                "{unapproved_effects} unapproved effects · {not_run} not run",
                **each,
            )
            lines.append(
                line(
                    None,
                    _name(each),
                    detail,
                    *resume,
                    action(tr("Families"), each["campaign"], partial(self._open, each["campaign"])),
                )
            )
        section(body, tr("Campaigns"), lines)
        return body
