"""A grid with a cell for each day: the month, and the week's strip of all-day events."""

from collections import defaultdict
from datetime import date, datetime, timedelta

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from agents.features.calendar.agenda import Occurrence, days_of
from agents.language.translation import tr
from agents.language.wording import time_text
from app import local_time
from app.windows.calendar.grid import Box, Grid, Span, start_of
from app.windows.moments import short_weekday
from app.windows.theme import Theme

_WIDE_CELL = 130


class DayGrid(Grid):
    """Rows of seven days. Each cell lists as many of its events as fit, and counts the rest."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.month = 0
        """The days of other months are dimmed."""
        self.margins = 0, 0
        """Room at the left and the right, so that its columns stand above those of another grid."""

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height() + 4

    def height_for(self, lines: int) -> int:
        """The height of a single row in which each day has that many lines."""
        return self._top + self._number_height + lines * self.line_height + 3

    def laid_out(self) -> list[Box]:
        by_day: dict[date, list[Occurrence]] = defaultdict(list)
        for event in self.events:
            first, last = days_of(event)
            first, last = max(first, self.days[0]), min(last, self.days[-1])
            for ahead in range((last - first).days + 1):
                by_day[first + timedelta(ahead)].append(event)
        return [box for day in self.days for box in self._boxes_of(day, by_day[day])]

    def moment_at(self, point: QPointF) -> datetime:
        cell = self._cell(self.days[0])
        across = min(max(int((point.x() - cell.left()) // cell.width()), 0), 6)
        down = min(max(int((point.y() - cell.top()) // cell.height()), 0), len(self.days) // 7 - 1)
        return start_of(self.days[7 * down + across])

    def rects_of(self, span: Span) -> list[QRectF]:
        last = max(span[0], span[1] - timedelta(seconds=1)).date()
        return [self._cell(day).adjusted(2, 2, -2, -2) for day in self.days if span[0].date() <= day <= last]

    def paint_behind(self, painter: QPainter) -> None:
        colour = self.theme.colour
        today = local_time.now().date()
        centre = Qt.AlignmentFlag.AlignCenter
        for day in self.days:
            cell = self._cell(day)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, on=False)
            painter.setPen(colour("line"))
            painter.setBrush(colour("card" if self.month in (0, day.month) else "window"))
            painter.drawRect(cell.toRect())
            painter.setPen(colour("dim"))
            if day < self.days[0] + timedelta(7):
                painter.drawText(
                    QRectF(cell.left(), 0, cell.width(), self._top), centre, short_weekday(day.weekday())
                )
            size = self._number_height - 4
            number = QRectF(cell.center().x() - size / 2, cell.top() + 2, size, size)
            if day == today:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour("accent"))
                painter.drawEllipse(number)
            painter.setPen(
                colour("on_accent" if day == today else "text" if self.month in (0, day.month) else "dim")
            )
            painter.drawText(number, centre, str(day.day))

    @property
    def _top(self) -> int:
        return self.line_height + 2

    @property
    def _number_height(self) -> int:
        return self.line_height + 6

    def _cell(self, day: date) -> QRectF:
        down, across = divmod((day - self.days[0]).days, 7)
        width = (self.width() - sum(self.margins) - 1) // 7
        height = (self.height() - self._top - 1) // (len(self.days) // 7)
        return QRectF(self.margins[0] + across * width, self._top + down * height, width, height)

    def _boxes_of(self, day: date, events: list[Occurrence]) -> list[Box]:
        def line(at: int) -> QRectF:
            top = cell.top() + self._number_height + at * self.line_height
            return QRectF(cell.left() + 3, top, cell.width() - 5, self.line_height - 2)

        cell = self._cell(day)
        room = max(1, int((cell.height() - self._number_height) // self.line_height))
        shown = events if len(events) <= room else events[: room - 1]
        boxes = []
        for at, event in enumerate(shown):
            has_time = not event.all_day and event.start.date() == day and cell.width() > _WIDE_CELL
            boxes.append(
                Box(line(at), day, event, f"{time_text(event.start)} {event.name}" if has_time else event.name)
            )
        if rest := len(events) - len(shown):
            boxes.append(Box(line(len(shown)), day, None, tr("{count} more", count=rest)))
        return boxes
