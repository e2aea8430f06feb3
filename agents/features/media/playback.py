"""Plays one file or stream, on a thread of its own. Only Warden's own player imports this."""

import logging
import ssl
import threading
from collections.abc import Callable
from typing import Any

import av
import sounddevice

from agents.features.media.library import path_of
from agents.features.media.programme import Track

_RATE = 48_000
_SILENT_SERVER = 15
_ONLY_THE_WEB = {"protocol_whitelist": "http,https,tcp,tls,crypto", "tls_verify": "1"}
"""A stream may be a playlist that names further addresses. None of those may be a local file."""

log = logging.getLogger(__name__)


class Playback(threading.Thread):
    """Decodes a track and writes it to the speaker, until it ends or is stopped."""

    def __init__(self, track: Track, ended: Callable[["Playback"], None]) -> None:
        super().__init__(daemon=True)
        self.track = track
        self.seconds = 0.0
        self.length = 0.0
        self.goes_on = threading.Event()
        """Is cleared for a pause."""
        self.goes_on.set()
        self._ended = ended
        self._wanted: float | None = None
        self._is_stopped = False

    def seek(self, seconds: float) -> None:
        if self.length:
            self.seconds = self._wanted = min(max(0, seconds), self.length)

    def stop(self) -> None:
        self._is_stopped = True
        self.goes_on.set()

    def run(self) -> None:
        try:
            self._play()
        except (av.FFmpegError, sounddevice.PortAudioError, IndexError, OSError) as error:
            log.warning("%s can't be played: %s", self.track.url, error)
        self._ended(self)

    def _play(self) -> None:
        url = self.track.url
        is_file = url.startswith("file://")
        options = {"protocol_whitelist": "file"} if is_file else _ONLY_THE_WEB | _certificates()
        with (
            av.open(str(path_of(url)) if is_file else url, options=options, timeout=_SILENT_SERVER) as source,
            _speaker() as speaker,
        ):
            self.length = (source.duration or 0) / av.time_base
            resampler = av.AudioResampler("s16", "stereo", _RATE)
            for packet in source.demux(source.streams.audio[0]):
                if not self.goes_on.is_set():
                    speaker.stop()
                    self.goes_on.wait()
                    speaker.start()
                if self._is_stopped:
                    return
                if (wanted := self._wanted) is not None:
                    self._wanted = None
                    source.seek(int(wanted * av.time_base))
                    self.seconds = wanted
                    continue
                for frame in (each for decoded in _decoded(packet) for each in resampler.resample(decoded)):
                    speaker.write(frame.to_ndarray().tobytes())
                    self.seconds += frame.samples / _RATE


def _decoded(packet: Any) -> list[Any]:
    try:
        return list(packet.decode())
    except av.InvalidDataError:  # A stream begins in the middle of a frame, and may lose some.
        return []


def _certificates() -> dict[str, str]:
    file = ssl.get_default_verify_paths().cafile
    return {"ca_file": file} if file else {}


def _speaker() -> Any:
    """Goes through the sound server where there is one, so that Warden can lower the music while it speaks."""
    names = [each["name"] for each in sounddevice.query_devices()]
    device = names.index("pulse") if "pulse" in names else None
    return sounddevice.RawOutputStream(_RATE, device=device, channels=2, dtype="int16", latency="high")
