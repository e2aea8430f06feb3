"""Turns other programs down while Warden listens or speaks, and up again whatever happens to Warden.

The volumes go into a journal first. A watchdog replays it if Warden dies, and so does the next start.
"""

import json
import logging
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from voice import streams
from voice.sound_server import NoServerError, connected

LEVEL = 0.45
_LINGERS = 0.4
_RETRY_EVERY = 3.0
_MOST_KEPT = 50

log = logging.getLogger(__name__)

Journal = list[tuple[str, list[float]]]


def _read(path: Path) -> Journal:
    try:
        return [(str(name), [float(level) for level in levels]) for name, levels in json.loads(path.read_bytes())]
    except (OSError, ValueError, TypeError):
        return []


def _write(path: Path, journal: Journal) -> None:
    if journal:
        scratch = path.with_suffix(".new")
        scratch.write_text(json.dumps(journal[-_MOST_KEPT:]))
        scratch.replace(path)
    else:
        path.unlink(missing_ok=True)


def _program(stream: Any) -> str:
    return str(stream.proplist.get("application.name", ""))


def _is_ducked(stream: Any, name: str, levels: list[float]) -> bool:
    return _program(stream) == name and bool(abs(max(stream.volume.values) - max(levels) * LEVEL) < 0.005)


def _set(pulse: Any, stream: Any, levels: list[float]) -> None:
    import pulsectl

    stream.volume.values = (
        levels if len(levels) == len(stream.volume.values) else [max(levels)] * stream.channel_count
    )
    try:
        pulse.volume_set(stream, stream.volume)
    except pulsectl.PulseOperationFailed:
        log.debug("A stream ended as its volume was set")


def duck(path: Path) -> None:
    if streams.in_call():
        return
    with connected() as pulse:
        journal = _read(path)
        loud = [each for each in streams.playing(pulse) if not any(_is_ducked(each, *entry) for entry in journal)]
        _write(path, journal + [(_program(each), each.volume.values) for each in loud])
        for each in loud:
            _set(pulse, each, [level * LEVEL for level in each.volume.values])


def restore(path: Path) -> bool:
    """Whether all is restored. A volume that the user has changed meanwhile stays.

    The server gives a program's next stream the volume of its last, so the entry of a program that has
    fallen silent is kept until it plays again.
    """
    if journal := _read(path):
        with connected() as pulse:
            present = pulse.sink_input_list()
            for stream in present:
                if levels := next((entry[1] for entry in journal if _is_ducked(stream, *entry)), None):
                    _set(pulse, stream, levels)
        journal = [entry for entry in journal if entry[0] not in map(_program, present)]
        _write(path, journal)
    return not journal


class Ducker:
    """Turns other programs down and up on a thread of its own, and starts the watchdog."""

    def __init__(self, journal: Path) -> None:
        self._journal = journal
        self._wanted = self._closing = False
        self._changed = threading.Event()
        # The shell waits until the pipe closes. Only a Warden that ends in good order sends a line first.
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", 'read -r _ || exec "$@"', "sh", sys.executable, "-P", "-m", __name__, journal],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._thread = threading.Thread(target=self._run, name="ducker", daemon=True)
        self._thread.start()

    def want(self, ducked: bool) -> None:
        if ducked != self._wanted:
            self._wanted = ducked
            self._changed.set()

    def close(self) -> None:
        self._wanted, self._closing = False, True
        self._changed.set()
        self._thread.join(5)
        self._watchdog.communicate(b"\n")

    def _run(self) -> None:
        while True:
            self._changed.clear()
            closing = self._closing
            settled = False
            if not self._wanted and not closing and self._changed.wait(_LINGERS):
                continue
            try:
                if self._wanted:
                    duck(self._journal)
                else:
                    settled = restore(self._journal)
            except (NoServerError, OSError) as error:
                log.debug("Other sound can't be turned down or up: %s", error)
            if closing:
                return
            self._changed.wait(None if settled else _RETRY_EVERY)


if __name__ == "__main__":
    restore(Path(sys.argv[1]))
