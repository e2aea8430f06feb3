"""The Inbox page: what waits for the user's yes."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from agents.contracts.events import ContentChanged
from agents.features.mail.feature import MailFeature
from agents.features.mail.findings import Finding
from agents.features.reminders.events import ScheduleChanged
from agents.features.reminders.feature import RemindersFeature
from agents.services.schedule.firings import Firing
from app.assistant.events import Event
from app.windows.link import Link
from app.windows.moments import moment_text
from app.windows.page import Page, action, line, nothing, section
from app.windows.parts import column, picture
from app.windows.theme import Theme

_MOST_SHOWN = 100


class InboxPage(Page[RemindersFeature]):
    """Lists the scheduled tasks that need approval, and the tasks and events that were found in mail."""

    def __init__(
        self, theme: Theme, feature: Link[RemindersFeature], mail: Link[MailFeature], counted: Callable[[int], None]
    ) -> None:
        super().__init__(feature, "Inbox")
        self._mail = mail
        self._theme = theme
        self._counted = counted
        self._runs: tuple[Firing, ...] = ()
        self._found: list[Finding] = []

    def on_event(self, event: Event) -> None:
        """Follows events even while the page is hidden, to keep the count on its tab right."""
        if isinstance(event, ScheduleChanged):
            self._runs = event.inbox
            self._take(self._found)
        elif isinstance(event, ContentChanged):
            self._mail.fetch(MailFeature.findings, self._take, self.complain)

    def _take(self, found: list[Finding]) -> None:
        self._found = found
        self._counted(len(self._runs) + len(found))
        self.show_body(self._drawn)

    def _drawn(self) -> QVBoxLayout:
        body = column()
        section(body, "Scheduled tasks that need approval", [*map(self._run, self._runs[-_MOST_SHOWN:])], "banner")
        section(body, "Found in your mail", [*map(self._finding, self._found[:_MOST_SHOWN])])
        if not body.count():
            body.addWidget(
                nothing(
                    "Nothing is waiting. Scheduled tasks that need approval come here, "
                    "as do tasks and events found in your mail."
                )
            )
        return body

    def _run(self, firing: Firing) -> QWidget:
        summary = firing.waiting.summary if firing.waiting else ""
        return line(
            picture(self._theme, "warning", "warn"),
            summary,
            f"For “{firing.text or 'Heartbeat'}”, {moment_text(firing.at)}",
            action("Dismiss", summary, partial(self.ask, lambda each: each.dismiss(firing.id))),
            action("Review", summary, partial(self.ask, lambda each: each.review(firing.id))),
        )

    def _finding(self, finding: Finding) -> QWidget:
        when = f", at {moment_text(datetime.fromisoformat(finding.at).timestamp())}" if finding.at else ""
        verb = {"task": "Add to list", "event": "Add to calendar", "invitation": "Update calendar"}[finding.kind]
        return line(
            picture(self._theme, "activity" if finding.kind == "task" else "calendar", "accent"),
            f"{finding.title}{when}",
            f"{finding.sender}: {finding.quote}",
            action("Dismiss", finding.title, partial(self.ask_of, self._mail, lambda each: each.dismiss(finding))),
            action(verb, finding.title, partial(self.ask_of, self._mail, lambda each: each.confirm(finding))),
        )
