"""Starts Warden again on new code, and goes back to the old if that doesn't come up.

`Restarter` reads this script before the code changes and runs that text, so it imports nothing of Warden's.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

_START_WITHIN = 300
_STEADY_FOR = 3


def _is_up(root: Path) -> bool:
    try:
        done = subprocess.run([root / ".venv/bin/warden", "status", "--json"], capture_output=True, timeout=30)
        status = json.loads(done.stdout)
        return status["state"] != "starting" and "internal" not in status["problems"]
    except (OSError, ValueError, KeyError, subprocess.SubprocessError):
        return False


def _start(root: Path) -> subprocess.Popen[bytes]:
    return subprocess.Popen([root / "packaging/run"], start_new_session=True)


def _comes_up(root: Path) -> bool:
    try:
        app = _start(root)
    except OSError:
        return False
    deadline = time.monotonic() + _START_WITHIN
    good_checks = 0
    while app.poll() is None and time.monotonic() < deadline and good_checks < _STEADY_FOR:
        good_checks = good_checks + 1 if _is_up(root) else 0
        time.sleep(0.5)
    if app.poll() is None and good_checks < _STEADY_FOR:
        os.killpg(app.pid, signal.SIGKILL)
        app.wait()
    return good_checks == _STEADY_FOR


def main(root: Path, old: str, note: Path) -> None:
    sys.stdin.read()  # Standard input closes when the old Warden has gone.
    time.sleep(0.5)
    if _comes_up(root):
        return
    back = subprocess.run(["git", "reset", "--keep", old], cwd=root).returncode == 0
    note.write_text(
        "The new code didn't start, so Warden went back to the version before."
        if back
        else f"The new code didn't start, and going back failed. Run `git reset --keep {old}` in {root}."
    )
    _start(root)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
