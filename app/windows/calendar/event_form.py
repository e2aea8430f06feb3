"""The form in which an event is made or changed."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from agents.features.calendar.agenda import Occurrence
from agents.features.calendar.form import Particulars
from agents.language.repeats import Repeat
from agents.language.translation import tr
from agents.language.wording import duration_text
from app.windows.calendar.grid import DAY, Span, span_of, start_of
from app.windows.form import (
    Form,
    choice,
    day_field,
    day_in,
    moment_in,
    select,
    show_day,
    show_moment,
    switch_field,
    text_box,
    time_field,
)
from app.windows.lines import field
from app.windows.parts import boxed, button, capitalised, row

_REPEATS = (
    Repeat("day"),
    Repeat("week", 1, (0, 1, 2, 3, 4)),
    Repeat("week"),
    Repeat("week", 2),
    Repeat("month"),
    Repeat("year"),
)
_ALERTS = (300, 600, 900, 1800, 3600, 7200, 86400, 2 * 86400, 7 * 86400)


def times_of(span: Span, *, all_day: bool) -> dict[str, str]:
    """A span as the calendar tool's form takes it."""
    start, end = ((each.date() if all_day else each).isoformat() for each in span)
    return {"start": start, "end": end}


def which_is(event: Occurrence) -> dict[str, object]:
    return {"id": event.item, "day": event.iso(event.start)}


