"""Names beside the stars that matter most, as many as fit without touching."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen

from agents.contracts.approval import visible
from app.windows.galaxy.sky import NIGHT, Frame, Sky

_MOST = 42
_MOST_STRONG = 9
_MOST_TRIED = 160
_GAP = 5
_LONGEST = 190


@lru_cache(600)
def _written(text: str, strong: bool, colour: int, ratio: float) -> QImage:
    font = QFont()
    font.setPointSizeF(font.pointSizeF() * (1.1 if strong else 0.92))
    font.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    metrics = QFontMetricsF(font)
    text = metrics.elidedText(visible(text, ""), Qt.TextElideMode.ElideRight, _LONGEST)
    width, height = metrics.horizontalAdvance(text) + 5, metrics.height() + 2
    image = QImage(math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setFont(font)
        painter.setPen(QColor(NIGHT))
        for x, y in ((1, 1), (3, 1), (2, 0), (2, 2)):
            painter.drawText(QPointF(x, y + metrics.ascent()), text)
        painter.setPen(QColor(colour))
        painter.drawText(QPointF(2, 1 + metrics.ascent()), text)
    return image


def forget_names() -> None:
    _written.cache_clear()


def placed(sky: Sky, frame: Frame, view: QRectF, ratio: float) -> list[tuple[int, QRectF, QImage]]:
    """Each label's star, its place and its picture."""
    merit = frame.sizes * frame.brightness + 200 * frame.glow
    merit[sky.near] += 100
    merit[[each for each in (sky.hovered, sky.selected) if each >= 0]] += 1000
    order = np.flatnonzero(frame.visible)
    order = order[np.argsort(-merit[order], kind="stable")[:_MOST_TRIED]]
    weights = sky.galaxy.weights
    eminent = max(weights[:_MOST_STRONG].min(initial=np.inf), 3)
    labels: list[tuple[int, QRectF, QImage]] = []
    taken: list[tuple[float, float, float, float]] = []
    for star, (x, y), size in zip(
        order.tolist(), frame.points[order].tolist(), frame.sizes[order].tolist(), strict=True
    ):
        if not sky.galaxy.names[star] or any(
            left < x < right and top < y < bottom for left, top, right, bottom in taken
        ):
            continue
        strong = bool(star == sky.selected or frame.glow[star] > 0 or weights[star] >= eminent)
        tint = 1 - (1 - sky.colours[star]) * (0.15 if strong else 0.5)
        image = _written(sky.galaxy.names[star], strong, QColor.fromRgbF(*tint.tolist()).rgb(), ratio)
        width, height = image.width() / ratio, image.height() / ratio
        has_ring = star == sky.selected or frame.glow[star]
        apart = 3 + size / 6 + (7 if has_ring else 0)
        beside = [(x + apart, y - height / 2), (x - apart - width, y - height / 2)]
        for start, head in (*beside, (x - width / 2, y + apart), (x - width / 2, y - apart - height)):
            area = (start - _GAP, head - _GAP, start + width + _GAP, head + height + _GAP)
            box = QRectF(round(start), round(head), width, height)
            if view.contains(box) and not any(
                area[0] < right and left < area[2] and area[1] < bottom and top < area[3]
                for left, top, right, bottom in taken
            ):
                taken.append(
                    (min(start, x - 6), min(head, y - 6), max(start + width, x + 6), max(head + height, y + 6))
                )
                labels.append((star, box, image))
                break
        if len(labels) == _MOST:
            break
    return labels


def draw(painter: QPainter, sky: Sky, frame: Frame, view: QRectF, ratio: float) -> list[tuple[int, QRectF]]:
    labels = placed(sky, frame, view, ratio)
    for star, box, image in labels:
        painter.setOpacity(min(float(frame.brightness[star]) * 1.3, 1))
        painter.drawImage(box.topLeft(), image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for star in {sky.selected, *np.flatnonzero(frame.glow)[:_MOST].tolist()} - {-1}:
        if frame.visible[star]:
            radius = 5 + float(frame.sizes[star]) / 7
            painter.setOpacity(0.9 if star == sky.selected else 0.7 * float(frame.glow[star]))
            painter.setPen(QPen(QColor("white"), 1.4))
            painter.drawEllipse(QPointF(*frame.points[star].tolist()), radius, radius)
    return [(star, box) for star, box, _ in labels]
