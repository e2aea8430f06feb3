"""The Briefings page: what Warden tells the user regularly, without being asked."""

from functools import partial

from PySide6.QtCore import QTime, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.contracts.match import Match
from agents.features.digests.feature import DigestsFeature
from agents.features.digests.titles import is_spoken, span_of
from agents.features.reminders.events import ScheduleChanged
from agents.features.reminders.heartbeat import HEARTBEAT
from agents.language.translation import tr
from agents.language.wording import WEEKDAYS, weekday_text
from agents.services.schedule.entries import Entry
from app import local_time
from app.assistant.events import Event
from app.windows.form import Form, choice, select, switch_field, time_field
from app.windows.kit import Kit
from app.windows.lines import action, card, line, section
from app.windows.moments import weekdays
from app.windows.page import Page
from app.windows.parts import boxed, button, capitalised, column, label, row, switch
from app.windows.places import Place

_SPANS = {"daily": tr("Daily briefing"), "weekly": tr("Weekly briefing"), "hourly": tr("Hourly briefing")}


class BriefingsPage(Page[DigestsFeature]):
    """Switches each regular briefing on or off, and the standing instructions."""

    def __init__(self, kit: Kit) -> None:
        self._weekday = choice(tr("Day"), {WEEKDAYS[day]: capitalised(weekday_text(day)) for day in weekdays()})
        self._time = time_field(tr("Time"))
        self._when = boxed(row(self._time, None))
        self._spoken = switch_field(tr("Read it aloud"))
        fields = [(tr("Day"), self._weekday), (tr("Time"), self._when), (tr("Read it aloud"), self._spoken)]
        self._form = Form(fields, button(tr("Save"), self._submit, "primary"))
        about = label(
            tr("A briefing tells you the weather, your events and reminders, what is due, and your unread mail."),
            "dim",
        )
        super().__init__(kit.link(DigestsFeature), tr("Briefings"), about, self._form)
        self._kit = kit
        self._editing = "daily"

    def on_event(self, event: Event) -> None:
        if isinstance(event, ScheduleChanged):
            self.show_body(partial(self._drawn, event.entries))

    def _drawn(self, entries: tuple[Entry, ...]) -> QVBoxLayout:
        regular = {span_of(each.text): each for each in entries if each.kind == "digest"}
        body = column(card(self._briefing(span, regular.get(span)) for span in _SPANS))
        section(
            body, tr("Standing instructions"), [self._heartbeat(any(each.kind == "heartbeat" for each in entries))]
        )
        return body

    def _briefing(self, span: str, entry: Entry | None) -> QWidget:
        def turn(on: bool) -> None:
            if on:
                self._edit(span, None)
            else:
                self.order(tr("Switch it off"), "digest", action="cancel", span=span)

        name = _SPANS[span]
        controls = [action(tr("Show now"), name, partial(self._show_now, span))]
        detail = tr("Off")
        if entry:
            manner = tr("Read aloud") if is_spoken(entry.text) else tr("As a notification")
            detail = f"{entry.when_text(local_time.now())} · {manner}"
            controls.append(action(tr("Edit"), name, partial(self._edit, span, entry)))
        return line(None, name, detail, *controls, switch(name, entry is not None, turn))

    def _show_now(self, span: str) -> None:
        self._kit.go(Place.CHAT)
        self._kit.seat.do(
            lambda assistant: assistant.ask(_SPANS[span], Match("digest", {"action": "get", "span": span}))
        )

    def _heartbeat(self, on: bool) -> QWidget:
        def turn(wanted: bool) -> None:
            request = tr("Switch it on") if wanted else tr("Switch it off")
            self.order(request, "task", action="resume" if wanted else "pause", name="heartbeat")

        file = self._kit.home.workspace / HEARTBEAT
        edit = [action(tr("Edit"), HEARTBEAT, self._open_instructions)] if file.exists() else []
        detail = tr("Once an hour, Warden does what {file} says. It speaks only if it has news.", file=HEARTBEAT)
        return line(None, "", detail, *edit, switch(tr("Standing instructions"), on, turn))

    def _open_instructions(self) -> None:
        file = self._kit.home.workspace / HEARTBEAT
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(file)):
            self.complain(tr("No program here opens {path}.", path=file))

    def _edit(self, span: str, entry: Entry | None) -> None:
        self._editing = span
        self._spoken.setChecked(bool(entry and is_spoken(entry.text)))
        self._time.setTime(QTime(entry.at.hour, entry.at.minute) if entry else QTime(8, 0))
        select(self._weekday, WEEKDAYS[entry.at.weekday() if entry else 0])
        hidden: dict[str, list[QWidget]] = {"hourly": [self._weekday, self._when], "daily": [self._weekday]}
        self._form.open(_SPANS[span], hidden=hidden.get(span, []))

    def _submit(self) -> None:
        clock = self._time.time()
        at = f"{clock.hour() % 12 or 12}:{clock.minute():02} {'am' if clock.hour() < 12 else 'pm'}"
        at = f"{self._weekday.currentData()} at {at}" if self._editing == "weekly" else at
        args = {"span": self._editing, "at": at, "spoken": self._spoken.isChecked()}
        self.order(_SPANS[self._editing], "digest", self._form.hide, action="schedule", **args)
