"""What the calendar's grids share: events as painted boxes, worked by the mouse or the keyboard.

A grid holds hundreds of events, which would be too slow as widgets. Its times are those on the user's clock,
without a zone, so that a day always has 24 hours.
"""

import html
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from agents.contracts.approval import visible
from agents.features.calendar.agenda import Occurrence
from agents.language.translation import tr
from app.windows.cards.agenda import hours_text
from app.windows.moments import day_heading
from app.windows.parts import announce, reveal
from app.windows.theme import Theme

DAY = timedelta(1)
Span = tuple[datetime, datetime]
_HUES = (234, 160, 28, 320, 195, 275, 0, 95)
_GRIP = 6
_ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


def span_of(event: Occurrence) -> Span:
    return event.start.replace(tzinfo=None), event.end.replace(tzinfo=None)


def start_of(day: date) -> datetime:
    return datetime.combine(day, time())


@dataclass(frozen=True)
class Box:
    """An event's place on one day. Without an event, it stands for those that there was no room for."""

    rect: QRectF
    day: date
    event: Occurrence | None
    text: str
    detail: str = ""


@dataclass
class _Drag:
    pressed_at: QPointF
    box: Box | None
    stretches: bool
    has_moved: bool = False


class Grid(QWidget):
    """The base of the grids. A subclass says where things are, and paints what lies behind the events."""

    opened = Signal(object)
    moved = Signal(object, object)
    """An event, and its new span."""
    created = Signal(object)
    day_opened = Signal(object)

    step = DAY
    """The smallest change that a drag makes."""
    step_down = timedelta(7)
    """How far the key for "down" moves an event."""
    usual_length = DAY

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.theme = theme
        self.days: list[date] = []
        self.events: list[Occurrence] = []
        self.boxes: list[Box] = []
        self._calendars: list[str] = []
        self._chosen: Box | None = None
        self._drag: _Drag | None = None
        self._preview: Span | None = None
        self.setAccessibleName(name)
        self.setAccessibleDescription(
            tr("The arrow keys go from event to event. Enter opens one, and Shift with an arrow key moves it.")
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        theme.paint(self, self.update)

    def laid_out(self) -> list[Box]:
        """The boxes, in the order of time."""
        raise NotImplementedError

    def moment_at(self, point: QPointF) -> datetime:
        raise NotImplementedError

    def rects_of(self, span: Span) -> list[QRectF]:
        raise NotImplementedError

    def paint_behind(self, painter: QPainter) -> None:
        raise NotImplementedError

    def paint_in_front(self, painter: QPainter) -> None:
        """Only some grids have anything there."""

    def show_events(self, days: list[date], events: list[Occurrence], calendars: list[str]) -> None:
        """Each of `calendars` has a colour of its own."""
        self.days = days
        self.events = events
        self._calendars = calendars
        self._lay_out()
        if not self._drag:
            self.forget_the_move()

    def forget_the_move(self) -> None:
        self._preview = None
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.days:
            return
        with QPainter(self) as painter:
            self.paint_behind(painter)
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.9)
            painter.setFont(font)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            exposed = QRectF(event.rect())
            for box in self.boxes:
                if box.rect.intersects(exposed):
                    self._paint_box(painter, box)
            tint = self.theme.colour("accent")
            painter.setPen(QPen(tint, 2))
            tint.setAlpha(60)
            painter.setBrush(tint)
            for rect in self.rects_of(self._preview) if self._preview else ():
                painter.drawRoundedRect(rect, 5, 5)
            self.paint_in_front(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.days and event.button() is Qt.MouseButton.LeftButton:
            box = self._box_at(event.position())
            self._chosen = box
            self._drag = _Drag(event.position(), box, self._is_on_grip(box, event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if not (drag := self._drag):
            box = self._box_at(point)
            shape = Qt.CursorShape.PointingHandCursor if box else Qt.CursorShape.ArrowCursor
            self.setCursor(Qt.CursorShape.SizeVerCursor if self._is_on_grip(box, point) else shape)
            self.setToolTip(f"<qt>{html.escape(_described(box))}</qt>" if box else "")
            return
        drag.has_moved |= (point - drag.pressed_at).manhattanLength() >= QApplication.startDragDistance()
        if drag.has_moved:
            self._preview = self._dragged_to(drag, point)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if not drag:
            return
        span = self._dragged_to(drag, event.position()) if drag.has_moved else None
        self.forget_the_move()
        if not drag.box:
            start = self.moment_at(drag.pressed_at)
            self.created.emit(span or (start, start + self.usual_length))
        elif not drag.has_moved:
            self._open(drag.box)
        elif span and drag.box.event:
            self._move(drag.box.event, span)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrow = _ARROWS.get(Qt.Key(event.key()))
        chosen = self._chosen
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and chosen:
            self._open(chosen)
        elif arrow and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            if chosen and chosen.event and chosen.event.writable and not self._preview:
                shift = arrow[0] * DAY + arrow[1] * self.step_down
                start, end = span_of(chosen.event)
                self._move(chosen.event, (start + shift, end + shift))
        elif arrow and self.boxes:
            self._choose(self._beside(chosen, *arrow) if chosen else self.boxes[0])
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.boxes and event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._choose(self._chosen or self.boxes[0])
        self.update()

    def _lay_out(self) -> None:
        """The keyboard stays with its event, wherever that has moved."""
        was = self._chosen.event if self._chosen else None
        self.boxes = self.laid_out() if self.days else []
        same = (
            each
            for each in self.boxes
            if was and each.event and (each.event.item, each.event.which) == (was.item, was.which)
        )
        self._chosen = next(same, None)
        self.update()

    def _beside(self, box: Box, across: int, down: int) -> Box:
        at = self.boxes.index(box)
        if down:
            return self.boxes[min(max(at + down, 0), len(self.boxes) - 1)]
        onwards = self.boxes[at:] if across > 0 else self.boxes[at::-1]
        return next((each for each in onwards if each.day != box.day), box)

    def _choose(self, box: Box) -> None:
        self._chosen = box
        reveal(self, box.rect.center().toPoint())
        announce(self, _described(box))
        self.update()

    def _open(self, box: Box) -> None:
        if box.event:
            self.opened.emit(box.event)
        else:
            self.day_opened.emit(box.day)

    def _move(self, event: Occurrence, span: Span) -> None:
        if span != span_of(event):
            self._preview = span
            self.update()
            self.moved.emit(event, span)

    def _box_at(self, point: QPointF) -> Box | None:
        return next((each for each in reversed(self.boxes) if each.rect.contains(point)), None)

    def _is_on_grip(self, box: Box | None, point: QPointF) -> bool:
        """Whether the point is on the lower edge of an event whose end can be dragged."""
        if not (box and box.event and box.event.writable and self.step < DAY):
            return False
        return point.y() > box.rect.bottom() - _GRIP

    def _dragged_to(self, drag: _Drag, point: QPointF) -> Span | None:
        """There is none outside the grid, so a drag is given up by leaving it."""
        if not self.visibleRegion().contains(point.toPoint()):
            return None
        origin, target = self.moment_at(drag.pressed_at), self.moment_at(point)
        if not drag.box:
            return min(origin, target), max(origin, target) + self.step
        if not (drag.box.event and drag.box.event.writable):
            return None
        start, end = span_of(drag.box.event)
        if drag.stretches:
            return start, max(start + self.step, end + (target - origin))
        return start + (target - origin), end + (target - origin)

    def _paint_box(self, painter: QPainter, box: Box) -> None:
        is_chosen = box is self._chosen and self.hasFocus()
        painter.setPen(QPen(self.theme.colour("text"), 1.5) if is_chosen else Qt.PenStyle.NoPen)
        painter.setBrush(self._colour(box.event) if box.event else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.rect, 5, 5)
        metrics = painter.fontMetrics()
        inner = box.rect.adjusted(4, 0, -2, 0) if box.rect.width() > 30 else box.rect.adjusted(1, 0, 0, 0)
        has_two_lines = box.detail and inner.height() >= 2 * metrics.height() + 2
        for at, (text, colour) in enumerate([(box.text, "text" if box.event else "accent"), (box.detail, "dim")]):
            if at == 0 or has_two_lines:
                painter.setPen(self.theme.colour(colour))
                words = metrics.elidedText(visible(text[:100], ""), Qt.TextElideMode.ElideRight, int(inner.width()))
                top = inner.top() + min(3, (inner.height() - metrics.height()) / 2) + at * metrics.height()
                painter.drawText(QPointF(inner.left(), top + metrics.ascent()), words)

    def _colour(self, event: Occurrence) -> QColor:
        number = self._calendars.index(event.calendar) if event.calendar in self._calendars else 0
        hue = _HUES[number % len(_HUES)]
        return QColor.fromHsl(hue, 85, 72) if self.theme.dark else QColor.fromHsl(hue, 190, 228)


def _described(box: Box) -> str:
    if not box.event:
        return f"{day_heading(box.day)}: {tr('Show the whole day')}"
    return ", ".join(
        filter(None, (box.event.name[:200], day_heading(box.day), hours_text(box.event), box.event.place))
    )
