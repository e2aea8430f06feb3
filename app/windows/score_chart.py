"""Campaigns side by side: a bar for the share that passed, and a whisker for its interval."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from agents.language.translation import tr
from app.windows.theme import Theme

_ROW = 28
_NAMES = 0.38
_FIGURES = 110


class ScoreChart(QWidget):
    """A bar chart with one row for each named score."""

    def __init__(self, theme: Theme, rows: Sequence[tuple[str, dict[str, Any]]]) -> None:
        super().__init__()
        self._theme = theme
        self._rows = rows
        self.setFixedHeight(_ROW * len(rows))
        self.setAccessibleName("; ".join(f"{name}: {_figure(score)}" for name, score in rows))
        theme.paint(self, self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        left = self.width() * _NAMES
        colour = self._theme.colour
        span = self.width() - left - _FIGURES
        middle = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, (name, score) in enumerate(self._rows):
                top = at * _ROW
                share = score["passed"] / max(1, score["runs"])
                painter.setPen(Qt.PenStyle.NoPen)
                for width, tone in ((span, "line"), (span * share, "accent")):
                    painter.setBrush(colour(tone))
                    painter.drawRoundedRect(QRectF(left, top + 8, width, 12), 4, 4)
                painter.setPen(QPen(colour("text"), 1))
                low, high = left + span * score["low"], left + span * score["high"]
                y = top + 14
                if score["not_run"] < score["runs"]:
                    for x0, y0, x1, y1 in ((low, y, high, y), (low, y - 4, low, y + 4), (high, y - 4, high, y + 4)):
                        painter.drawLine(QPointF(x0, y0), QPointF(x1, y1))
                painter.drawText(
                    QRectF(0, top, left, _ROW),
                    middle,
                    self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, int(left) - 10),
                )
                painter.drawText(
                    QRectF(left + span, top, _FIGURES, _ROW), middle | Qt.AlignmentFlag.AlignRight, _figure(score)
                )


def _figure(score: dict[str, Any]) -> str:
    return (
        tr("not run")
        if score["not_run"] == score["runs"]
        else tr("{done} of {total}", done=score["passed"], total=score["runs"])
    )
