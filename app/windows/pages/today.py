"""The Today page: the weather, what is next, timers, lists, unread mail, and whatever waits for an answer."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from agents.contracts.events import ContentChanged
from agents.features.calendar.agenda import Occurrence
from agents.features.calendar.feature import CalendarFeature
from agents.features.lists.feature import ListsFeature
from agents.features.mail.cache import Letter
from agents.features.mail.feature import MailFeature
from agents.features.reminders.events import ScheduleChanged
from agents.language.list_names import TO_DO
from agents.language.translation import tr
from agents.language.wording import date_text, time_text
from agents.services.schedule.entries import Entry
from app import local_time
from app.assistant.events import Event
from app.windows.cards.agenda import event_row
from app.windows.cards.card import LinesCard
from app.windows.cards.lists import ListCard
from app.windows.cards.timers import TimersCard
from app.windows.cards.weather import OwnWeatherCard
from app.windows.kit import Kit
from app.windows.lines import Row
from app.windows.mail.rows import letter_row
from app.windows.moments import day_heading
from app.windows.pages.reminder_form import KINDS
from app.windows.pages.waiting import WaitingCard
from app.windows.parts import Scrolling, boxed, capitalised, column, discard, label, picture, row
from app.windows.places import Place

_WIDEST = 1100
_TWO_COLUMNS = 720
_MOST_LINES = 5
_MOST_LISTS = 2
_DAYS_AHEAD = 7


def _titled(title: str, *cards: QWidget) -> QWidget:
    return boxed(column(label(title, "heading"), *cards, spacing=6))


class _Next(LinesCard):
    """The next few events, alarms and reminders."""

    _entries: tuple[Entry, ...] = ()

    def on_event(self, event: Event) -> None:
        super().on_event(event)
        if isinstance(event, ScheduleChanged):
            self._entries = event.entries
            if self.isVisible():
                self.load()

    def load(self) -> None:
        self.fetch(
            CalendarFeature, lambda each: each.agenda.during(each.agenda.ahead(_DAYS_AHEAD), most=200), self._show
        )

    def _show(self, events: list[Occurrence]) -> None:
        now = local_time.now()
        entries = [
            each
            for each in self._entries
            if each.kind in KINDS and not each.paused and each.at < now + timedelta(_DAYS_AHEAD)
        ]
        both: list[Occurrence | Entry] = [*events, *entries]
        coming = sorted(both, key=lambda each: each.at if isinstance(each, Entry) else each.start)[:_MOST_LINES]
        self.show_lines((coming, now.date()), lambda: [*map(self._row, coming)] or [self._nothing()])

    def _row(self, coming: Occurrence | Entry) -> QWidget:
        if isinstance(coming, Occurrence):
            return event_row(self.kit.theme, coming, self.kit.open_event)
        name, icon = KINDS[coming.kind]
        when = f"{day_heading(coming.at.date())} · {time_text(coming.at)}"
        lead = picture(self.kit.theme, icon, "accent")
        return Row(lead, capitalised(coming.text) or name, when, partial(self.kit.go, Place.REMINDERS))

    def _nothing(self) -> QWidget:
        lead = picture(self.kit.theme, "calendar", "dim")
        return Row(
            lead,
            tr("Nothing in the next seven days"),
            tr("Open the calendar"),
            partial(self.kit.go, Place.CALENDAR),
        )


class _Unread(LinesCard):
    """The newest unread messages. It follows the mail even while it is hidden, for the count in the rail."""

    def __init__(self, kit: Kit, counted: Callable[[int], None]) -> None:
        super().__init__(kit)
        self._counted = counted

    def on_event(self, event: Event) -> None:
        if isinstance(event, ContentChanged):
            self.load()

    def load(self) -> None:
        async def look(feature: MailFeature) -> tuple[list[Letter], int, bool]:
            return *await feature.unread(_MOST_LINES - 1), bool(await feature.mailbox.accounts.all("mail"))

        self.fetch(MailFeature, look, self._show)

    def _show(self, found: tuple[list[Letter], int, bool]) -> None:
        self._counted(found[1])
        if self.isVisible():
            self.show_lines(found, partial(self._rows, *found))

    def _rows(self, letters: list[Letter], count: int, has_account: bool) -> list[QWidget]:
        kit = self.kit
        if not has_account:
            lead = picture(kit.theme, "mail", "dim")
            return [Row(lead, tr("No mail account yet"), tr("Add an account"), partial(kit.go, Place.ACCOUNTS))]
        rows = [letter_row(kit.theme, each, kit.open_letter) for each in letters]
        if count > len(letters) or not count:
            words = tr("{count} more", count=count - len(letters)) if count else tr("Nothing is unread")
            rows.append(Row(picture(kit.theme, "mail", "dim"), words, "", partial(kit.go, Place.MAIL)))
        return rows


class TodayPage(Scrolling):
    """Cards in two columns, or in one where the window is narrow."""

    def __init__(self, kit: Kit, count_waiting: Callable[[int], None], count_unread: Callable[[int], None]) -> None:
        self._kit = kit
        self._count_waiting = count_waiting
        self._date = label("", "title")
        self._waiting = _titled(tr("Waiting for you"), WaitingCard(kit, self._on_waiting))
        timers = TimersCard(kit)
        self._timers = _titled(tr("Timers"), timers)
        self._next = _Next(kit)
        self._weather = OwnWeatherCard(kit)
        self._lists: dict[str, ListCard] = {}
        self._list_cards = column()
        left = column(
            _titled(tr("Weather"), self._weather), self._timers, _titled(tr("Next"), self._next), None, spacing=14
        )
        lists = _titled(tr("Lists"), boxed(self._list_cards))
        right = column(lists, _titled(tr("Unread mail"), _Unread(kit, count_unread)), None, spacing=14)
        self._columns = row(left, right, spacing=16)
        super().__init__(column(self._date, self._waiting, self._columns, None, spacing=14, margin=18), _WIDEST)
        self.setAccessibleName(tr("Today"))
        timers.counted.connect(lambda count: self._timers.setVisible(bool(count)))
        self._waiting.hide()
        self._timers.hide()
        self._every_minute = QTimer(self, interval=60_000)
        self._every_minute.timeout.connect(self._keep_up)

    def on_event(self, event: Event) -> None:
        if isinstance(event, ContentChanged) and self.isVisible():
            self._load_lists()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_date()
        self._load_lists()
        self._every_minute.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._every_minute.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= _TWO_COLUMNS
        self._columns.setDirection(
            QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom
        )
        for at in range(2):
            self._columns.setStretch(at, int(is_wide))
        super().resizeEvent(event)

    def _keep_up(self) -> None:
        self._show_date()
        self._next.load()
        self._weather.load()

    def _show_date(self) -> None:
        self._date.setText(capitalised(date_text(local_time.now().date())))

    def _on_waiting(self, count: int) -> None:
        self._waiting.setVisible(bool(count))
        self._count_waiting(count)

    def _load_lists(self) -> None:
        self._kit.link(ListsFeature).fetch(ListsFeature.lists, self._show_lists, lambda _: self._show_lists({}))

    def _show_lists(self, lists: dict[str, list[str]]) -> None:
        """The lists that were added to last. One that has just been ticked off whole stays."""
        ticked_off = [name for name, each in self._lists.items() if each.shows_entries]
        names = [*dict.fromkeys([*lists, *ticked_off])][:_MOST_LISTS] or [TO_DO]
        for name in self._lists.keys() - set(names):
            discard(self._lists.pop(name))
        for name in names:
            if name not in self._lists:
                self._lists[name] = ListCard(self._kit, name, _MOST_LINES)
                self._list_cards.addWidget(self._lists[name])
