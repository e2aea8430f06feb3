"""Restarts the app once its own code has been updated."""

import os
import subprocess
import sys
from pathlib import Path

from agents.contracts.events import Emit, QuitAsked
from app import restart


class Restarter:
    """Starts the script in `app.restart`, which waits for this process to end, and then has the app quit."""

    def __init__(self, checkout: Path, notice: Path, emit: Emit) -> None:
        """`notice` is the file in which the script leaves word of how it went."""
        # The script is read now, so that its old code runs even if the new code is broken.
        self._script = Path(restart.__file__).read_text()
        self._checkout = checkout
        self._notice = notice
        self._emit = emit

    def __call__(self, back_to: str) -> None:
        # The pipe's other end stays open until this process has ended.
        reading, _ = os.pipe()
        command = [sys.executable, "-I", "-c", self._script, str(self._checkout), back_to, str(self._notice)]
        subprocess.Popen(command, stdin=reading, start_new_session=True)
        self._emit(QuitAsked())
