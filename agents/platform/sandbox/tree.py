"""Finds and ends the processes below the keeper. The keeper adopts their orphans, so none escapes by detaching."""

import contextlib
import os
import signal
import time

_GIVES_UP_AFTER = 3.0


def _parent(pid: int) -> int:
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            return int(file.read().rpartition(b")")[2].split()[1])
    except (OSError, IndexError):
        return 0


def is_below(pid: int) -> bool:
    while pid > 1:
        pid = _parent(pid)
        if pid == os.getpid():
            return True
    return False


def _any_left() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def end_all() -> None:
    """Kills every process below this one. Only what runs as root can outlive this."""
    deadline = time.monotonic() + _GIVES_UP_AFTER
    while _any_left() and time.monotonic() < deadline:
        for pid in [int(name) for name in os.listdir("/proc") if name.isdecimal() and is_below(int(name))]:
            with contextlib.suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        time.sleep(0.002)
