"""A grid with a column for each day of the week, and the hours from top to bottom."""

from collections import Counter
from datetime import date, datetime, time, timedelta

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from agents.features.calendar.agenda import Occurrence
from agents.language.translation import tr
from agents.language.wording import time_text
from app import local_time
from app.windows.calendar.grid import DAY, Box, Grid, Span, span_of, start_of
from app.windows.theme import Theme

HOUR = 48
_SHORTEST = timedelta(minutes=25)
"""A shorter event is drawn this long, so that its title fits."""
_NARROWEST_LANE = 42
_COUNTS_WIDTH = 22


def in_lanes(spans: list[Span]) -> list[tuple[int, int]]:
    """Puts spans, which are in the order of their starts, side by side where they overlap.

    Returns each one's lane, and the number of lanes of the group that it overlaps with.
    """
    placed: list[tuple[int, int]] = []
    group: list[int] = []
    ends: list[datetime] = []
    for start, end in spans:
        if ends and start >= max(ends):
            placed += [(lane, len(ends)) for lane in group]
            group, ends = [], []
        lane = next((at for at, taken in enumerate(ends) if taken <= start), len(ends))
        ends[lane : lane + 1] = [end]
        group.append(lane)
    return placed + [(lane, len(ends)) for lane in group]


class HourGrid(Grid):
    """The events of a week that have a time of day."""

    step = timedelta(minutes=15)
    step_down = step
    usual_length = timedelta(hours=1)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, tr("Week"))
        self.setFixedHeight(24 * HOUR)
        self.gutter = self.fontMetrics().horizontalAdvance(time_text(time(22))) + 12

    def laid_out(self) -> list[Box]:
        return [box for day in self.days for box in self._boxes_of(day)]

    def moment_at(self, point: QPointF) -> datetime:
        across = min(max(int((point.x() - self.gutter) // self._column), 0), 6)
        steps = min(max(int(point.y() // (HOUR / 4)), 0), 24 * 4 - 1)
        return start_of(self.days[across]) + steps * self.step

    def rects_of(self, span: Span) -> list[QRectF]:
        return [self._rect(day, part) for day in self.days if (part := _part_on(day, span))]

    def paint_behind(self, painter: QPainter) -> None:
        colour = self.theme.colour
        right = self.gutter + 7 * self._column
        painter.fillRect(QRectF(self.gutter, 0, right - self.gutter, self.height()), colour("card"))
        painter.setPen(colour("line"))
        painter.drawLines([QLineF(self.gutter, hour * HOUR, right, hour * HOUR) for hour in range(1, 24)])
        painter.drawLines([QLineF(x, 0, x, self.height()) for x in range(self.gutter, right + 1, self._column)])
        painter.setPen(colour("dim"))
        for hour in range(1, 24):
            beside = QRectF(0, (hour - 0.5) * HOUR, self.gutter - 8, HOUR)
            painter.drawText(
                beside, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, time_text(time(hour))
            )

    def paint_in_front(self, painter: QPainter) -> None:
        now = local_time.now().replace(tzinfo=None)
        if now.date() in self.days:
            rect = self._rect(now.date(), (now, now))
            painter.setPen(QPen(self.theme.colour("danger"), 2))
            painter.drawLine(rect.topLeft(), rect.topRight())

    @property
    def _column(self) -> int:
        return max(1, (self.width() - self.gutter - 1) // 7)

    def _rect(self, day: date, part: Span) -> QRectF:
        top, bottom = ((each - start_of(day)) / timedelta(hours=1) * HOUR for each in part)
        left = self.gutter + (day - self.days[0]).days * self._column
        return QRectF(left + 2, top + 1, self._column - 3, bottom - top - 1)

    def _boxes_of(self, day: date) -> list[Box]:
        """Events for which there is no lane are counted by the hour, at the column's right edge."""
        own: list[tuple[Occurrence, Span]] = [
            (event, part) for event in self.events if (part := _part_on(day, span_of(event)))
        ]
        most = max(2, self._column // _NARROWEST_LANE)
        left_out: Counter[int] = Counter()
        boxes = []
        for (event, part), (lane, lanes) in zip(own, in_lanes([part for _, part in own]), strict=True):
            if lane >= most:
                left_out[part[0].hour] += 1
                continue
            whole = self._rect(day, part)
            width = (whole.width() - (_COUNTS_WIDTH if lanes > most else 0)) / min(lanes, most)
            rect = QRectF(whole.left() + lane * width, whole.top(), width - 1, whole.height())
            boxes.append(Box(rect, day, event, event.name, time_text(event.start)))
        for hour, count in left_out.items():
            start = start_of(day) + timedelta(hours=hour)
            whole = self._rect(day, (start, start + _SHORTEST))
            boxes.append(Box(whole.adjusted(whole.width() - _COUNTS_WIDTH, 0, 0, 0), day, None, f"+{count}"))
        return boxes


def _part_on(day: date, span: Span) -> Span | None:
    first = start_of(day)
    start, end = span
    if start >= first + DAY or (start < first and end <= first):
        return None
    start = min(max(start, first), first + DAY - _SHORTEST)
    return start, min(max(end, start + _SHORTEST), first + DAY)
