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
    def __init__(self) -> None:
        self.flat = False
        """From straight above, with no perspective."""
        self.takes_in_all = True
        """Until the user goes somewhere, the view widens as the galaxy grows."""
        self.centre = np.zeros(3)
        self.distance, self.azimuth, self.elevation = 60.0, -90.0, 48.0
        self.farthest = 200.0
        self._flight: tuple[float, NDArray[np.float64], NDArray[np.float64]] | None = None

    @property
    def flying(self) -> bool:
        return self._flight is not None

    def axes(self) -> Floats:
        """To the right, upwards, and towards the viewer."""
        turn, tilt = (-math.pi / 2, math.pi / 2) if self.flat else np.radians((self.azimuth, self.elevation))
        right = (-math.sin(turn), math.cos(turn), 0)
        back = (math.cos(tilt) * math.cos(turn), math.cos(tilt) * math.sin(turn), math.sin(tilt))
        return np.array([right, np.cross(back, right), back], np.float32)

    def project(self, places: Floats, width: int, height: int) -> tuple[Floats, Floats]:
        """Each place on the screen, and its depth, which is negative behind the viewer."""
        seen = np.einsum("ij,kj->ik", places - self.centre.astype(np.float32), self.axes())
        depth = self.distance - seen[:, 2] * (not self.flat)
        scale = _focal_length(width) / np.maximum(depth, 1e-3)
        return np.stack([width / 2 + seen[:, 0] * scale, height / 2 - seen[:, 1] * scale], 1), depth

    def drag(self, across: float, down: float, width: int, *, pans: bool) -> None:
        self._flight, self.takes_in_all = None, False
        if pans or self.flat:
            right, up, _ = self.axes()
            self.centre = self.centre + (up * down - right * across) * self.distance / _focal_length(width)
        else:
            self.azimuth -= 0.3 * across
            self.elevation = min(max(self.elevation + 0.3 * down, -85), 85)

    def zoom(self, steps: float) -> None:
        self._flight, self.takes_in_all = None, False
        self.distance = min(max(self.distance * 0.85**steps, _NEAREST), self.farthest)

    def fly(self, centre: Floats, distance: float, *, at_once: bool = False) -> None:
        start, end = np.array([*self.centre, math.log(self.distance)]), np.array([*centre, math.log(distance)])
        self._flight = (time.monotonic() - _FLIGHT_SECONDS * at_once, start, end)
        self.takes_in_all = False
        self.advance()

    def advance(self) -> None:
        if self._flight:
            began, start, end = self._flight
            part = min((time.monotonic() - began) / _FLIGHT_SECONDS, 1)
            now = start + (end - start) * part * part * (3 - 2 * part)
            self.centre, self.distance = now[:3], math.exp(now[3])
            self._flight = self._flight if part < 1 else None


def _focal_length(width: int) -> float:
    return width / 2 / math.tan(math.radians(FIELD_OF_VIEW / 2))
