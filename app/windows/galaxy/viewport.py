"""Holds whichever view works here. The painted one shows at once, and OpenGL takes over when it has loaded."""

import importlib
import logging
import os
import threading

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QOpenGLContext, QShowEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QStackedLayout, QWidget

from app.windows.galaxy.painted import PaintedView
from app.windows.galaxy.sky import Sky

_BINDINGS = {"xcb": "glx", "wayland": "egl"}
_AFTER_FIRST_FRAME = 250

log = logging.getLogger(__name__)


def _binding() -> str:
    """How PyOpenGL reaches OpenGL on this display; empty if there is none that will do."""
    binding = _BINDINGS.get(QGuiApplication.platformName().partition("-")[0], "")
    context = QOpenGLContext()
    return binding if binding and context.create() and context.format().majorVersion() >= 2 else ""


class Viewport(QWidget):
    """A stack of the painted view and the OpenGL view. It falls back on a flat painted view if OpenGL fails."""

    flattened = Signal()
    _loaded = Signal(bool)

    def __init__(self, sky: Sky) -> None:
        super().__init__()
        self._sky = sky
        self._painted = PaintedView(sky)
        self.steering = self._painted.steering
        self._views = QStackedLayout(self)
        self._views.addWidget(self._painted)
        self.setFocusProxy(self._painted)
        self._to_load = _binding()
        sky.camera.flat = not self._to_load
        if self._to_load:  # Qt would close and reopen the window when it got its first such widget.
            self._views.addWidget(QOpenGLWidget())
        self._loaded.connect(self._enter_space)

    @property
    def in_space(self) -> bool:
        return self._views.currentWidget() is not self._painted

    def showEvent(self, event: QShowEvent) -> None:
        if binding := self._to_load:
            self._to_load = ""
            loader = threading.Thread(target=self._load, args=(binding,), daemon=True)
            QTimer.singleShot(_AFTER_FIRST_FRAME, self, lambda: loader.start())

    def _load(self, binding: str) -> None:
        ours = "PYOPENGL_PLATFORM" not in os.environ
        os.environ.setdefault("PYOPENGL_PLATFORM", binding)
        try:
            importlib.import_module("app.windows.galaxy.space")
            self._loaded.emit(True)
        except Exception:  # PyOpenGL raises whatever a missing library leads to.
            log.exception("OpenGL can't be loaded")
            self._loaded.emit(False)
        finally:
            if ours:
                del os.environ["PYOPENGL_PLATFORM"]

    def _enter_space(self, loaded: bool) -> None:
        if not loaded:
            self.flatten()
            return
        from app.windows.galaxy.space import SpaceView

        space = SpaceView(self._sky)
        space.failed.connect(self.flatten, Qt.ConnectionType.QueuedConnection)
        self._views.setCurrentIndex(self._views.addWidget(space))
        self.setFocusProxy(space)
        self.steering = space.steering

    def flatten(self) -> None:
        self._sky.camera.flat = True
        self._views.setCurrentWidget(self._painted)
        self.setFocusProxy(self._painted)
        self.steering = self._painted.steering
        self.flattened.emit()
