"""What the window's event form shows and sends. It says exactly what spoken words leave to be worked out."""

from dataclasses import dataclass
from datetime import date, tzinfo
from typing import Literal

from pydantic import Field

from agents.contracts.errors import RefusedError
from agents.contracts.tool import Arguments
from agents.features.calendar.agenda import moment_of
from agents.language.event_times import Slot
from agents.language.repeats import Repeat


class EventForm(Arguments):
    """The part of a call that only the window gives. What is left out stays as it is."""

    start: str = Field(default="", max_length=40)
    """A day or a moment, in ISO 8601."""
    end: str = Field(default="", max_length=40)
    rule: str = Field(default="", max_length=100)
    """How it repeats, as an iCalendar rule."""
    until: date | None = None
    """The last day of that rule."""
    emptied: tuple[Literal["place", "notes", "alert"], ...] = ()

    def slot(self, zone: tzinfo | None) -> Slot:
        try:
            start, end = moment_of(self.start, zone), moment_of(self.end, zone)
        except ValueError:
            raise RefusedError("An event needs a start and an end.") from None
        if self.until and self.until < start.date():
            raise RefusedError("It would end before its first time.")
        return Slot(start, end, all_day="T" not in self.start, repeat=self.repeat)

    @property
    def repeat(self) -> Repeat | None:
        repeat = Repeat.of_rule(self.rule)
        if self.rule and (not repeat or repeat.step):
            raise RefusedError("An event can repeat by the day, the week, the month or the year.")
        return repeat


@dataclass(frozen=True)
class Particulars:
    """What the form shows of an event, beside what its occurrence has."""

    notes: str = ""
    guests: tuple[str, ...] = ()
    alert: int | None = None
    """Seconds before the start."""
    rule: str = ""
    until: date | None = None
