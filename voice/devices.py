"""Chooses a microphone or a speaker, and opens it with sounddevice."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from voice import sound_server
from voice.errors import VoiceError
from voice.samples import RATE, Samples
from voice.sound_server import Device, Kind, NoServerError

BLOCKS_A_SECOND = 50
_SERVER_RATES: dict[Kind, int] = {"microphone": RATE, "speaker": 44100}
_VARIABLES: dict[Kind, str] = {"microphone": "PULSE_SOURCE", "speaker": "PULSE_SINK"}
_LATENCY: dict[Kind, float] = {"microphone": 0.1, "speaker": 0.06}


@dataclass(frozen=True)
class Choice:
    """The microphone or speaker that was chosen."""

    name: str
    label: str
    served: bool
    """Whether it is the sound server's device, rather than one of ALSA's own."""


def _portaudio() -> Any:
    try:
        import sounddevice
    except Exception as error:  # OSError without the library, its own error if that can't start.
        raise VoiceError("PortAudio can't be loaded. Install libportaudio2 (or portaudio).") from error
    return sounddevice


class Devices:
    """Lists and chooses sound devices, and opens and closes their PortAudio streams."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: set[Any] = set()
        self._had_microphone = False

    def labels(self, kind: Kind) -> list[str]:
        try:
            return [device.label for device in sound_server.devices(kind) if not device.monitors]
        except NoServerError:
            return [device.label for device in self._alsa(kind)]

    def choose(self, kind: Kind, wanted: str) -> Choice:
        """The device whose name contains `wanted`; the best one if that is empty."""
        try:
            found, served = sound_server.devices(kind), True
        except NoServerError:
            found, served = self._alsa(kind), False
        if wanted:
            found = [each for each in found if wanted.casefold() in f"{each.name}\n{each.label}".casefold()]
        else:
            found = [each for each in found if not each.monitors or self._is_deliberate(each)]
        if not found and wanted:
            raise VoiceError(f"The {kind} “{wanted}” isn't connected. Plug it in, or choose another in Settings.")
        if not found:
            raise VoiceError(f"There is no {kind}. Plug one in, and Warden will use it.")
        # Listening through a Bluetooth headset all day would hold it in its low-quality call mode.
        best = min(
            found,
            key=lambda each: (
                each.label != wanted,
                bool(wanted and each.monitors),
                kind == "microphone" and each.bluetooth,
                not each.default,
            ),
        )
        self._had_microphone |= kind == "microphone" and served and not best.monitors
        return Choice(best.name, best.label, served)

    def open(self, kind: Kind, choice: Choice, move: Callable[[Samples], None]) -> Any:
        """A mono stream, not yet started. `move` is given each block to copy or to fill."""
        portaudio = _portaudio()
        make = portaudio.InputStream if kind == "microphone" else portaudio.OutputStream
        with self._lock, _routed(kind, choice):
            try:
                self._rescan(portaudio)
                names = [each["name"] for each in portaudio.query_devices()]
                index = _route(kind, choice, names)
                own_rate = round(portaudio.query_devices(index)["default_samplerate"])
                rate = _SERVER_RATES[kind] if names[index] == "pulse" else own_rate
                stream = make(
                    device=index,
                    samplerate=rate,
                    blocksize=rate // BLOCKS_A_SECOND,
                    channels=1,
                    dtype="float32",
                    latency=_LATENCY[kind],
                    callback=lambda block, *_: move(block[:, 0]),
                )
            except portaudio.PortAudioError as error:
                raise VoiceError(f"The {kind} {choice.label} can't be opened: {error.args[0]}.") from error
            self._open.add(stream)
        return stream

    def start(self, stream: Any) -> None:
        try:
            stream.start()
        except _portaudio().PortAudioError as error:
            self.close(stream)
            raise VoiceError(f"The sound device can't be started: {error.args[0]}.") from error

    def close(self, stream: Any) -> None:
        with self._lock:
            stream.close(ignore_errors=True)
            self._open.discard(stream)

    def _is_deliberate(self, monitor: Device) -> bool:
        """Whether the user made this monitor the default source on purpose.

        When a microphone is unplugged, the server falls back on a monitor, which is no microphone.
        """
        if self._had_microphone or not monitor.default:
            return False
        return not any(sink.default and sink.name == monitor.monitors for sink in sound_server.devices("speaker"))

    def _alsa(self, kind: Kind) -> list[Device]:
        portaudio = _portaudio()
        channels = "max_input_channels" if kind == "microphone" else "max_output_channels"
        with self._lock:
            self._rescan(portaudio)
            names = [each["name"] for each in portaudio.query_devices() if each[channels]]
        return [Device(name, name, default=name == "default") for name in names]

    def _rescan(self, portaudio: Any) -> None:
        """Restarts PortAudio, which lists devices only as it starts, unless that would close an open stream."""
        if not self._open:
            portaudio._terminate()
            portaudio._initialize()


def _route(kind: Kind, choice: Choice, names: list[str]) -> int:
    """The index of the PortAudio device through which `choice` is reached.

    It is never ALSA's own bridge to PipeWire: on that, PortAudio spins for good once the server has gone.
    """
    if "pipewire" in names and not choice.served:
        raise VoiceError(f"The {kind} can't be reached. Start pipewire-pulse, or install it.")
    bridges = ("pulse",) if "pipewire" in names else ("pulse", "default")
    for route in bridges if choice.served else (choice.name,):
        if route in names:
            return names.index(route)
    raise VoiceError(
        f"The {kind} can't be reached. Install libasound2-plugins (alsa-plugins-pulseaudio, or alsa-plugins)."
    )


@contextlib.contextmanager
def _routed(kind: Kind, choice: Choice) -> Iterator[None]:
    """Names the device in the environment, where ALSA's bridge to the sound server looks for it as it opens."""
    names = (_VARIABLES[kind],) if choice.served else ()
    before = {name: os.environ.get(name) for name in names}
    os.environ.update(dict.fromkeys(names, choice.name))
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
