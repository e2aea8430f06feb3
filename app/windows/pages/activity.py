"""The Activity page: what is allowed for this session, and the audit trail."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from agents.contracts.approval import visible
from agents.gate.grants import Grant
from agents.language.translation import tr
from agents.language.wording import duration_text, time_text
from app.assistant.events import ActivityChanged, Event, LoggedCall, SettingsApplied
from app.seat_thread import SeatThread
from app.windows.lines import card
from app.windows.moments import day_heading
from app.windows.parts import Scrolling, boxed, breakable, button, column, label, row
from app.windows.receipt import CallLine
from app.windows.theme import Theme

_CALLS_A_LINE = 6
"""A request with more calls takes several lines, which are drawn one after another."""


class ActivityPage(Scrolling):
    """Lists the grants, and the tool calls by day and request, with buttons to revoke and undo."""

    def __init__(self, theme: Theme, seat: SeatThread) -> None:
        self._kept = label("", "dim")
        self._page = column(label(tr("Activity"), "title"), self._kept, None, spacing=4, margin=18)
        super().__init__(self._page)
        self.setAccessibleName(tr("Activity"))
        self._theme = theme
        self._seat = seat
        self._body: QWidget | None = None
        self._waiting: ActivityChanged | None = None

    def on_event(self, event: Event) -> None:
        if isinstance(event, SettingsApplied):
            days = event.settings.app.keep_days
            self._kept.setText(
                tr(
                    "What Warden did, newest first. It is kept for {length}, with secrets masked.",
                    length=duration_text(86400 * days),
                )
            )
        elif isinstance(event, ActivityChanged):
            self._waiting = event
            if self.isVisible():
                self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _draw(self) -> None:
        activity = self._waiting
        self._waiting = None
        if activity is None:
            return
        body = column(spacing=8)
        body.setContentsMargins(0, 12, 0, 0)
        if activity.grants:
            body.addWidget(label(tr("Allowed for this session"), "heading"))
            body.addWidget(boxed(column(*map(self._grant, activity.grants), margin=12), "card"))
        if not activity.deeds:
            body.addWidget(label(tr("Warden hasn't done anything yet.")))
        else:
            body.addWidget(card(self._lines(activity.deeds)))
        if self._body:
            self._body.hide()
            self._body.deleteLater()
        self._body = boxed(body)
        self._page.insertWidget(2, self._body)

    def _lines(self, deeds: tuple[LoggedCall, ...]) -> Iterator[QWidget]:
        for day, own in groupby(reversed(deeds), lambda deed: deed.at.astimezone().date()):
            yield boxed(row(label(day_heading(day), "heading"), margin=14))
            for _, together in groupby(own, lambda deed: (deed.turn, deed.intent)):
                calls = [*together][::-1]
                for at in range(0, len(calls), _CALLS_A_LINE):
                    yield self._request(calls[at : at + _CALLS_A_LINE])

    def _grant(self, grant: Grant) -> QWidget:
        revoke = button(tr("Revoke"), partial(self._seat.do, lambda assistant: assistant.revoke(grant.id)))
        revoke.setAccessibleName(tr("Revoke {scope}", scope=grant.scope))
        line = row(label(breakable(visible(grant.scope[0].upper() + grant.scope[1:], ""))), revoke)
        line.setStretch(0, 1)
        return boxed(line)

    def _request(self, deeds: list[LoggedCall]) -> QFrame:
        moment = label(time_text(deeds[0].at.astimezone()), "dim")
        moment.setWordWrap(False)
        head = row(label(breakable(visible(" ".join(deeds[0].intent.split())[:200]))), moment)
        head.setStretch(0, 1)
        head.setContentsMargins(5, 0, 8, 2)
        lines = column(head, spacing=2, margin=10)
        for deed in deeds:
            line = CallLine(self._theme, deed.summary, self._seat.undo)
            lines.addWidget(line)
            line.end(deed.summary, deed.outcome, deed.details, deed.undo)
        return boxed(lines)
