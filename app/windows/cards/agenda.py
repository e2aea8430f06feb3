"""The events that an answer has named."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from agents.contracts.calls import Option
from agents.features.calendar.agenda import Occurrence
from agents.features.calendar.feature import CalendarFeature
from agents.language.translation import tr
from agents.language.wording import time_text
from app.windows.cards.card import LinesCard
from app.windows.kit import Kit
from app.windows.lines import Row, line
from app.windows.moments import day_heading
from app.windows.parts import picture
from app.windows.theme import Theme

_MOST_SHOWN = 6


def hours_text(event: Occurrence) -> str:
    return tr("All day") if event.all_day else f"{time_text(event.start)} – {time_text(event.end)}"


def event_row(theme: Theme, event: Occurrence, clicked: Callable[[Occurrence], None]) -> QWidget:
    detail = " · ".join(filter(None, (day_heading(event.start.date()), hours_text(event), event.place)))
    return Row(picture(theme, "calendar", "accent"), event.name, detail, partial(clicked, event))


class AgendaCard(LinesCard):
    """A line for each event, which opens it in the calendar."""

    def __init__(self, kit: Kit, options: Sequence[Option]) -> None:
        super().__init__(kit, ("events", frozenset(each.args["id"] for each in options)))
        self._options = options[:_MOST_SHOWN]

    def load(self) -> None:
        options = self._options
        self.fetch(CalendarFeature, lambda each: each.events_of(options), self._show)

    def _show(self, events: list[Occurrence]) -> None:
        def lines() -> list[QWidget]:
            rows = [event_row(self.kit.theme, each, self.kit.open_event) for each in events]
            return rows or [line(None, "", tr("This has since been moved or cancelled."))]

        self.show_lines(events, lines)
