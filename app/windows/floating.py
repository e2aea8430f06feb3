"""What the overlay and the quick prompt share: a small window without a frame, near the top of the screen."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QBitmap, QCursor, QGuiApplication, QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame

from app.windows.theme import Theme

_CORNER = 12


class Floating(QFrame):
    """It is always as tall as its content, which may arrive after it is shown."""

    def __init__(self, theme: Theme, kind: Qt.WindowType, width: int) -> None:
        super().__init__(None, kind)
        self.setProperty("role", "overlay")
        self._width = width
        theme.dress(self)

    def place(self, below_the_top: float) -> None:
        """`below_the_top` is a share of the screen's height. Wayland places a window itself."""
        screen = QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen()
        area = screen.availableGeometry()
        self._fit()
        self.move(area.center().x() - self._width // 2, area.top() + round(below_the_top * area.height()))

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        if event.type() is QEvent.Type.LayoutRequest:
            self._fit()
        return is_handled

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A mask rounds the corners even where no compositor gives transparency."""
        shape = QBitmap(self.size())
        shape.clear()
        with QPainter(shape) as painter:
            painter.setBrush(Qt.GlobalColor.color1)
            painter.drawRoundedRect(self.rect().adjusted(0, 0, -1, -1), _CORNER, _CORNER)
        self.setMask(shape)

    def _fit(self) -> None:
        if layout := self.layout():
            wrapped = layout.totalHeightForWidth(self._width) if layout.hasHeightForWidth() else 0
            self.setFixedSize(self._width, wrapped or layout.totalSizeHint().height())
