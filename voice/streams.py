"""What other programs are playing and recording."""

import os
import re
import secrets
from typing import Any

from voice.sound_server import NoServerError, connected

_PROPERTIES = "PULSE_PROP"
_MARK = "warden.instance"
_NO_CLIENT = 0xFFFFFFFF
_NO_CALL = ("test", "music", "production", "abstract")


def mark_own() -> None:
    """Tags this process's streams, since in a Flatpak every app has the same process id.

    It must be called before any sound is opened.
    """
    os.environ[_PROPERTIES] = f"{os.environ.get(_PROPERTIES, '')} {_MARK}={secrets.token_hex(8)}".strip()


def _is_own(stream: Any) -> bool:
    mark = re.findall(rf"{re.escape(_MARK)}=(\w+)", os.environ.get(_PROPERTIES, ""))
    has_mark = not mark or stream.proplist.get(_MARK) == mark[-1]
    return bool(has_mark and stream.proplist.get("application.process.id") == str(os.getpid()))


def _is_anothers(stream: Any) -> bool:
    """Whether another program owns the stream. The server's own streams, such as a loopback, have no client."""
    return bool(stream.client != _NO_CLIENT and not _is_own(stream))


def _is_meter(stream: Any) -> bool:
    """Whether the stream only measures the level. PulseAudio and PipeWire each mark that in their own way."""
    return bool(stream.resample_method == "peaks" or stream.proplist.get("stream.monitor") == "true")


def _running(pulse: Any) -> list[Any]:
    return [each for each in pulse.sink_input_list() if not each.corked and _is_anothers(each)]


def playing(pulse: Any) -> list[Any]:
    """Other programs' streams that surely can be heard: on the default speaker, or on any that is hardware."""
    default = pulse.server_info().default_sink_name
    heard = {sink.index for sink in pulse.sink_list() if sink.name == default or "device.api" in sink.proplist}
    return [each for each in _running(pulse) if each.sink in heard]


def _is_call(pulse: Any) -> bool:
    microphones = {source.index for source in pulse.source_list() if not source.monitor_of_sink_name}
    recording = (
        each.source in microphones and not each.corked and _is_anothers(each)
        for each in pulse.source_output_list()
        if not _is_meter(each) and each.proplist.get("media.role") not in _NO_CALL
    )
    return any(recording) or any(each.proplist.get("media.role") == "phone" for each in playing(pulse))


def in_call() -> bool:
    """Whether another program has a microphone open, or says that it plays a call."""
    try:
        with connected() as pulse:
            return _is_call(pulse)
    except NoServerError:
        return False


def is_quiet() -> bool:
    """Whether it is known that no other program plays anything, even by way of an equalizer's virtual speaker."""
    try:
        with connected() as pulse:
            return all(each.proplist.get("media.role") == "test" for each in _running(pulse))
    except NoServerError:
        return False
