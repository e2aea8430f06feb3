"""Real sound files with tags, and the command for a real mpv."""

from pathlib import Path

import av
import numpy as np

_CODECS = {".mp3": "libmp3lame", ".flac": "flac", ".opus": "libopus", ".m4b": "aac"}
_RATE = 8000


def mpv():
    script = next(path for lib in ("/usr/lib", "/usr/lib64") for path in Path(lib).glob("mpv*/mpris.so"))
    return "mpv", "--no-config", f"--script={script}", "--ao=null", "--no-terminal"


def track(path, seconds=60, **tags):
    path.parent.mkdir(parents=True, exist_ok=True)
    tone = (4000 * np.sin(np.arange(_RATE * seconds) * 0.3)).astype(np.int16)
    with av.open(str(path), "w", format="ipod" if path.suffix == ".m4b" else None) as file:
        file.metadata.update(tags)
        stream = file.add_stream(_CODECS[path.suffix], _RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(tone[None], "s16", "mono")
        frame.sample_rate = _RATE
        file.mux([*stream.encode(frame), *stream.encode()])
    return path
