"""The Reminders page: timers, alarms, reminders and scheduled tasks, and what has rung."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QSpinBox, QVBoxLayout, QWidget

from agents.features.reminders.events import ScheduleChanged
from agents.features.reminders.feature import RemindersFeature
from agents.language.translation import tr
from agents.language.wording import duration_text
from agents.services.schedule.entries import Entry, lateness_text
from agents.services.schedule.firings import Firing, Status
from app import local_time
from app.assistant.events import Event
from app.windows.cards.timers import TimersCard
from app.windows.kit import Kit
from app.windows.lines import action, line, more, nothing, section
from app.windows.moments import moment_text
from app.windows.page import Page
from app.windows.pages.reminder_form import KINDS, ReminderForm
from app.windows.parts import button, capitalised, column, label, picture, row, switch

_MORE = 30
_MOST_PAST = 10
_USUAL_MINUTES = (1, 5, 10, 30)
_OUTCOMES = {
    Status.RANG: (tr("Rang"), "bell", "dim"),
    Status.QUEUED: (tr("About to run"), "waiting", "dim"),
    Status.RUNNING: (tr("Running"), "waiting", "dim"),
    Status.DONE: (tr("Done"), "ok", "good"),
    Status.SILENT: (tr("Nothing to say"), "ok", "dim"),
    Status.FAILED: (tr("Failed"), "warning", "danger"),
    Status.CUT_OFF: (tr("Cut off"), "stop", "warn"),
    Status.WAITING: (tr("Waits for you on the Today page"), "waiting", "warn"),
    Status.DISMISSED: (tr("Dismissed"), "no", "dim"),
}


def _tool_of(entry: Entry) -> str:
    return "alarm" if entry.kind == "alarm" else "task"


class RemindersPage(Page[RemindersFeature]):
    """Starts timers, and lists what is scheduled with a form to add or change it."""

    def __init__(self, kit: Kit) -> None:
        self._form = ReminderForm(self._save, self._delete)
        self._minutes = QSpinBox(minimum=1, maximum=24 * 60, value=15, suffix=f" {tr('min')}")
        self._minutes.setAccessibleName(tr("Minutes"))
        usual = (button(f"{each} {tr('min')}", partial(self._start, each), "chip") for each in _USUAL_MINUTES)
        starting = row(
            *usual, None, self._minutes, button(tr("Start"), lambda: self._start(self._minutes.value())), spacing=6
        )
        timers = TimersCard(kit)
        tools = [
            button(tr("New alarm"), partial(self._form.open_new, "alarm")),
            button(tr("New reminder"), partial(self._form.open_new, "reminder"), "primary"),
        ]
        controls = self._form, label(tr("Timers"), "heading"), starting, timers
        super().__init__(kit.link(RemindersFeature), tr("Reminders"), *controls, tools=tools)
        timers.hide()
        timers.counted.connect(lambda count: timers.setVisible(bool(count)))
        self._theme = kit.theme
        self._last: ScheduleChanged | None = None
        self._most = _MORE

    def on_event(self, event: Event) -> None:
        if isinstance(event, ScheduleChanged) and event != self._last:
            self._last = event
            self.load()

    def load(self) -> None:
        if self._last:  # "Tomorrow" may have become today.
            self.show_body(partial(self._drawn, self._last))

    def _drawn(self, schedule: ScheduleChanged) -> QVBoxLayout:
        body = column()
        entries = [each for each in schedule.entries if each.kind in KINDS]
        if entries:
            section(body, tr("Coming up"), self._lines(entries))
        else:
            body.addSpacing(8)
            new = button(tr("New reminder"), partial(self._form.open_new, "reminder"))
            body.addWidget(nothing(tr("You have no alarms or reminders."), new))
        section(body, tr("Earlier"), map(self._fired, schedule.fired[:_MOST_PAST]))
        return body

    def _lines(self, entries: list[Entry]) -> Iterator[QWidget]:
        yield from map(self._entry, entries[: self._most])
        if further := len(entries[self._most :]):
            yield more(further, self._show_more)

    def _show_more(self) -> None:
        self._most += _MORE
        self.load()

    def _entry(self, entry: Entry) -> QWidget:
        name, icon = KINDS[entry.kind]
        when = entry.when_text(local_time.now())
        title = capitalised(entry.text) or name
        first = moment_text(entry.at.timestamp())
        following = "" if entry.paused or when.startswith(first) else tr("Next: {when}", when=first)
        return line(
            picture(self._theme, icon, "faint" if entry.paused else "accent"),
            title,
            " · ".join(filter(None, (name if title != name else "", capitalised(when), following))),
            action(tr("Edit"), title, partial(self._form.open_entry, entry)),
            switch(title[:80], not entry.paused, partial(self._switch, entry)),
        )

    def _fired(self, firing: Firing) -> QWidget:
        outcome, icon, colour = _OUTCOMES[firing.status]
        delay = firing.at - firing.due
        late = tr("{length} late", length=duration_text(delay // 60 * 60)) if lateness_text(delay) else ""
        title = capitalised(firing.text) or (
            KINDS["alarm"][0] if firing.kind == "alarm" else tr("Standing instructions")
        )
        detail = " · ".join(filter(None, (outcome, moment_text(firing.at), late)))
        return line(picture(self._theme, icon, colour), title, detail)

    def _start(self, minutes: int) -> None:
        self.order(tr("Start a timer"), "timer", action="start", seconds=60 * minutes)

    def _switch(self, entry: Entry, on: bool) -> None:
        request = tr("Switch it on") if on else tr("Switch it off")
        self.order(request, _tool_of(entry), action="resume" if on else "pause", id=entry.id)

    def _save(self) -> None:
        if problem := self._form.problem():
            self.complain(problem)
        else:
            tool, args = self._form.saving()
            self.order(
                tr("Save an alarm") if tool == "alarm" else tr("Save a reminder"), tool, self._form.hide, **args
            )

    def _delete(self) -> None:
        if entry := self._form.edited:
            request = tr("Delete an alarm") if entry.kind == "alarm" else tr("Delete a reminder")
            self.order(request, _tool_of(entry), self._form.hide, action="cancel", id=entry.id)
