"""The galaxy without OpenGL: flat where there is none, and in perspective while it loads."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QPolygonF, QRadialGradient, QTransform
from PySide6.QtWidgets import QWidget

from app.windows.galaxy.sky import HAZE_PIXELS, NIGHT, PALETTE, Frame, Sky
from app.windows.galaxy.steering import Steering

_MOST_GLOWING = 250
_MOST_LINES = 700
_CORNERS = np.array([(-1, -1, 0), (-1, 1, 0), (1, 1, 0), (1, -1, 0)], np.float32)


def _sprite(colour: QColor) -> QImage:
    image = QImage(64, 64, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    glow = QRadialGradient(32, 32, 32)
    glow.setColorAt(0, QColor("white"))
    for at, alpha in ((0.17, 1), (0.27, 0.35), (0.55, 0.08), (1, 0)):
        colour.setAlphaF(alpha)
        glow.setColorAt(at, colour)
    with QPainter(image) as painter:
        painter.fillRect(image.rect(), glow)
    return image


class PaintedView(QWidget):
    """Draws the galaxy with QPainter."""

    def __init__(self, sky: Sky) -> None:
        super().__init__()
        self.steering = Steering(self, sky)
        self._sky = sky
        self._colours = [QColor.fromRgbF(*each) for each in PALETTE.tolist()]
        self._sprites = [_sprite(QColor(each)) for each in self._colours]
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.steering.begin_frame()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(NIGHT))
            self._haze(painter)
            self._links(painter, frame)
            self._stars(painter, frame)
            self.steering.end_frame(painter, frame)

    def _haze(self, painter: QPainter) -> None:
        sky = self._sky
        onto = QTransform()
        corners, depths = sky.camera.project(sky.middle + sky.haze_reach * _CORNERS, self.width(), self.height())
        quad = QPolygonF([QPointF(*each) for each in corners.tolist()])
        if depths.min() > 1 and QTransform.squareToQuad(quad, onto):
            painter.save()
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setTransform(onto)
            image = QImage(sky.haze.data, HAZE_PIXELS, HAZE_PIXELS, QImage.Format.Format_RGBX8888)
            painter.drawImage(QRectF(0, 0, 1, 1), image.convertToFormat(QImage.Format.Format_RGB32))
            painter.restore()

    def _links(self, painter: QPainter, frame: Frame) -> None:
        links = self._sky.galaxy.links
        links = links[frame.visible[links].all(axis=1)]
        links = links[np.argsort(links.max(axis=1))[:_MOST_LINES]]
        own = self._sky.own_links[(frame.depths[self._sky.own_links] > 1).all(axis=1)]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for pairs, colour in ((links, QColor(150, 160, 230, 48)), (own, QColor(255, 255, 255, 130))):
            painter.setPen(QPen(colour, 0))
            painter.drawLines([QLineF(*each) for each in frame.points[pairs].reshape(-1, 4).tolist()])

    def _stars(self, painter: QPainter, frame: Frame) -> None:
        shown = np.flatnonzero(frame.visible)
        shown = shown[np.argsort(-frame.sizes[shown], kind="stable")]
        hues = self._sky.galaxy.clusters % len(PALETTE)
        small = shown[_MOST_GLOWING:]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setOpacity(0.75 if self._sky.selected < 0 else 0.45)
        for hue, colour in enumerate(self._colours):
            x, y = frame.points[small[hues[small] == hue]].T.astype(np.float64, order="C")
            if len(x):
                painter.setPen(QPen(colour, 2))
                painter.drawPointsNp(x, y)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for star in shown[:_MOST_GLOWING].tolist():
            left, top = (frame.points[star] - frame.sizes[star] / 2).tolist()
            size = float(frame.sizes[star])
            painter.setOpacity(float(frame.brightness[star]))
            painter.drawImage(QRectF(left, top, size, size), self._sprites[hues[star]])