class EventForm(Form):
    """Holds the fields, and works out the call that saves what the user has changed in them."""

    def __init__(self, save: Callable[[], None], delete: Callable[[], None]) -> None:
        self._name = field(tr("Title"))
        self._all_day = switch_field(tr("All day"))
        self._start = day_field(tr("First day")), time_field(tr("Start time"))
        self._end = day_field(tr("Last day")), time_field(tr("End time"))
        self._which = choice(tr("Change"), {"": tr("Only this one"), "series": tr("The whole series")})
        self._repeat = choice(tr("Repeat"), {})
        self._has_an_end = switch_field(tr("The series ends"))
        self._until = day_field(tr("Last day of the series"))
        self._ending = boxed(row(self._has_an_end, self._until, None))
        self._place = field(tr("Place"), tr("Optional"))
        self._guests = field(tr("Guests"), tr("Addresses, or contacts’ names"))
        self._alert = choice(tr("Alert"), {})
        self._calendar = choice(tr("Calendar"), {})
        self._notes = text_box(tr("Notes"), 70)
        self._delete = button(tr("Delete event"), delete, "quiet_danger")
        self._save = button(tr("Save"), save, "primary")
        fields = [
            (tr("Title"), self._name),
            (tr("Change"), self._which),
            (tr("All day"), self._all_day),
            (tr("Starts"), boxed(row(*self._start, None))),
            (tr("Ends"), boxed(row(*self._end, None))),
            (tr("Repeat"), self._repeat),
            (tr("Until"), self._ending),
            (tr("Place"), self._place),
            (tr("Guests"), self._guests),
            (tr("Alert"), self._alert),
            (tr("Calendar"), self._calendar),
            (tr("Notes"), self._notes),
        ]
        super().__init__(fields, self._delete, self._save)
        self.edited: Occurrence | None = None
        self._was = Particulars()
        self._as_opened: dict[str, Any] = {}
        self._started = moment_in(*self._start)
        for each in self._start:
            each.dateTimeChanged.connect(self._keep_the_length)
        for changed in (
            self._all_day.toggled,
            self._has_an_end.toggled,
            self._repeat.activated,
            self._which.activated,
        ):
            changed.connect(self._show_what_applies)

    def open_new(self, span: Span, calendars: list[str], *, all_day: bool) -> None:
        self.edited = None
        self._calendar.clear()
        self._calendar.addItems(calendars)
        self.open(tr("New event"), hidden=[self._which, *([self._calendar] if len(calendars) < 2 else [])])
        self._fill(span, Particulars(), all_day=all_day)

    def open_event(self, event: Occurrence, particulars: Particulars) -> None:
        self.edited = event
        title = tr("Edit event") if event.writable else tr("This event is in a calendar that can’t be changed")
        hidden = [self._calendar, *([] if event.which and event.writable else [self._which])]
        self.open(title, event.title, event.place, ", ".join(particulars.guests), particulars.notes, hidden=hidden)
        self._fill(span_of(event), particulars, all_day=event.all_day)

    def problem(self) -> str:
        start, end = self._span()
        if not self._name.text().strip() and not (self.edited and not self.edited.title):
            return tr("Give the event a title.")
        return (
            tr("An event can’t end before it starts.")
            if end < start or (end == start and self._all_day.isChecked())
            else ""
        )

    def deleting(self) -> dict[str, object]:
        assert self.edited
        return {"action": "cancel", "series": self._is_for_the_series, **which_is(self.edited)}

    def saving(self) -> dict[str, object] | None:
        """The calendar tool's arguments. For an event that exists they hold only what differs, if anything does."""
        now = self._values()
        rule, until = now["repeat"]
        alert = f"{now['alert']} seconds" if now["alert"] else ""
        if not (event := self.edited):
            return {
                "action": "create",
                "calendar": self._calendar.currentText() if self._calendar.count() > 1 else "",
                "form": {**now["times"], "rule": rule, "until": until},
                "guests": ", ".join(now["guests"]),
                "alert": alert,
                **{name: now[name] for name in ("title", "place", "notes")},
            }
        changed = {name for name, value in now.items() if value != self._as_opened[name]}
        if not self._repeat.isEnabled():
            changed.discard("repeat")
        form: dict[str, object] = (
            now["times"] if "times" in changed or ("repeat" in changed and not event.which) else {}
        )
        if "repeat" in changed:
            form |= {"rule": rule, "until": until}
        # A new alert replaces the old ones.
        form["emptied"] = [
            name for name in changed & {"place", "notes", "alert"} if name == "alert" or not now[name]
        ]
        args = {
            "new_title" if name == "title" else name: now[name] for name in changed & {"title", "place", "notes"}
        }
        args |= {
            "action": "move" if changed == {"times"} else "update",
            "series": self._is_for_the_series,
            "form": form,
            "alert": alert if "alert" in changed else "",
            "guests": ", ".join(each for each in now["guests"] if each not in self._was.guests),
            "uninvite": ", ".join(each for each in self._was.guests if each not in now["guests"]),
        }
        return args | which_is(event) if changed else None

    @property
    def _is_for_the_series(self) -> bool:
        return bool(self._which.currentData())

    def _values(self) -> dict[str, Any]:
        rule = self._repeat.currentData()
        return {
            "title": self._name.text().strip(),
            "place": self._place.text().strip(),
            "notes": self._notes.toPlainText().strip(),
            "guests": sorted(filter(None, map(str.strip, self._guests.text().split(",")))),
            "alert": self._alert.currentData(),
            "times": times_of(self._span(), all_day=self._all_day.isChecked()),
            "repeat": (rule, day_in(self._until).isoformat() if rule and self._has_an_end.isChecked() else None),
        }

    def _span(self) -> Span:
        if self._all_day.isChecked():
            return start_of(day_in(self._start[0])), start_of(day_in(self._end[0])) + DAY
        return moment_in(*self._start), moment_in(*self._end)

    def _fill(self, span: Span, particulars: Particulars, *, all_day: bool) -> None:
        start, end = span
        if all_day:  # These are the times that it gets if it is no longer to last all day.
            start, end = start + timedelta(hours=9), end - DAY + timedelta(hours=10)
        self._was = particulars
        self._all_day.setChecked(all_day)
        show_moment(*self._start, start)
        show_moment(*self._end, end)
        self._which.setCurrentIndex(0)
        self._offer_repeats(particulars.rule)
        self._has_an_end.setChecked(particulars.until is not None)
        show_day(self._until, particulars.until or start + timedelta(weeks=12))
        self._offer_alerts(particulars.alert)
        is_writable = not self.edited or self.edited.writable
        for each in self.fields:
            each.setEnabled(is_writable)
        self._save.setVisible(is_writable)
        self._delete.setVisible(is_writable and self.edited is not None)
        self._show_what_applies()
        self._as_opened = self._values()

    def _offer_repeats(self, rule: str) -> None:
        """A series can be given an end, but not made single, which would delete all but its first time."""
        self._repeat.clear()
        if not rule:
            self._repeat.addItem(tr("Never"), "")
        for each in _REPEATS:
            self._repeat.addItem(capitalised(str(each)), each.rule)
        if self._repeat.findData(rule) < 0:
            known = Repeat.of_rule(rule)
            self._repeat.addItem(capitalised(str(known)) if known else tr("As it does now"), rule)
        select(self._repeat, rule)

    def _offer_alerts(self, seconds: int | None) -> None:
        self._alert.clear()
        self._alert.addItem(tr("As in Settings"), None)
        for each in sorted({*_ALERTS, *([] if seconds is None else [seconds])}):
            self._alert.addItem(
                tr("{length} before", length=duration_text(each)) if each > 0 else tr("At the start"), each
            )
        if seconds is not None:
            select(self._alert, seconds)

    def _show_what_applies(self) -> None:
        for _, clock in (self._start, self._end):
            clock.setVisible(not self._all_day.isChecked())
        event = self.edited
        can_repeat = not event or (event.writable and (not event.which or self._is_for_the_series))
        self._repeat.setEnabled(can_repeat)
        self._ending.setEnabled(can_repeat)
        rule = self._repeat.currentData() or ""
        self.rows.setRowVisible(self._ending, bool(Repeat.of_rule(rule)))
        self._until.setVisible(self._has_an_end.isChecked())

    def _keep_the_length(self) -> None:
        """The end moves with the start."""
        start = moment_in(*self._start)
        show_moment(*self._end, start + max(timedelta(), min(moment_in(*self._end) - self._started, 366 * DAY)))
        self._started = start
