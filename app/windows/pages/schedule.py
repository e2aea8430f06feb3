"""The Schedule page: what is coming, the heartbeat, and what has fired."""

from functools import partial

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QComboBox, QVBoxLayout, QWidget

from agents.features.reminders.events import ScheduleChanged
from agents.features.reminders.feature import RemindersFeature
from agents.features.reminders.heartbeat import HEARTBEAT
from agents.features.timers.events import TimersChanged
from agents.features.timers.timers import Timer
from agents.language.wording import duration_text
from agents.services.schedule.entries import Entry, lateness_text
from agents.services.schedule.firings import Firing, Status
from app import local_time
from app.assistant.events import Event
from app.paths import Home
from app.windows.link import Link
from app.windows.moments import moment_text
from app.windows.page import Page, action, field, line, section
from app.windows.parts import button, column, label, picture, row
from app.windows.theme import Theme

_MOST_SHOWN = 100
_KINDS = {
    "reminder": ("Reminder", "bell", "What to remind you of"),
    "prompt": ("Task", "waiting", "What Warden should do"),
    "alarm": ("Alarm", "bell", "Its name, if you like"),
}
_OUTCOMES = {
    Status.RANG: ("Rang", "bell", "dim"),
    Status.QUEUED: ("About to run", "waiting", "dim"),
    Status.RUNNING: ("Running", "waiting", "dim"),
    Status.DONE: ("Done", "ok", "good"),
    Status.SILENT: ("Nothing to say", "ok", "dim"),
    Status.FAILED: ("Failed", "warning", "danger"),
    Status.CUT_OFF: ("Cut off", "stop", "warn"),
    Status.WAITING: ("Waits in the inbox", "waiting", "warn"),
    Status.DISMISSED: ("Dismissed", "no", "dim"),
}


