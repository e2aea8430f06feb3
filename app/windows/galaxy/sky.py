"""How each star looks at this moment: what is chosen, lit or new. Both views draw from this."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal

from agents.features.memory.galaxy import Galaxy
from app.windows.galaxy.camera import Camera, Floats

NIGHT = "#070814"
_HUES = "8f9bff ffb86b 5fd4e8 ff7fb0 86e39a c792ff ffe07a 5fa8ff ff8a70 4fe0bd e89af0 c4e36b"
PALETTE = (np.array([[*bytes.fromhex(each)] for each in _HUES.split()]) / 255).astype(np.float32)
HAZE_PIXELS = 256
_LIT_SECONDS = 6
_ARRIVING_SECONDS = 1.5
_REACH = 12


@dataclass(frozen=True, eq=False)
class Frame:
    """Where each star is on the screen in one frame, and how it looks."""

    galaxy: Galaxy
    points: Floats
    depths: Floats
    sizes: Floats
    """The size of each star with its glow, in pixels."""
    brightness: Floats
    glow: Floats
    """From 0 to 1, for the stars that have just been recalled."""
    visible: NDArray[np.bool_]


class Sky(QObject):
    """Holds the galaxy, the camera and the selection, and works out each `Frame` from them."""

    changed = Signal()
    chosen = Signal(int)
    """Carries the chosen star's id, or 0 for none."""

    def __init__(self, galaxy: Galaxy) -> None:
        super().__init__()
        self.camera = Camera()
        self.selected = self.hovered = -1
        self._lit_at: dict[int, float] = {}
        self._born_at: dict[int, float] = {}
        self._set_galaxy(galaxy)

    @property
    def moving(self) -> bool:
        return self.camera.flying or bool(self._lit_at or self._born_at)

    def show(self, galaxy: Galaxy, *, arriving: bool) -> None:
        known = self._at
        chosen = self.galaxy.ids[self.selected] if self.selected >= 0 else 0
        self._set_galaxy(galaxy)
        self._born_at = {each: time.monotonic() for each in galaxy.ids if arriving and each not in known}
        self.hovered = -1
        self._set_selected(self._at.get(chosen, -1) if arriving else -1)
        self.changed.emit()

    def light(self, stars: Iterable[int]) -> None:
        self._lit_at |= dict.fromkeys(stars, time.monotonic())
        self.changed.emit()

    def select(self, star: int, *, fly: bool = False) -> None:
        self._set_selected(self._at.get(star, -1))
        if fly and self.selected >= 0:
            place = self.galaxy.places[self.selected]
            reach = np.median(np.linalg.norm(self.galaxy.places[self.near] - place, axis=1))
            self.camera.fly(place, min(float(np.clip(5 * reach, 22, 60)), self.camera.distance))
        self.changed.emit()
        self.chosen.emit(star if self.selected >= 0 else 0)

    def overview(self, aspect: float, *, at_once: bool = False) -> None:
        """Moves the camera so that it shows the whole galaxy. `aspect` is the view's width over its height."""
        distance = self.radius * max(2.0, (1.85 if self.camera.flat else 1.45) * aspect)
        self.camera.farthest = 3 * distance
        # What is near looks larger, so the picture's middle lies towards the viewer.
        nearer = 0 if self.camera.flat else 0.22 * self.radius * self.camera.axes()[2] * (1, 1, 0)
        self.camera.fly(self.middle + nearer, distance, at_once=at_once)
        self.camera.takes_in_all = True
        self.changed.emit()

    def star_at(self, frame: Frame, x: float, y: float) -> int:
        """The index of the star at this point of the screen, or -1 if there is none."""
        away = np.where(frame.visible, np.hypot(*(frame.points - (x, y)).T) - frame.sizes / 5, np.inf)
        return int(away.argmin()) if len(away) and away.min() < _REACH else -1

    def frame(self, width: int, height: int) -> Frame:
        self.camera.advance()
        points, depths = self.camera.project(self.galaxy.places, width, height)
        glow = self._fading(self._lit_at, _LIT_SECONDS)
        newness = self._fading(self._born_at, _ARRIVING_SECONDS)
        glow = np.minimum(2 * glow, 1)
        sizes = self._sizes * np.clip((45 / np.maximum(depths, 1)) ** 0.6, 0.36, 1.8)
        sizes = np.maximum(sizes, 34 * glow) * (1 + 1.5 * np.sin(np.pi * newness) ** 2)
        brightness = np.clip(1.25 * self.camera.distance / np.maximum(depths, 1) - 0.25, 0.3, 1)
        if self.selected >= 0:
            brightness *= 0.5
            brightness[self.near] = 1
        inside = (np.abs(points - (width / 2, height / 2)) < (width / 2, height / 2)).all(axis=1)
        return Frame(
            galaxy=self.galaxy,
            points=points,
            depths=depths,
            sizes=sizes,
            brightness=np.maximum(brightness, glow) * (1 - newness**2),
            glow=glow,
            visible=inside & (depths > 1),
        )

    def _set_galaxy(self, galaxy: Galaxy) -> None:
        self.galaxy = galaxy
        self._at = {each: at for at, each in enumerate(galaxy.ids)}
        self.colours: Floats = PALETTE[galaxy.clusters % len(PALETTE)]
        weight = np.log(np.maximum(galaxy.weights, 1))
        least = 15 + 14 / (1 + len(weight) / 60)
        self._sizes = least + 50 * (weight / max(weight.max(initial=0), 3)) ** 1.7
        places = galaxy.places if galaxy.ids else np.zeros((1, 3), np.float32)
        self.middle = (places.min(0) + places.max(0)) / 2
        self.radius = max(float(np.percentile(np.linalg.norm(places - self.middle, axis=1), 99)), 8)
        self.haze_reach = 1.5 * self.radius
        self.haze = self._haze()
        self._set_selected(-1)

    def _set_selected(self, at: int) -> None:
        links = self.galaxy.links
        self.selected = at
        self.own_links = links[(links == at).any(axis=1)]
        self.near = np.unique([at, *self.own_links.ravel()]) if at >= 0 else np.zeros(0, int)

    def _fading(self, began: dict[int, float], seconds: float) -> Floats:
        """How much of an effect is left for each star, from 1 down to 0. Removes ended effects from `began`."""
        left = np.zeros(len(self._at), np.float32)
        now = time.monotonic()
        for star, moment in list(began.items()):
            if now - moment < seconds and star in self._at:
                left[self._at[star]] = 1 - (now - moment) / seconds
            else:
                del began[star]
        return left

    def _haze(self) -> NDArray[np.uint8]:
        """The clusters' light, blurred, in the galaxy's plane. By x, then y; the alpha is unused."""
        cells = ((self.galaxy.places - self.middle)[:, :2] / self.haze_reach + 1) * HAZE_PIXELS / 2
        inside = ((cells >= 0) & (cells < HAZE_PIXELS)).all(axis=1)
        light = np.zeros((HAZE_PIXELS, HAZE_PIXELS, 3), np.float32)
        np.add.at(light, tuple(cells[inside].astype(int).T), self.colours[inside] ** 2)
        spectrum = np.fft.rfft2(light, axes=(0, 1))
        pitch = np.fft.fftfreq(HAZE_PIXELS)[:, None] ** 2 + np.fft.rfftfreq(HAZE_PIXELS) ** 2
        fine = float(np.clip(1.3 * HAZE_PIXELS / 2 / self.haze_reach, 2.2, 8))
        blur = sum(share * np.exp(-2 * (np.pi * width) ** 2 * pitch) for share, width in ((1, fine), (1.6, 15)))
        light = np.fft.irfft2(spectrum * np.asarray(blur)[..., None], axes=(0, 1)).clip(0).astype(np.float32)
        edge = np.clip(5 * (1 - np.hypot(*np.meshgrid(*[np.linspace(-1, 1, HAZE_PIXELS)] * 2))), 0, 1)[..., None]
        across, along = np.linspace(-1, 1, HAZE_PIXELS) + self.middle[:2, None] / self.haze_reach
        core = np.exp(-7 * np.hypot(across[:, None], along))[..., None] * (1.5, 1.15, 0.85) * light.any()
        density = min(0.25 + len(cells) / 400, 1)
        light = (1 - np.exp(-1.7 * light / max(float(light.max()), 1e-9) - density * core)) * edge * density**0.6
        return np.dstack([np.rint(100 * light), np.full(light.shape[:2], 255)]).astype(np.uint8)
