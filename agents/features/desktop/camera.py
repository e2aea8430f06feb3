"""One frame from a webcam. It runs in a child process, so that the camera is let go whatever happens."""

import contextlib
import itertools
from pathlib import Path

import av

from agents.contracts.errors import ToolError
from agents.services.documents.pictures import as_jpeg

_SETTLING_FRAMES = 15


def frame() -> bytes:
    devices = sorted(Path("/dev").glob("video*"))
    for device in devices:
        # A camera has several nodes, of which some give no pictures.
        with contextlib.suppress(av.FFmpegError, ValueError, IndexError):
            return frame_of(str(device), "v4l2")
    raise ToolError(
        "The camera gives no picture. Is another program using it?" if devices else "There is no camera."
    )


def frame_of(source: str, kind: str) -> bytes:
    """A JPEG from the source. The first frames are skipped, because they are dark while the exposure settles."""
    with av.open(source, "r", format=kind) as camera:
        *_, last = itertools.islice(camera.decode(video=0), _SETTLING_FRAMES)
        return as_jpeg(last.to_image())  # type: ignore[no-untyped-call, unused-ignore]
