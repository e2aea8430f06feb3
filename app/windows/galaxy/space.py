"""The galaxy in three dimensions, through pyqtgraph and OpenGL. Importing this takes up to a second."""

# mypy: disable-error-code="misc"

import logging
from typing import Any

import numpy as np
from OpenGL import GL
from OpenGL.GL import shaders
from pyqtgraph import Vector
from pyqtgraph.opengl import GLImageItem, GLLinePlotItem, GLScatterPlotItem, GLViewWidget
from PySide6.QtCore import Signal
from PySide6.QtGui import QOpenGLContext, QPainter

from app.windows.galaxy.camera import FIELD_OF_VIEW
from app.windows.galaxy.sky import HAZE_PIXELS, NIGHT, Sky
from app.windows.galaxy.steering import Steering

_VERTEX = """
    uniform mat4 u_mvp;
    attribute vec4 a_position;
    attribute vec4 a_color;
    attribute float a_size;
    varying vec4 tint;
    void main() { gl_Position = u_mvp * a_position; gl_PointSize = a_size; tint = a_color; }
"""
_FRAGMENT = """
    varying vec4 tint;
    void main() {
        vec2 from_centre = 2.0 * gl_PointCoord - 1.0;
        float square = dot(from_centre, from_centre);
        float core = 1.0 - smoothstep(0.005, 0.06, square);
        float halo = 0.8 * max(1.0 - square, 0.0) / (1.0 + 14.0 * square);
        gl_FragColor = vec4(min(tint.rgb * (halo + 0.7 * core) + 0.3 * core * core, 1.0) * tint.a, 1.0);
    }
"""
_MOST_BRIGHT_LINKS = 150

log = logging.getLogger(__name__)


def _lightening() -> dict[Any, Any]:
    """Blending in which light adds up towards white and never past it, so a dense cluster keeps its colour."""
    blend = (GL.GL_ONE, GL.GL_ONE_MINUS_SRC_COLOR, GL.GL_ZERO, GL.GL_ONE)
    return {GL.GL_DEPTH_TEST: False, GL.GL_BLEND: True, GL.GL_CULL_FACE: False, "glBlendFuncSeparate": blend}


class _Stars(GLScatterPlotItem):
    """Draws the stars as glowing points, in place of pyqtgraph's flat discs."""

    _program: Any = None

    def getShaderProgram(self) -> Any:
        if self._program is None:
            embedded = QOpenGLContext.currentContext().isOpenGLES()
            head = "#version 100\nprecision highp float;\n" if embedded else "#version 120\n"
            parts = ((_VERTEX, GL.GL_VERTEX_SHADER), (_FRAGMENT, GL.GL_FRAGMENT_SHADER))
            program = shaders.compileProgram(*(shaders.compileShader(head + code, kind) for code, kind in parts))
            for place, name in enumerate(("a_position", "a_color", "a_size")):
                GL.glBindAttribLocation(program, place, name)
            GL.glLinkProgram(program)
            self._program = program
        return self._program


class SpaceView(GLViewWidget):
    """Draws the galaxy with OpenGL, and emits `failed` if the driver can't."""

    failed = Signal()

    def __init__(self, sky: Sky) -> None:
        super().__init__()
        self.steering = Steering(self, sky)
        self._sky = sky
        self._shown: tuple[object, int] = (None, -1)
        self._haze = GLImageItem(sky.haze, smooth=True, glOptions=_lightening())
        self._links = GLLinePlotItem(mode="lines", glOptions=_lightening())
        self._stars = _Stars(glOptions=_lightening())
        for item in (self._haze, self._links, self._stars):
            self.addItem(item)
        self.setBackgroundColor(NIGHT)
        self.opts["fov"] = FIELD_OF_VIEW

    def update(self) -> None:
        """Asks for a frame, except while painting: the items ask whenever they get data, which is every frame."""
        if not getattr(self, "_painting", False):
            super().update()

    def paintGL(self) -> None:
        self._painting = True
        try:
            self._paint()
        except Exception:  # Drivers fail in many ways, and the flat view works on all of them.
            log.exception("OpenGL failed")
            self.failed.emit()
        finally:
            self._painting = False

    def drawItemTree(self, item: Any = None, useItemNames: bool = False) -> None:
        """Paints the items and lets a failure through. pyqtgraph's own method would print it and go on."""
        for each in self.items:
            self._modelViewStack.append(self.currentModelView() * each.transform())
            each.paint()
            self._modelViewStack.pop()

    def _paint(self) -> None:
        sky = self._sky
        camera = self._sky.camera
        frame = self.steering.begin_frame()
        if self._shown != (sky.galaxy, sky.selected):
            self._shown = (sky.galaxy, sky.selected)
            self._update_items()
        self.opts.update(
            center=Vector(*camera.centre),
            distance=camera.distance,
            elevation=camera.elevation,
            azimuth=camera.azimuth,
        )
        colours = np.column_stack([sky.colours + (1 - sky.colours) * 0.5 * frame.glow[:, None], frame.brightness])
        self._stars.setData(color=colours, size=frame.sizes * self.devicePixelRatioF())
        super().paintGL()
        with QPainter(self) as painter:
            self.steering.end_frame(painter, frame)

    def _update_items(self) -> None:
        sky = self._sky
        galaxy = self._sky.galaxy
        self._stars.setData(pos=galaxy.places)
        if not galaxy.ids:
            self._stars.pos = None
        self._haze.setData(sky.haze)
        self._haze.resetTransform()
        self._haze.scale(*[2 * sky.haze_reach / HAZE_PIXELS] * 3)
        self._haze.translate(*(sky.middle - (sky.haze_reach, sky.haze_reach, 0)))
        lengths = np.linalg.norm(np.subtract(*galaxy.places[galaxy.links.T]), axis=1)
        strength = np.clip(4 / (len(galaxy.ids) + 1) ** 0.45, 0.1, 0.34) * np.clip(5 / (lengths + 1e-6), 0.2, 1)
        own = sky.own_links[:_MOST_BRIGHT_LINKS]
        strength = np.concatenate([strength * (0.5 if sky.selected >= 0 else 1), np.full(len(own), 0.55)])
        ends = np.concatenate([galaxy.links, own]).ravel()
        colours = np.column_stack([sky.colours[ends] * np.repeat(strength, 2)[:, None], np.ones(len(ends))])
        self._links.pos = None
        if len(ends):
            self._links.setData(pos=galaxy.places[ends], color=colours)
