"""The form that sound has inside Warden: mono float samples, at 16 kHz unless a Clip says otherwise."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import soxr
from numpy.typing import NDArray

from voice.errors import VoiceError

Samples = NDArray[np.float32]

RATE = 16_000
FRAME = 512
MAX_FILE_SECONDS = 3600


@dataclass(frozen=True, eq=False)
class Clip:
    """A piece of sound, with its sample rate."""

    samples: Samples
    rate: int

    def at(self, rate: int) -> Samples:
        if rate == self.rate:
            return self.samples
        return np.asarray(soxr.resample(self.samples, self.rate, rate), np.float32)


def frames_in(seconds: float) -> int:
    return round(seconds * RATE / FRAME)


def silence(seconds: float, rate: int = RATE) -> Samples:
    return np.zeros(round(seconds * rate), np.float32)


def frames_of(samples: Samples) -> Iterator[Samples]:
    """Whole frames, the last one filled up with silence."""
    yield from np.pad(samples, (0, -len(samples) % FRAME)).reshape(-1, FRAME)


def to_pcm(samples: Samples) -> NDArray[np.int16]:
    return (np.clip(samples, -1, 1) * 32767).astype(np.int16)


def loudness(samples: Samples) -> float:
    """0 at -60 dB and below, 1 at full scale."""
    power = float(np.dot(samples, samples)) / max(len(samples), 1)
    return min(1.0, max(0.0, 1 + float(np.log10(power + 1e-12)) / 6))


def read_audio(path: Path) -> Samples:
    """Any recording that FFmpeg decodes, at any rate and with any number of channels."""
    import av

    # Before version 19, a tag that isn't UTF-8 stops PyAV unless it is told otherwise.
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    pieces: list[Samples] = []
    length = 0
    try:
        # Opened here, and with no protocol allowed, so that neither a name nor a playlist is fetched.
        with (
            path.open("rb") as file,
            av.open(file, "r", options={"protocol_whitelist": "none"}, **lenient) as container,
        ):
            if not container.streams.audio:
                raise VoiceError(f"{path} has no sound in it.")
            resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
            for frame in container.decode(audio=0):
                frame.pts = None
                for piece in resampler.resample(frame):
                    pieces.append(piece.to_ndarray()[0].astype(np.float32) / 32768)
                    length += piece.samples
                if length > MAX_FILE_SECONDS * RATE:
                    raise VoiceError(f"{path} is longer than an hour. Split it into shorter recordings.")
            pieces += [piece.to_ndarray()[0].astype(np.float32) / 32768 for piece in resampler.resample(None)]
    except av.FFmpegError as error:
        raise VoiceError(f"{path} isn't a whole recording. Use WAV, FLAC, Ogg, MP3 or M4A.") from error
    except OSError as error:
        raise VoiceError(f"{path} can't be read: {error.strerror}.") from error
    return np.concatenate(pieces) if pieces else silence(0)
