"""Handles the pointer and the keys for either view, and asks for frames only while something moves."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QWidget

from agents.language.translation import tr
from app.windows.galaxy import labels
from app.windows.galaxy.sky import Frame, Sky

_ARROWS = {Qt.Key.Key_Left: (30, 0), Qt.Key.Key_Right: (-30, 0), Qt.Key.Key_Up: (0, 30), Qt.Key.Key_Down: (0, -30)}
_ZOOM = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}
_STILL_A_CLICK = 5


class Steering(QObject):
    """An event filter on a view, which turns drags, clicks, the wheel and keys into camera moves and selections."""

    def __init__(self, view: QWidget, sky: Sky) -> None:
        super().__init__(view)
        self.frames = 0
        self._view = view
        self._sky = sky
        self._frame: Frame | None = None
        self._labels: list[tuple[int, QRectF]] = []
        self._last = QPointF()
        self._dragged = 0.0
        self._next = QTimer(self, singleShot=True, interval=16)
        self._next.timeout.connect(self._redraw)
        view.setAccessibleName(tr("Galaxy"))
        view.setAccessibleDescription(
            tr("Arrow keys turn it, plus and minus zoom. The search field reaches each star.")
        )
        view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        view.setMouseTracking(True)
        view.installEventFilter(self)
        sky.changed.connect(self._on_change)

    @property
    def stars_drawn(self) -> int:
        return len(self._frame.galaxy.ids) if self._frame else 0

    def begin_frame(self) -> Frame:
        self.frames += 1
        self._frame = self._sky.frame(self._view.width(), self._view.height())
        if self._sky.moving:
            self._next.start()
        return self._frame

    def end_frame(self, painter: QPainter, frame: Frame) -> None:
        view = self._view
        self._labels = labels.draw(painter, self._sky, frame, QRectF(view.rect()), view.devicePixelRatioF())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        camera = self._sky.camera
        width = self._view.width()
        if isinstance(event, QMouseEvent):
            self._on_pointer(event)
            return True
        if isinstance(event, QWheelEvent):
            camera.zoom(event.angleDelta().y() / 120)
        elif (
            isinstance(event, QKeyEvent)
            and event.type() is QEvent.Type.KeyPress
            and event.key() in {*_ARROWS, *_ZOOM}
        ):
            key = Qt.Key(event.key())
            if key in _ZOOM:
                camera.zoom(_ZOOM[key])
            else:
                camera.drag(*_ARROWS[key], width, pans=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        else:
            return False
        self._redraw()
        return True

    def _on_pointer(self, event: QMouseEvent) -> None:
        sky = self._sky
        at = event.position()
        moved = at - self._last
        self._last = at
        if event.type() is QEvent.Type.MouseButtonPress:
            self._dragged = 0
        elif event.type() is QEvent.Type.MouseButtonDblClick:
            self._dragged = _STILL_A_CLICK
            if sky.selected >= 0:
                sky.select(sky.galaxy.ids[sky.selected], fly=True)
        elif event.type() is QEvent.Type.MouseButtonRelease:
            if self._dragged < _STILL_A_CLICK:
                star = self._star_at(at)
                sky.select(sky.galaxy.ids[star] if star >= 0 else 0)
        elif event.buttons():
            self._dragged += moved.manhattanLength()
            shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            pans = shifted or event.buttons() != Qt.MouseButton.LeftButton
            sky.camera.drag(moved.x(), moved.y(), self._view.width(), pans=pans)
            self._redraw()
        elif (star := self._star_at(at)) != sky.hovered:
            sky.hovered = star
            self._view.setCursor(Qt.CursorShape.PointingHandCursor if star >= 0 else Qt.CursorShape.ArrowCursor)
            self._redraw()

    def _star_at(self, at: QPointF) -> int:
        if self._frame is None:
            return -1
        named = next((star for star, box in self._labels if box.contains(at)), None)
        return self._sky.star_at(self._frame, at.x(), at.y()) if named is None else named

    def _on_change(self) -> None:
        if self._frame and self._frame.galaxy is not self._sky.galaxy:
            self._frame = None
        self._redraw()

    def _redraw(self) -> None:
        if self._view.isVisible() and not self._view.window().isMinimized():
            self._view.update()