class SchedulePage(Page[RemindersFeature]):
    """Lists timers, alarms, reminders and scheduled tasks, with a row of fields to add or change an entry."""

    def __init__(self, theme: Theme, feature: Link[RemindersFeature], home: Home) -> None:
        self._kind = QComboBox()
        self._text = field("What")
        self._when = field("When", "every weekday at 8 am")
        self._save = button("Add", self._submit, "primary")
        self._give_up = button("Cancel", self._reset)
        form = row(self._kind, self._text, self._when, self._give_up, self._save)
        hint = label(
            "Give the time in words, such as “in 20 minutes” or “every 2 hours”, or as a cron expression.", "dim"
        )
        super().__init__(feature, "Schedule", form, hint)
        self._theme = theme
        self._home = home
        self._editing: Entry | None = None
        self._last: ScheduleChanged | None = None
        self._timers: tuple[Timer, ...] = ()
        form.setStretch(1, 3)
        form.setStretch(2, 2)
        self._kind.setAccessibleName("Kind")
        self._kind.currentIndexChanged.connect(
            lambda: self._text.setPlaceholderText(_KINDS[self._kind.currentData()][2])
        )
        for kind, (name, _, _) in _KINDS.items():
            self._kind.addItem(name, kind)
        for each in (self._text, self._when):
            each.returnPressed.connect(self._submit)
        self._give_up.hide()

    def on_event(self, event: Event) -> None:
        if isinstance(event, ScheduleChanged):
            self._last = event
            self.show_body(partial(self._drawn, event))
        elif isinstance(event, TimersChanged):
            self._timers = event.timers
            self.load()

    def load(self) -> None:
        if self._last:  # "Tomorrow" may have become today.
            self.on_event(self._last)

    def _drawn(self, schedule: ScheduleChanged) -> QVBoxLayout:
        body = column()
        entries = [each for each in schedule.entries if each.kind in _KINDS]
        coming = [*map(self._timer, self._timers), *map(self._entry, entries[:_MOST_SHOWN])]
        if more := len(entries[_MOST_SHOWN:]):
            coming.append(line(None, "", f"And {more} later ones."))
        section(body, "Coming up", coming or [line(None, "", "Nothing is scheduled.")])
        section(body, "Heartbeat", [self._heartbeat(any(each.kind == "heartbeat" for each in schedule.entries))])
        section(body, "Fired", [*map(self._fired, schedule.fired)])
        return body

    def _timer(self, timer: Timer) -> QWidget:
        paused = timer.paused_at is not None
        state = (
            f"Paused with {duration_text(timer.left(0))} left"
            if paused
            else f"Ends at {moment_text(timer.deadline)}"
        )
        title = timer.label[0].upper() + timer.label[1:]
        return line(
            picture(self._theme, "waiting", "dim"), title, state, *self._controls("timer", timer.id, title, paused)
        )

    def _entry(self, entry: Entry) -> QWidget:
        name, icon, _ = _KINDS[entry.kind]
        when = entry.when_text(local_time.now())
        title = entry.text or name
        first = moment_text(entry.at.timestamp())
        if entry.paused:
            state = " · Paused"
        elif when.startswith(first):
            state = ""
        else:
            state = f" · Next at {first}"
        controls = self._controls("alarm" if entry.kind == "alarm" else "task", entry.id, title, entry.paused)
        edit = [] if entry.kind == "alarm" else [action("Edit", title, partial(self._edit, entry))]
        lead = picture(self._theme, icon, "faint" if entry.paused else "accent")
        kind = f"{name} · " if title != name else ""
        return line(lead, title, kind + when + state, *edit, *controls)

    def _controls(self, tool: str, number: int, title: str, paused: bool) -> list[QWidget]:
        return [
            action(verb, title, partial(self.order, f"{verb} “{title[:80]}”", tool, action=verb.lower(), id=number))
            for verb in ("Resume" if paused else "Pause", "Cancel")
        ]

    def _heartbeat(self, on: bool) -> QWidget:
        switch = QCheckBox()
        verb = "Pause" if on else "Resume"
        switch.setChecked(on)
        switch.setAccessibleName("Heartbeat")
        # The switch springs back at a click, and is redrawn once the schedule has changed.
        switch.clicked.connect(lambda: switch.setChecked(on))
        switch.clicked.connect(
            lambda: self.order(f"{verb} the heartbeat", "task", action=verb.lower(), name="heartbeat")
        )
        file = self._home.workspace / HEARTBEAT
        edit = [action("Edit", HEARTBEAT, self._open_instructions)] if file.exists() else []
        detail = f"Warden follows {HEARTBEAT} at a quarter to each hour, and speaks only if it has news."
        return line(None, "Standing instructions", detail, *edit, switch)

    def _open_instructions(self) -> None:
        file = self._home.workspace / HEARTBEAT
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(file)):
            self.complain(f"No program here opens {file}.")

    def _fired(self, firing: Firing) -> QWidget:
        outcome, icon, colour = _OUTCOMES[firing.status]
        delay = firing.at - firing.due
        late = f" · {duration_text(delay // 60 * 60)} late" if lateness_text(delay) else ""
        title = firing.text or firing.kind
        return line(
            picture(self._theme, icon, colour),
            title[0].upper() + title[1:],
            f"{outcome} · {moment_text(firing.at)}{late}",
        )

    def _edit(self, entry: Entry) -> None:
        self._reset()
        self._editing = entry
        self._kind.setCurrentIndex(self._kind.findData(entry.kind))
        self._kind.setEnabled(False)
        self._text.setText(entry.text)
        self._when.setPlaceholderText("A new time, if you like")
        self._save.setText("Save")
        self._give_up.show()
        self._text.setFocus()
        self.ensureWidgetVisible(self._text)

    def _reset(self) -> None:
        self._editing = None
        self._kind.setEnabled(True)
        self._text.clear()
        self._when.clear()
        self._when.setPlaceholderText("every weekday at 8 am")
        self._save.setText("Add")
        self._give_up.hide()
        self.complain("")

    def _submit(self) -> None:
        kind = self._kind.currentData()
        text = self._text.text().strip()
        when = self._when.text().strip()
        argument = {"reminder": "text", "prompt": "prompt", "alarm": "name"}[kind]
        words = {argument: text}
        if not text and kind != "alarm":
            self.complain(f"Write {_KINDS[kind][2][0].lower()}{_KINDS[kind][2][1:]}.")
        elif self._editing:
            self.order(
                f"Change “{text[:80]}”", "task", self._reset, action="update", id=self._editing.id, at=when, **words
            )
        else:
            tool, verb = ("alarm", "set") if kind == "alarm" else ("task", "create")
            self.order(
                f"Schedule “{text or 'an alarm'}” for {when}", tool, self._reset, action=verb, at=when, **words
            )
