"""The form in which a reminder, an alarm or a scheduled task is made or changed."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Any

from PySide6.QtWidgets import QPushButton

from agents.language.repeats import Repeat
from agents.language.translation import tr
from agents.language.wording import weekday_text
from agents.services.schedule.entries import Entry
from app import local_time
from app.windows.form import Form, choice, day_field, moment_in, select, show_moment, time_field
from app.windows.lines import field
from app.windows.moments import short_weekday, weekdays
from app.windows.parts import boxed, button, capitalised, row

KINDS = {
    "reminder": (tr("Reminder"), "bell"),
    "alarm": (tr("Alarm"), "schedule"),
    "prompt": (tr("Task for Warden"), "agents"),
}
"""Each kind's name and icon."""
_HINTS = {
    "reminder": tr("What to remind you of"),
    "alarm": tr("Its name, if you like"),
    "prompt": tr("What Warden should do"),
}
_ONCE, _DAYS, _WORDS = "once", "days", "words"
_REPEATS = {
    _ONCE: tr("Never"),
    Repeat("day").rule: capitalised(str(Repeat("day"))),
    _DAYS: tr("On certain days"),
    Repeat("month").rule: capitalised(str(Repeat("month"))),
    Repeat("year").rule: capitalised(str(Repeat("year"))),
    _WORDS: tr("In another way"),
}


class ReminderForm(Form):
    """Holds the fields, and works out the call that saves them."""

    def __init__(self, save: Callable[[], None], delete: Callable[[], None]) -> None:
        self._kind = choice(tr("Kind"), {kind: name for kind, (name, _) in KINDS.items()})
        self._text = field(tr("What"))
        self._day = day_field(tr("Day"))
        self._time = time_field(tr("Time"))
        self._when = boxed(row(self._time, self._day, None))
        self._repeat = choice(tr("Repeat"), _REPEATS)
        self._weekdays = {day: QPushButton(short_weekday(day)) for day in weekdays()}
        for day, each in self._weekdays.items():
            each.setCheckable(True)
            each.setProperty("role", "day")
            each.setAccessibleName(weekday_text(day))
        self._days = boxed(row(*self._weekdays.values(), spacing=4))
        self._words = field(tr("When"))
        self._delete = button(tr("Delete"), delete, "quiet_danger")
        fields = [
            (tr("What"), self._text),
            (tr("Kind"), self._kind),
            (tr("Repeat"), self._repeat),
            (tr("Time"), self._when),
            (tr("Days"), self._days),
            (tr("When"), self._words),
        ]
        super().__init__(fields, self._delete, button(tr("Save"), save, "primary"))
        self.edited: Entry | None = None
        self._as_opened: tuple[str, str] | None = None
        self._offered_day = self._day.date()
        self._kind.currentIndexChanged.connect(self._show_what_applies)
        self._repeat.currentIndexChanged.connect(self._show_what_applies)

    def open_new(self, kind: str) -> None:
        self.edited = None
        self._as_opened = None
        self.open(tr("New alarm") if kind == "alarm" else tr("New reminder"))
        self._words.setPlaceholderText(tr("In English, such as “every 2 hours”, or as a cron expression"))
        self._fill(kind, local_time.now().replace(minute=0) + timedelta(hours=1), _ONCE, range(5))

    def open_entry(self, entry: Entry) -> None:
        self.edited = entry
        repeat = entry.repeat
        days = repeat.days if isinstance(repeat, Repeat) and repeat.count == 1 else ()
        if days:
            how = _DAYS
        elif repeat:
            how = repeat.rule if repeat.rule in _REPEATS else _WORDS
        else:
            how = _ONCE
        self.open(KINDS[entry.kind][0], entry.text, hidden=[self._kind])
        self._words.setPlaceholderText(entry.when_text(local_time.now()))
        self._fill(entry.kind, entry.at, how, days or range(5))
        self._as_opened = self._timing()

    def problem(self) -> str:
        how = self._repeat.currentData()
        if not self._text.text().strip() and self._kind.currentData() != "alarm":
            return tr("Write what it is.")
        if how == _DAYS and not any(each.isChecked() for each in self._weekdays.values()):
            return tr("Choose at least one day.")
        lacks_words = how == _WORDS and not self._words.text().strip() and self._timing() != self._as_opened
        return tr("Write when it is to be.") if lacks_words else ""

    def saving(self) -> tuple[str, dict[str, Any]]:
        """The tool and its arguments. A time that wasn't touched is left as it is, with any days that it skips."""
        kind = self._kind.currentData()
        text = self._text.text().strip()
        at, repeat = ("", "") if self._timing() == self._as_opened else self._timing()
        if kind == "alarm" and self.edited:
            return "alarm", {"action": "change", "id": self.edited.id, "to": at, "repeat": repeat, "new_name": text}
        if kind == "alarm":
            return "alarm", {"action": "set", "at": at, "repeat": repeat, "name": text}
        args: dict[str, Any] = {"prompt" if kind == "prompt" else "text": text, "at": at, "repeat": repeat}
        if self.edited:
            return "task", args | {"action": "update", "id": self.edited.id, "as_written": True}
        return "task", args | {"action": "create"}

    def _timing(self) -> tuple[str, str]:
        """The first time, and how it repeats."""
        how = self._repeat.currentData()
        if how == _WORDS:
            return self._words.text().strip(), ""
        at = moment_in(self._day, self._time)
        now = local_time.now().replace(tzinfo=None)
        if self._day.isHidden():
            at = datetime.combine(now.date(), at.time())
        elif not self.edited and self._day.date() == self._offered_day and at <= now:
            at += timedelta(1)  # In the evening, 7 o'clock is tomorrow's.
        if how == _DAYS:
            how = Repeat(
                "week", 1, tuple(sorted(day for day, each in self._weekdays.items() if each.isChecked()))
            ).rule
        return at.isoformat(), how

    def _fill(self, kind: str, at: datetime, how: str, days: Sequence[int]) -> None:
        select(self._kind, kind)
        select(self._repeat, how)
        show_moment(self._day, self._time, at)
        self._offered_day = self._day.date()
        for day, each in self._weekdays.items():
            each.setChecked(day in days)
        self._delete.setVisible(self.edited is not None)
        self._show_what_applies()

    def _show_what_applies(self) -> None:
        how = self._repeat.currentData()
        self._text.setPlaceholderText(_HINTS[self._kind.currentData()])
        self.rows.setRowVisible(self._when, how != _WORDS)
        self.rows.setRowVisible(self._days, how == _DAYS)
        self.rows.setRowVisible(self._words, how == _WORDS)
        self._day.setVisible(how not in (_DAYS, Repeat("day").rule))
