"""The Calendar page: a week at a time, or what a search finds."""

import itertools
from datetime import date, timedelta
from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.features.accounts.feature import AccountsFeature
from agents.features.calendar.agenda import Occurrence, days_of
from agents.features.calendar.feature import CalendarFeature
from agents.language.periods import Period
from agents.language.wording import MONTHS, date_text, day_text, time_text
from app import local_time
from app.windows.form import Form, choice
from app.windows.link import Link
from app.windows.page import Page, action, field, line, nothing, section
from app.windows.parts import button, column, label, row

_MOST_SHOWN = 40
_Shown = tuple[date, str, list[Occurrence], str, int]


class CalendarPage(Page[CalendarFeature]):
    """Lists events by day, with a form to add, move or delete one."""

    def __init__(self, feature: Link[CalendarFeature], accounts: Link[AccountsFeature]) -> None:
        self._search = field("Search the calendar")
        self._span = label("", "heading")
        self._title = field("Title", "What it is")
        self._at = field("When", "Friday at 3 pm, or every Monday at 9")
        self._length = field("Length", "1 hour")
        self._place = field("Place", "Optional")
        self._which = choice("Which", {"": "Only this occurrence", "series": "The whole series"})
        fields = [
            ("Title", self._title),
            ("When", self._at),
            ("Length", self._length),
            ("Place", self._place),
            ("Which", self._which),
        ]
        self._cancel = button("Delete event", partial(self._submit, "cancel"), "quiet_danger")
        self._form = Form(fields, self._cancel, button("Save", partial(self._submit, "move"), "primary"))
        steps = [
            button(text, partial(self._turn, weeks), "quiet")
            for text, weeks in (("Earlier", -1), ("Today", 0), ("Later", 1))
        ]
        bar = row(self._span, *steps, self._search, spacing=4)
        bar.setStretch(0, 1)
        self._search.setMinimumWidth(190)
        tools = [
            button(
                "Import", lambda: self.import_file("Calendars (*.ics *.ical)", CalendarFeature.import_file), "quiet"
            ),
            button("Export", self._export, "quiet"),
            button(
                "Refresh",
                lambda: self.ask_of(accounts, lambda each: each.refresh("dav", "feed"), doing="Refreshing…"),
                "quiet",
            ),
            button("New event", self._new, "primary"),
        ]
        super().__init__(feature, "Calendar", self._form, bar, tools=tools)
        self._weeks = 0
        self._most = _MOST_SHOWN
        self._editing: Occurrence | None = None
        self.follow(self._search)

    def load(self) -> None:
        now = local_time.now()
        words = self._search.text().strip()
        most = self._most
        first = now.date() + timedelta(weeks=self._weeks)
        period = Period.of_days(first, first + timedelta(365 if words else 7), now.tzinfo)
        ends = (f"{MONTHS[day.month - 1].title()[:3]} {day.day}" for day in (first, first + timedelta(6)))
        self._span.setText(
            f"A year from {next(ends)}" if words else f"{' – '.join(ends)}, {(first + timedelta(6)).year}"
        )

        async def query(feature: CalendarFeature) -> _Shown:
            agenda = feature.agenda
            found = await (agenda.named(words, period, 10 * most) if words else agenda.during(period))
            return first, words, found, await feature.caveat(), most

        self.fetch(query, self._drawn)

    def _turn(self, weeks: int) -> None:
        """Moves by a number of weeks. Zero goes back to today."""
        self._weeks = self._weeks + weeks if weeks else 0
        self._most = _MOST_SHOWN
        self.load()

    def _more(self) -> None:
        self._most += _MOST_SHOWN
        self.load()

    def _drawn(self, shown: _Shown) -> QVBoxLayout:
        first, words, events, caveat, most = shown
        today = local_time.now().date()
        body = column()
        if caveat:
            body.addWidget(label(caveat.strip(), "error"))
        for day, own in itertools.groupby(events[:most], lambda each: max(first, each.start.date())):
            near = f"{day_text(day, today).title()} · " if abs((day - today).days) <= 1 else ""
            year = f", {day.year}" if day.year != today.year else ""
            section(body, f"{near}{date_text(day)}{year}", [self._line(each, day) for each in own])
        if not events:
            body.addWidget(
                nothing(
                    "Nothing like that is in the calendar."
                    if words
                    else "Nothing is planned. Add an event, import a calendar file, or add an account in Settings."
                )
            )
        elif len(events) > most:
            body.addLayout(row(button("Show more", self._more, "quiet"), None))
        return body

    def _line(self, event: Occurrence, day: date) -> QWidget:
        if event.all_day:
            begins = "All day"
        elif event.start.date() == day:
            begins = time_text(event.start)
        else:
            begins = "Goes on"
        lead = label(begins, "dim")
        lead.setFixedWidth(lead.fontMetrics().horizontalAdvance("00:00 AM") + 6)
        last = days_of(event)[1]
        ends = []
        if not event.all_day:
            ends.append(time_text(event.end))
        if last != day:
            ends.append(date_text(last))
        until = f"Until {' '.join(ends)}" if ends else ""
        repeats = "Repeats" if event.which else ""
        details = [until, event.place, repeats, event.calendar]
        change = [action("Change", event.name, partial(self._edit, event))] if event.writable else []
        return line(lead, event.name, " · ".join(filter(None, details)), *change)

    def _new(self) -> None:
        self._editing = None
        self._cancel.hide()
        self._length.setPlaceholderText("1 hour")
        self._form.open("New event", hidden=[self._which])

    def _edit(self, event: Occurrence) -> None:
        self._editing = event
        self._cancel.show()
        self._which.setCurrentIndex(0)
        self._length.setPlaceholderText("As before")
        at = f"{event.start:%Y-%m-%d}"
        if not event.all_day:
            at += f" {time_text(event.start)}"
        hidden: list[QWidget] = [self._title, self._place]
        if not event.which:
            hidden.append(self._which)
        self._form.open(event.name, "", at, hidden=hidden)

    def _submit(self, verb: str) -> None:
        at = self._at.text().strip()
        length = self._length.text().strip()
        title = self._title.text().strip()
        if event := self._editing:
            times = {"at": at, "length": length} if verb == "move" else {}
            which = {"id": event.item, "day": event.iso(event.start), "series": bool(self._which.currentData())}
            self.order(f"{verb.title()} an event", "calendar", self._form.hide, action=verb, **which, **times)
        elif title and at:
            self.order(
                f"Add “{title}” to my calendar",
                "calendar",
                self._form.hide,
                action="create",
                title=title,
                at=at,
                length=length,
                place=self._place.text(),
            )
        else:
            self.complain("Give the event a title and a time.")

    def _export(self) -> None:
        def export(path: str) -> None:
            self.order(
                "Export my calendar",
                "calendar",
                lambda: self.tell(f"Exported to {path}."),
                action="export",
                path=path,
            )

        self.choose_file("Export", "Calendars (*.ics)", export, saving="calendar.ics")
