"""The Digests page: a digest as it stands now, and the times at which the regular ones come."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from agents.features.digests.digests import Digest
from agents.features.digests.feature import DigestsFeature
from agents.features.digests.titles import is_spoken, span_of
from agents.features.reminders.events import ScheduleChanged
from agents.services.schedule.entries import Entry
from app import local_time
from app.assistant.events import Event
from app.windows.form import Form, choice
from app.windows.link import Link
from app.windows.page import Page, action, field, line, nothing, section
from app.windows.parts import button, column, label

_SPANS = {"hourly": "The next hour", "daily": "Today", "weekly": "The next 7 days"}


class DigestsPage(Page[DigestsFeature]):
    """Shows the digest for the chosen span, with a form to schedule each kind."""

    def __init__(self, feature: Link[DigestsFeature]) -> None:
        self._span = choice("Digest for", _SPANS)
        self._at = field("Time")
        self._spoken = QCheckBox()
        self._form = Form(
            [("Time", self._at), ("Read it aloud", self._spoken)], button("Save", self._submit, "primary")
        )
        super().__init__(feature, "Digests", self._form, tools=[self._span])
        self._entries: dict[str, Entry] = {}
        self._editing = "daily"
        self._spoken.setAccessibleName("Read it aloud")
        self._spoken.setFixedWidth(44)
        self._span.setCurrentIndex(1)
        self._span.currentIndexChanged.connect(self.load)

    def on_event(self, event: Event) -> None:
        super().on_event(event)
        if isinstance(event, ScheduleChanged):
            self._entries = {span_of(each.text): each for each in event.entries if each.kind == "digest"}
            if self.isVisible():
                self.load()

    def load(self) -> None:
        span = self._span.currentData()
        entries = self._entries

        async def query(feature: DigestsFeature) -> tuple[Digest, dict[str, Entry]]:
            return await feature.digests.made(span), entries

        self.fetch(query, self._drawn)

    def _drawn(self, shown: tuple[Digest, dict[str, Entry]]) -> QVBoxLayout:
        digest, entries = shown
        body = column()
        if digest.caveat:
            body.addWidget(label(digest.caveat.strip(), "error"))
        for part in digest.sections:
            lines = [line(None, text[0].upper() + text[1:], "") for text in part.lines]
            if part.more:
                lines.append(line(None, "", f"And {part.more:,} more."))
            section(body, part.title, lines)
        if not digest.sections:
            body.addWidget(nothing(digest.empty))
        section(body, "Regular digests", [self._regular(span, entries.get(span)) for span in _SPANS])
        return body

    def _regular(self, span: str, entry: Entry | None) -> QWidget:
        name = f"the {span} digest"
        if entry is None:
            return line(None, span.title(), "Off", action("Turn on", name, partial(self._edit, span, None)))
        stop = partial(self.order, f"Turn off {name}", "digest", action="cancel", span=span)
        manner = "Read aloud" if is_spoken(entry.text) else "As a notification"
        detail = f"{entry.when_text(local_time.now())} · {manner}"
        return line(
            None,
            span.title(),
            detail,
            action("Change", name, partial(self._edit, span, entry)),
            action("Turn off", name, stop),
        )

    def _edit(self, span: str, entry: Entry | None) -> None:
        self._editing = span
        self._spoken.setChecked(bool(entry and is_spoken(entry.text)))
        self._form.open(
            f"The {span} digest",
            "Monday at 8 am" if span == "weekly" else "8 am",
            hidden=[self._at] if span == "hourly" else [],
        )

    def _submit(self) -> None:
        args = {"span": self._editing, "at": self._at.text(), "spoken": self._spoken.isChecked()}
        self.order(f"Schedule the {self._editing} digest", "digest", self._form.hide, action="schedule", **args)
