"""Asks PulseAudio, or PipeWire through the same protocol, which devices there are."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from voice.errors import VoiceError

Kind = Literal["microphone", "speaker"]


class NoServerError(VoiceError):
    pass


@dataclass(frozen=True)
class Device:
    name: str
    label: str
    default: bool = False
    bluetooth: bool = False
    monitors: str = ""
    """For a source that only repeats what a speaker plays, that speaker's name."""


@contextmanager
def connected() -> Iterator[Any]:
    try:
        import pulsectl
    except OSError as error:
        raise NoServerError("The libpulse library isn't installed.") from error
    try:
        with pulsectl.Pulse("Warden", connect=False) as pulse:
            pulse.connect(autospawn=False)  # Given a timeout, pulsectl always waits for all of it.
            yield pulse
    except (pulsectl.PulseError, pulsectl.PulseDisconnected) as error:
        raise NoServerError("The sound server can't be reached. Is PulseAudio or PipeWire running?") from error


def devices(kind: Kind) -> list[Device]:
    with connected() as pulse:
        server = pulse.server_info()
        found = pulse.source_list() if kind == "microphone" else pulse.sink_list()
    default = server.default_source_name if kind == "microphone" else server.default_sink_name
    return [
        Device(
            each.name,
            each.description,
            each.name == default,
            each.proplist.get("device.bus") == "bluetooth" or each.name.startswith("bluez"),
            getattr(each, "monitor_of_sink_name", None) or "",
        )
        for each in found
    ]
