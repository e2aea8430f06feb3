"""Asks PulseAudio, or PipeWire through the same protocol, which devices there are."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from voice.errors import VoiceError

Kind = Literal["microphone", "speaker"]


class NoServerError(VoiceError):
    """No sound server can be reached, or the library for it is missing."""


@dataclass(frozen=True)
class Device:
    """A microphone or speaker, as the sound server or ALSA lists it."""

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
            name=each.name,
            label=each.description,
            default=each.name == default,
            bluetooth=each.proplist.get("device.bus") == "bluetooth" or each.name.startswith("bluez"),
            monitors=getattr(each, "monitor_of_sink_name", None) or "",
        )
        for each in found
    ]
