"""The Calendar page: a week, a month, or a list of days."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

from dateutil.relativedelta import relativedelta
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLayout, QMenu, QPushButton, QScrollArea, QVBoxLayout, QWidget

from agents.features.accounts.feature import AccountsFeature
from agents.features.calendar.agenda import Occurrence, days_of
from agents.features.calendar.feature import CalendarFeature
from agents.features.calendar.form import Particulars
from agents.language.periods import Period
from agents.language.translation import tr
from app import local_time
from app.windows.calendar.day_grid import DayGrid
from app.windows.calendar.event_form import EventForm, times_of, which_is
from app.windows.calendar.grid import DAY, Span, start_of
from app.windows.calendar.hour_grid import HOUR, HourGrid
from app.windows.cards.agenda import hours_text
from app.windows.kit import Kit
from app.windows.lines import Row, card, field, more, nothing
from app.windows.moments import day_heading, month_text, span_text, week_of
from app.windows.page import Page
from app.windows.parts import Centred, Tabs, boxed, button, column, icon_button, label, row
from app.windows.places import Place

_WEEK, _MONTH, _LIST = "week", "month", "list"
_MOST_LISTED = 40
_MOST_ALL_DAY_LINES = 3
_FIRST_HOUR_SHOWN = 7.5
_SCROLL_BAR = 10


@dataclass(frozen=True)
class _Shown:
    view: str
    days: list[date]
    words: str
    most: int
    events: list[Occurrence]
    calendars: list[str]
    caveat: str


def _fills_days(event: Occurrence) -> bool:
    return event.all_day or event.end - event.start >= DAY


class CalendarPage(Page[CalendarFeature]):
    """Shows the events in one of three views. An event's form takes the view's place while it is open."""

    def __init__(self, kit: Kit) -> None:
        theme = kit.theme
        self._form = EventForm(self._save, self._delete)
        self._search = field(tr("Search the calendar"), tr("Search"))
        self._search.setMaximumWidth(220)
        self._span = label("", "heading")
        self._views = Tabs({_WEEK: tr("Week"), _MONTH: tr("Month"), _LIST: tr("List")}, self._look)
        self._caveat = label("", "error")
        bar = row(
            icon_button(theme, "back", tr("Earlier"), partial(self._turn, -1)),
            button(tr("Today"), partial(self._turn, 0), "quiet"),
            icon_button(theme, "forward", tr("Later"), partial(self._turn, 1)),
            self._span,
            self._views,
            spacing=4,
        )
        bar.setStretch(3, 1)
        self._bar = boxed(column(bar, self._caveat))
        self._month = DayGrid(theme, tr("Month"))
        self._month.setMinimumHeight(300)
        self._all_day = DayGrid(theme, tr("All day"))
        self._hours = HourGrid(theme)
        self._all_day.margins = self._hours.gutter, _SCROLL_BAR
        self._scrolling = QScrollArea(widgetResizable=True)
        self._scrolling.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scrolling.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scrolling.setWidget(self._hours)
        self._week = boxed(column(self._all_day, self._scrolling, spacing=0))
        self._form_holder = Centred(column(self._form), 560)
        tools = [self._search, self._more_button(kit), button(tr("New event"), self._new, "primary")]
        grids = boxed(column(self._week, self._month))
        super().__init__(
            kit.link(CalendarFeature), tr("Calendar"), self._bar, self._form_holder, tools=tools, filling=grids
        )
        self._kit = kit
        self._view = _WEEK
        self._day: date | None = None
        """A day that is in view. None follows today."""
        self._most = _MOST_LISTED
        self._calendars: list[str] = []
        self._has_scrolled = False
        for grid in (self._month, self._all_day, self._hours):
            grid.opened.connect(self.open_event)
            grid.moved.connect(self._move)
            grid.created.connect(partial(self._create, grid is not self._hours))
            grid.day_opened.connect(self._list_from)
        self._form.closed.connect(self._arrange)
        self.follow(self._search)
        self._caveat.hide()
        self._arrange()

    def load(self) -> None:
        view, days, words, most = self._view_in_use, self._days(), self._search.text().strip(), self._most
        period = Period.of_days(days[0], days[0] + timedelta(365 if words else len(days)), local_time.now().tzinfo)
        if view == _MONTH:
            self._span.setText(month_text(days[7]))
        else:
            self._span.setText(span_text(days[0], period.end.date() - DAY))

        async def query(feature: CalendarFeature) -> _Shown:
            agenda = feature.agenda
            found = await (agenda.named(words, period, 10 * most) if words else agenda.during(period))
            return _Shown(view, days, words, most, found, await feature.calendars(), await feature.caveat())

        self._arrange()
        self.fetch(query, self._drawn)

    def complain(self, problem: str) -> None:
        super().complain(problem)
        for grid in (self._month, self._all_day, self._hours):
            grid.forget_the_move()

    def open_event(self, event: Occurrence) -> None:
        def show(particulars: Particulars) -> None:
            self._form_holder.show()
            self._form.open_event(event, particulars)
            self._arrange()

        if event.start.date() not in self._days():
            self._day = event.start.date()
            self.load()
        self.ask(lambda each: each.particulars(event), show, tr("Opening…"))

    @property
    def _view_in_use(self) -> str:
        return _LIST if self._search.text().strip() else self._view

    def _more_button(self, kit: Kit) -> QPushButton:
        made = QPushButton(tr("More"))
        made.setProperty("role", "menu")
        menu = QMenu(made)
        kinds = f"{tr('Calendars')} (*.ics *.ical)"
        accounts = kit.link(AccountsFeature)
        menu.addAction(tr("Import…"), lambda: self.import_file(kinds, CalendarFeature.import_file))
        menu.addAction(tr("Export…"), lambda: self.choose_file(tr("Export"), kinds, self._export, "calendar.ics"))
        menu.addAction(
            tr("Refresh"),
            lambda: self.ask_of(accounts, lambda each: each.refresh("dav", "feed"), doing=tr("Refreshing…")),
        )
        menu.addAction(tr("Add an account"), partial(kit.go, Place.ACCOUNTS))
        made.setMenu(menu)
        return made

    def _days(self) -> list[date]:
        day = self._day or local_time.now().date()
        if self._view_in_use == _WEEK:
            return week_of(day)
        if self._view_in_use == _LIST:
            return [day + timedelta(ahead) for ahead in range(7)]
        first, last = week_of(day.replace(day=1))[0], week_of(day + relativedelta(day=31))[-1]
        return [first + timedelta(ahead) for ahead in range((last - first).days + 1)]

    def _arrange(self) -> None:
        is_editing = not self._form.isHidden()
        self._form_holder.setVisible(is_editing)
        self._bar.setVisible(not is_editing)
        self._search.setVisible(not is_editing)
        self._week.setVisible(not is_editing and self._view_in_use == _WEEK)
        self._month.setVisible(not is_editing and self._view_in_use == _MONTH)
        self._views.mark(self._view_in_use)
        self.set_body_shown(not is_editing and self._view_in_use == _LIST)

    def _look(self, view: str) -> None:
        self._view = view
        self._search.clear()
        self.load()

    def _list_from(self, day: date) -> None:
        self._day = day
        self._look(_LIST)

    def _turn(self, steps: int) -> None:
        """Zero goes back to today."""
        by = relativedelta(months=steps) if self._view_in_use == _MONTH else relativedelta(weeks=steps)
        by = relativedelta(years=steps) if self._search.text().strip() else by
        self._day = (self._day or local_time.now().date()) + by if steps else None
        self._most = _MOST_LISTED
        self.load()

    def _more(self) -> None:
        self._most += _MOST_LISTED
        self.load()

    def _drawn(self, shown: _Shown) -> QLayout:
        self._calendars = shown.calendars
        self._caveat.setText(shown.caveat.strip())
        self._caveat.setVisible(bool(shown.caveat))
        calendars = list(dict.fromkeys([*shown.calendars, *sorted({each.calendar for each in shown.events})]))
        if shown.view == _LIST:
            return self._listing(shown)
        if shown.view == _MONTH:
            self._month.month = shown.days[7].month
            self._month.show_events(shown.days, shown.events, calendars)
        else:
            self._show_week(shown, calendars)
        return column()

    def _show_week(self, shown: _Shown, calendars: list[str]) -> None:
        whole_days = [each for each in shown.events if _fills_days(each)]
        lines = max(sum(first <= day <= last for first, last in map(days_of, whole_days)) for day in shown.days)
        self._all_day.setFixedHeight(self._all_day.height_for(min(lines, _MOST_ALL_DAY_LINES)))
        self._all_day.show_events(shown.days, whole_days, calendars)
        self._hours.show_events(shown.days, [each for each in shown.events if not _fills_days(each)], calendars)
        if not self._has_scrolled:
            self._has_scrolled = True
            bar = self._scrolling.verticalScrollBar()
            QTimer.singleShot(0, self, lambda: bar.setValue(round(_FIRST_HOUR_SHOWN * HOUR)))

    def _listing(self, shown: _Shown) -> QVBoxLayout:
        def lines() -> Iterator[QWidget]:
            listed = shown.events[: shown.most]
            for day, own in itertools.groupby(listed, lambda each: max(shown.days[0], each.start.date())):
                yield boxed(row(label(day_heading(day), "heading"), margin=12))
                for each in own:
                    calendar = each.calendar if each.calendar not in shown.calendars or shown.calendars[1:] else ""
                    details = (hours_text(each), each.place, tr("Repeats") if each.which else "", calendar)
                    yield Row(None, each.name, " · ".join(filter(None, details)), partial(self.open_event, each))
            if further := len(shown.events) - len(listed):
                yield more(further, self._more)

        if shown.events:
            return column(card(lines()))
        if shown.words:
            return column(nothing(tr("Nothing like that is in the calendar.")))
        add = button(tr("Add an account"), partial(self._kit.go, Place.ACCOUNTS))
        return column(nothing(tr("Nothing is planned on these days."), button(tr("New event"), self._new), add))

    def _new(self) -> None:
        now = local_time.now()
        day = now.date() if now.date() in self._days() else self._day or now.date()
        start = start_of(day) + timedelta(hours=now.hour + 1 if day == now.date() else 9)
        self._create(False, (start, start + timedelta(hours=1)))

    def _create(self, all_day: bool, span: Span) -> None:
        self.complain("")
        self._form_holder.show()
        self._form.open_new(span, self._calendars, all_day=all_day)
        self._arrange()

    def _move(self, event: Occurrence, span: Span) -> None:
        form = times_of(span, all_day=event.all_day)
        self.order(tr("Move an event"), "calendar", action="move", form=form, **which_is(event))

    def _save(self) -> None:
        if problem := self._form.problem():
            self.complain(problem)
        elif args := self._form.saving():
            self.order(tr("Save an event"), "calendar", self._form.hide, **args)
        else:
            self._form.hide()

    def _delete(self) -> None:
        self.order(tr("Delete an event"), "calendar", self._form.hide, **self._form.deleting())

    def _export(self, path: str) -> None:
        done = partial(self.tell, tr("Exported to {path}.", path=path))
        self.order(tr("Export my calendar"), "calendar", done, action="export", path=path)
