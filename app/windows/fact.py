"""One remembered fact, with the means to correct it or to forget it."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtWidgets import QFrame, QPlainTextEdit, QStackedLayout
from shiboken6 import isValid

from agents.contracts.approval import visible
from agents.features.memory.entries import Entry, Source
from agents.features.memory.feature import MemoryFeature
from agents.language.translation import tr, tr_count
from app.windows.link import Link
from app.windows.moments import written
from app.windows.parts import boxed, breakable, button, capitalised, column, label, row

# What a memory's card is doing. Each is the index of a row of its buttons.
_READING, _CORRECTING, _FORGETTING = range(3)


_SOURCES: dict[str, str] = {
    Source.TOLD: tr("You told me"),
    Source.DISTILLED: tr("From our conversation"),
    Source.WRITTEN: tr("You wrote it in MEMORY.md"),
    Source.READ: tr("From something that Warden read"),
    Source.ADDED: tr("Added from the command line"),
}


def origin_of(memory: Entry) -> str:
    source = _SOURCES.get(memory.source) or capitalised(memory.source)
    return f"{source} · {written(date.fromisoformat(memory.day), 'yMMMd')}"


def counted_memories(count: int) -> str:
    return tr_count("{count} memory", "{count} memories", count)


class FactCard(QFrame):
    """The fact and where it came from. Forgetting asks first."""

    def __init__(self, memory: Entry, feature: Link[MemoryFeature], role: str = "card") -> None:
        super().__init__()
        self.setProperty("role", role)
        self._memory = memory
        self._feature = feature
        shown = f"{memory.text[:600]}…" if len(memory.text) > 600 else memory.text
        self._text = label(breakable(visible(shown)), selectable=True)
        self._editor = QPlainTextEdit()
        self._editor.setAccessibleName(tr("The corrected memory"))
        self._editor.setTabChangesFocus(True)
        self._editor.setFixedHeight(84)
        self._note = label("", "error")
        self._actions = QStackedLayout()
        cancel = partial(button, tr("Cancel"), self._reset, "quiet")
        correct = button(tr("Correct"), self._correct, "quiet")
        self.setFocusProxy(correct)
        for buttons in (
            (correct, button(tr("Forget"), self._ask_to_forget, "quiet")),
            (cancel(), button(tr("Save"), self._save, "quiet")),
            (cancel(), button(tr("Forget for good"), self._forget, "quiet_danger")),
        ):
            self._actions.addWidget(boxed(row(None, *buttons, spacing=2)))
        body = column(self._text, self._editor, label(breakable(origin_of(memory)), "dim"), self._note, spacing=5)
        body.addLayout(self._actions)
        body.setContentsMargins(14, 11, 8, 5)
        self.setLayout(body)
        self._reset()

    def is_in_use(self) -> bool:
        return self._actions.currentIndex() > _READING and self.isEnabled()

    def _reset(self) -> None:
        self._turn_to(_READING, note="")

    def _turn_to(self, step: int, note: str) -> None:
        self.setEnabled(True)
        self._actions.setCurrentIndex(step)
        self._text.setVisible(step != _CORRECTING)
        self._editor.setVisible(step == _CORRECTING)
        self._note.setText(note)
        self._note.setVisible(bool(note))

    def _correct(self) -> None:
        self._turn_to(_CORRECTING, note="")
        self._editor.setPlainText(self._memory.text)
        self._editor.setFocus()
        self._editor.selectAll()

    def _ask_to_forget(self) -> None:
        self._turn_to(
            _FORGETTING, tr("This also erases what was said of it and replaces the backups. It can’t be undone.")
        )

    def _save(self) -> None:
        text = self._editor.toPlainText().strip()
        if text == self._memory.text:
            self._reset()
        elif not text:
            self._turn_to(_CORRECTING, tr("Write the fact, or cancel and choose Forget."))
        else:
            self._order(lambda feature: feature.galaxy.correct(self._memory.id, text), step_if_refused=_CORRECTING)

    def _forget(self) -> None:
        self._order(lambda feature: feature.galaxy.forget(self._memory.id), step_if_refused=_READING)

    def _order(self, order: Callable[[MemoryFeature], object], step_if_refused: int) -> None:
        def refused(reason: str) -> None:
            if isValid(self):
                self._turn_to(step_if_refused, reason)

        self.setEnabled(False)
        self._feature.do(order, refused)
