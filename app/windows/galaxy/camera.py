"""Where the galaxy is seen from. Its angles and field of view are pyqtgraph's."""

import math
import time

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
FIELD_OF_VIEW = 60
_FLIGHT_SECONDS = 0.9
_NEAREST = 8


class Camera:
    """A viewpoint that orbits a centre, and that can be dragged, zoomed or flown smoothly to a new place."""

    def __init__(self) -> None:
        self.flat = False
        """Whether the galaxy is seen from straight above, with no perspective."""
        self.takes_in_all = True
        """Until the user goes somewhere, the view widens as the galaxy grows."""
        self.centre = np.zeros(3)
        self.distance = 60.0
        self.azimuth = -90.0
        self.elevation = 48.0
        self.farthest = 200.0
        self._flight: tuple[float, NDArray[np.float64], NDArray[np.float64]] | None = None

    @property
    def flying(self) -> bool:
        return self._flight is not None

    def axes(self) -> Floats:
        """The directions to the right, upwards, and towards the viewer."""
        turn, tilt = (-math.pi / 2, math.pi / 2) if self.flat else np.radians((self.azimuth, self.elevation))
        right = (-math.sin(turn), math.cos(turn), 0)
        back = (math.cos(tilt) * math.cos(turn), math.cos(tilt) * math.sin(turn), math.sin(tilt))
        return np.array([right, np.cross(back, right), back], np.float32)

    def project(self, places: Floats, width: int, height: int) -> tuple[Floats, Floats]:
        """Each place on the screen, and its depth, which is negative behind the viewer."""
        seen = np.einsum("ij,kj->ik", places - self.centre.astype(np.float32), self.axes())
        nearness = np.zeros_like(seen[:, 2]) if self.flat else seen[:, 2]
        depth = self.distance - nearness
        scale = _focal_length(width) / np.maximum(depth, 1e-3)
        return np.stack([width / 2 + seen[:, 0] * scale, height / 2 - seen[:, 1] * scale], 1), depth

    def drag(self, across: float, down: float, width: int, *, pans: bool) -> None:
        self._flight = None
        self.takes_in_all = False
        if pans or self.flat:
            right, up, _ = self.axes()
            self.centre = self.centre + (up * down - right * across) * self.distance / _focal_length(width)
        else:
            self.azimuth -= 0.3 * across
            self.elevation = min(max(self.elevation + 0.3 * down, -85), 85)

    def zoom(self, steps: float) -> None:
        self._flight = None
        self.takes_in_all = False
        self.distance = min(max(self.distance * 0.85**steps, _NEAREST), self.farthest)

    def fly(self, centre: Floats, distance: float, *, at_once: bool = False) -> None:
        start, end = np.array([*self.centre, math.log(self.distance)]), np.array([*centre, math.log(distance)])
        began = time.monotonic()
        if at_once:
            began -= _FLIGHT_SECONDS
        self._flight = (began, start, end)
        self.takes_in_all = False
        self.advance()

    def advance(self) -> None:
        if self._flight:
            began, start, end = self._flight
            part = min((time.monotonic() - began) / _FLIGHT_SECONDS, 1)
            now = start + (end - start) * part * part * (3 - 2 * part)
            self.centre = now[:3]
            self.distance = math.exp(now[3])
            self._flight = self._flight if part < 1 else None


def _focal_length(width: int) -> float:
    return width / 2 / math.tan(math.radians(FIELD_OF_VIEW / 2))
