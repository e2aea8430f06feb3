"""The Activity page: what is allowed for this session, and the audit trail."""

from datetime import date
from functools import partial
from itertools import groupby

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from agents.contracts.approval import visible
from agents.gate.grants import Grant
from agents.language.wording import counted, day_name, time_text
from app.assistant.events import ActivityChanged, Event, LoggedCall, SettingsApplied
from app.seat_thread import SeatThread
from app.windows.parts import Scrolling, boxed, button, column, label, row
from app.windows.receipt import CallLine, breakable
from app.windows.theme import Theme


class ActivityPage(Scrolling):
    """Lists the grants, and the tool calls by day and request, with buttons to revoke and undo."""

    def __init__(self, theme: Theme, seat: SeatThread) -> None:
        self._kept = label("", "dim")
        self._page = column(label("Activity", "title"), self._kept, None, spacing=4, margin=18)
        super().__init__(self._page)
        self.setAccessibleName("Activity")
        self._theme = theme
        self._seat = seat
        self._body: QWidget | None = None
        self._waiting: ActivityChanged | None = None

    def on_event(self, event: Event) -> None:
        if isinstance(event, SettingsApplied):
            days = event.settings.app.keep_days
            self._kept.setText(
                f"What Warden did, newest first. It is kept for {counted(days, 'day')}, with secrets masked."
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
            body.addWidget(label("Allowed for this session", "heading"))
            body.addWidget(boxed(column(*map(self._grant, activity.grants), margin=12), "card"))
        if not activity.deeds:
            body.addWidget(label("Warden hasn't done anything yet."))
        for day, deeds in groupby(reversed(activity.deeds), lambda deed: deed.at.astimezone().date()):
            words = day_name(day, date.today())  # noqa: DTZ011
            body.addSpacing(6)
            body.addWidget(label(words[0].upper() + words[1:], "heading"))
            for _, together in groupby(deeds, lambda deed: (deed.turn, deed.intent)):
                body.addWidget(self._request([*together][::-1]))
        if self._body:
            self._body.hide()
            self._body.deleteLater()
        self._body = boxed(body)
        self._page.insertWidget(2, self._body)

    def _grant(self, grant: Grant) -> QWidget:
        revoke = button("Revoke", partial(self._seat.do, lambda assistant: assistant.revoke(grant.id)))
        revoke.setAccessibleName(f"Revoke {grant.scope}")
        line = row(label(breakable(visible(grant.scope[0].upper() + grant.scope[1:], ""))), revoke)
        line.setStretch(0, 1)
        return boxed(line)

    def _request(self, deeds: list[LoggedCall]) -> QFrame:
        moment = label(time_text(deeds[0].at.astimezone()), "dim")
        moment.setWordWrap(False)
        head = row(label(breakable(visible(" ".join(deeds[0].intent.split())[:200]))), moment)
        head.setStretch(0, 1)
        head.setContentsMargins(5, 0, 8, 2)
        card = column(head, spacing=2, margin=10)
        for deed in deeds:
            line = CallLine(self._theme, deed.summary, self._seat.undo)
            card.addWidget(line)
            line.end(deed.summary, deed.outcome, deed.details, deed.undo)
        return boxed(card, "card")
