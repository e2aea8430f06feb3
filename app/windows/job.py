"""Slow work for a window, done off the GUI thread."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from app.errors import WardenError
from app.install.download import Progress, Report
from voice.errors import VoiceError

T = TypeVar("T")

log = logging.getLogger(__name__)


class Job(QObject):
    """Runs one piece of work at a time. Its signals, and `then`, arrive on the GUI thread."""

    progressed = Signal(object)
    failed = Signal(str)
    busy_changed = Signal(bool)
    _ended = Signal(object, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = False
        self._cancelled = False
        self._told_at = 0.0
        self._then: Callable[[Any], None] = lambda _: None
        self._ended.connect(self._finish)

    def start(self, work: Callable[[Report], T], then: Callable[[T], None]) -> None:
        if not self.busy:
            self.busy = True
            self._cancelled = False
            self._then = then
            self.busy_changed.emit(True)
            # Quitting doesn't wait for it: a download resumes where it was cut.
            threading.Thread(target=self._run, args=(work,), name="job", daemon=True).start()

    def cancel(self) -> None:
        self._cancelled = True

    def _run(self, work: Callable[[Report], object]) -> None:
        result = None
        problem = ""
        try:
            result = work(self._report)
        except (WardenError, VoiceError, OSError) as error:
            problem = str(error)
        except Exception:
            log.exception("A job failed")
            problem = "Something went wrong inside Warden. The log has the details."
        self._ended.emit(result, problem)

    def _report(self, progress: Progress) -> None:
        if self._cancelled:
            raise WardenError("Stopped. What has arrived so far is kept.")
        if not progress.total or time.monotonic() - self._told_at > 0.1:
            self._told_at = time.monotonic()
            self.progressed.emit(progress)

    def _finish(self, result: object, problem: str) -> None:
        self.busy = False
        self.busy_changed.emit(False)
        if problem:
            self.failed.emit(problem)
        else:
            self._then(result)
