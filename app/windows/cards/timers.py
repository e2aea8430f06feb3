"""Timers that count down."""

import math
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from agents.features.timers.events import TimersChanged
from agents.features.timers.feature import TimersFeature
from agents.features.timers.timers import Timer
from agents.language.translation import tr
from app import local_time
from app.assistant.events import Event
from app.windows.cards.card import Card
from app.windows.kit import Kit
from app.windows.lines import action, card, line
from app.windows.parts import Elided, capitalised, column, empty_out, icon_button, meter, row, word

_MOST_SHOWN = 12


def countdown(seconds: float) -> str:
    minutes, rest = divmod(max(0, math.ceil(seconds)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


class _Running(QWidget):
    """One timer's line. It stays when its timer changes, so that the keyboard's focus does."""

    def __init__(self, owner: Card, timer: Timer) -> None:
        super().__init__()
        self.timer = timer
        self._owner = owner
        name = capitalised(timer.label)
        theme = owner.kit.theme
        self._left = word("", "figure")
        self._bar = meter(tr("Time left"))
        self._hold = icon_button(theme, "pause", "", self._toggle)
        longer = partial(self._order, tr("Add a minute to the timer"), action="extend", seconds=60)
        cancel = partial(self._order, tr("Cancel the timer"), action="cancel")
        top = row(
            self._left,
            Elided(name, "dim"),
            row(
                action(tr("+1 min"), name, longer),
                self._hold,
                icon_button(theme, "close", f"{tr('Cancel')}: {name}", cancel),
                spacing=0,
            ),
            spacing=10,
        )
        top.setStretch(1, 1)
        self.setLayout(column(top, self._bar, spacing=4))
        self.setContentsMargins(14, 8, 10, 12)
        theme.paint(self, lambda: self.show_timer(self.timer))

    def show_timer(self, timer: Timer) -> None:
        self.timer = timer
        verb = tr("Resume") if timer.paused_at else tr("Pause")
        self._hold.setIcon(self._owner.kit.theme.icon("play" if timer.paused_at else "pause"))
        self._hold.setAccessibleName(f"{verb}: {capitalised(timer.label)}")
        self._hold.setToolTip(verb)
        self._left.setEnabled(not timer.paused_at)
        self.tick()

    def tick(self) -> None:
        left = self.timer.left(local_time.now().timestamp())
        self._left.setText(countdown(left))
        self._bar.setValue(round(100 * min(1, max(0, left) / self.timer.seconds)))

    def _toggle(self) -> None:
        if self.timer.paused_at:
            self._order(tr("Resume the timer"), action="resume")
        else:
            self._order(tr("Pause the timer"), action="pause")

    def _order(self, request: str, **args: object) -> None:
        self._owner.order(request, "timer", id=self.timer.id, **args)


class TimersCard(Card):
    """Every timer, or only those with these numbers."""

    counted = Signal(int)

    def __init__(self, kit: Kit, only: frozenset[int] | None = None) -> None:
        super().__init__(kit, ("timers", only))
        self._only = only
        self._lines: list[_Running] = []
        self._drawn: object = None
        self._ticking = QTimer(self, interval=250)
        self._ticking.timeout.connect(self._tick)

    def load(self) -> None:
        self.fetch(TimersFeature, lambda each: each.timers.all(), self._show)

    def on_event(self, event: Event) -> None:
        if isinstance(event, TimersChanged):
            self.load()

    def showEvent(self, event: QShowEvent) -> None:
        self._tick()
        self._ticking.start()
        self.load()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticking.stop()

    def _show(self, timers: list[Timer]) -> None:
        if self._only is not None:  # An ended timer's number is given out again, so it is dropped for good.
            self._only &= {each.id for each in timers}
            timers = [each for each in timers if each.id in self._only]
        timers = sorted(timers[:_MOST_SHOWN], key=lambda each: each.id)
        if (named := [(each.id, each.label) for each in timers]) != self._drawn:
            self._drawn = named
            self._lines = [_Running(self, each) for each in timers]
            empty_out(self.body)
            self.body.addWidget(card(self._lines or [line(None, "", tr("This timer is over."))], role=""))
        for each, timer in zip(self._lines, timers, strict=True):
            each.show_timer(timer)
        self.counted.emit(len(timers))

    def _tick(self) -> None:
        for each in self._lines:
            each.tick()
