"""What waits for the user's answer, at the top of the Today page."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import chain

from PySide6.QtWidgets import QWidget

from agents.contracts.events import ContentChanged
from agents.features.mail.feature import MailFeature
from agents.features.mail.findings import Finding
from agents.features.reminders.events import ScheduleChanged
from agents.features.reminders.feature import RemindersFeature
from agents.language.translation import tr
from agents.services.schedule.firings import Firing
from app.assistant.events import Event
from app.windows.cards.card import Card
from app.windows.kit import Kit
from app.windows.lines import action, card, line, more
from app.windows.moments import moment_text
from app.windows.parts import empty_out, picture

_AT_FIRST = 3
_MORE = 20


class WaitingCard(Card):
    """The scheduled tasks that need approval, and the tasks and events that were found in mail."""

    def __init__(self, kit: Kit, counted: Callable[[int], None]) -> None:
        super().__init__(kit)
        self._counted = counted
        self._runs: tuple[Firing, ...] = ()
        self._found: list[Finding] = []
        self._most = _AT_FIRST
        self._shown: object = None

    def on_event(self, event: Event) -> None:
        """Follows events even while it is hidden, to keep the count in the rail right."""
        if isinstance(event, ScheduleChanged):
            self._runs = event.inbox
        if isinstance(event, ScheduleChanged | ContentChanged):
            self.fetch(MailFeature, MailFeature.findings, self._take)

    def _take(self, found: list[Finding]) -> None:
        self._found = found
        count = len(self._runs) + len(found)
        self._counted(count)
        if self._shown != (self._runs, found, self._most):
            self._shown = self._runs, found, self._most
            runs = self._runs[::-1][: self._most]
            lines = chain(map(self._run, runs), map(self._finding, found[: self._most - len(runs)]))
            further = [more(count - self._most, self._show_more)] if count > self._most else []
            empty_out(self.body)
            self.body.addWidget(card(chain(lines, further), role=""))

    def _show_more(self) -> None:
        self._most += _MORE
        self._take(self._found)

    def _run(self, firing: Firing) -> QWidget:
        summary = firing.waiting.summary if firing.waiting else ""
        do = partial(self.kit.link(RemindersFeature).do, refusal=self.complain)
        return line(
            picture(self.kit.theme, "warning", "warn"),
            summary,
            f"{firing.text or tr('Standing instructions')} · {moment_text(firing.at)}",
            action(tr("Dismiss"), summary, partial(do, lambda each: each.dismiss(firing.id))),
            action(tr("Review"), summary, partial(do, lambda each: each.review(firing.id))),
        )

    def _finding(self, finding: Finding) -> QWidget:
        when = f" · {moment_text(datetime.fromisoformat(finding.at).timestamp())}" if finding.at else ""
        verbs = {"task": tr("Add to list"), "event": tr("Add to calendar"), "invitation": tr("Update calendar")}
        do = partial(self.kit.link(MailFeature).do, refusal=self.complain)
        return line(
            picture(self.kit.theme, "lists" if finding.kind == "task" else "calendar", "accent"),
            f"{finding.title}{when}",
            f"{finding.sender}: {finding.quote}",
            action(tr("Dismiss"), finding.title, partial(do, lambda each: each.dismiss(finding))),
            action(verbs[finding.kind], finding.title, partial(do, lambda each: each.confirm(finding))),
        )
