"""Asks whether a call may run. Only a deliberate act says yes.

The dialog can appear while the user types or clicks in another window. So the yes buttons stay off until
the keyboard has been still for a moment, have no shortcut, and take a key only after they have held the
focus for a while. Enter and Escape say no.
"""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QSyntaxHighlighter, QTextDocument, QTextOption
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QPushButton, QWidget

from agents.contracts.approval import Decision, Question
from agents.contracts.calls import Tier
from agents.language.translation import tr
from app.windows.parts import boxed, breakable, button, column, fit, label, led_by, monospaced, picture, row
from app.windows.theme import Theme

ARM_AFTER = 0.9
HOLD_FOCUS = 0.6
_WIDTH = 640
_MOST_LINES = 16
_NAVIGATION = (
    Qt.Key.Key_Tab, Qt.Key.Key_Backtab, Qt.Key.Key_Shift, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up,
    Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Home, Qt.Key.Key_End,
)  # fmt: skip


class _DiffColours(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, theme: Theme) -> None:
        super().__init__(document)
        self._theme = theme
        theme.changed.connect(self.rehighlight)

    def highlightBlock(self, text: str) -> None:
        heading = self.currentBlock().blockNumber() < 2
        colour = "dim" if heading else {"+": "good", "-": "danger", "@": "dim"}.get(text[:1], "text")
        self.setFormat(0, self.currentBlock().length(), self._theme.colour(colour))


class ApprovalDialog(QDialog):
    """Shows one of the gate's questions, and passes the user's decision to `answer`."""

    def __init__(self, theme: Theme, question: Question, answer: Callable[[Decision], None]) -> None:
        super().__init__(None, Qt.WindowType.Dialog | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle(tr("Warden asks for approval"))
        self.setAccessibleDescription(
            f"{question.summary}. {question.reason} {question.caution} {question.detail[:500]}"
        )
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._answer = answer
        self._deadline = time.monotonic() + question.seconds
        self._disturbed_at = self._focused_at = time.monotonic()
        self._countdown = label("", "dim")
        self.deny = button(tr("Don't allow"), self.reject, "primary")
        self.deny.setDefault(True)
        self.allow = [self._yes(tr("Allow once"), Decision.ONCE)]
        notes: list[QWidget] = []
        if question.caution:
            notes.append(boxed(column(label(breakable(question.caution)), margin=10), "banner"))
        if question.scope:
            self.allow.insert(0, self._yes(tr("Allow for this session"), Decision.SESSION))
            notes.append(
                label(
                    breakable(tr("For this session means: {scope}, until Warden quits.", scope=question.scope)),
                    "dim",
                )
            )
        colour = "danger" if question.tier is Tier.NEVER_GRANTABLE else "warn"
        summary = question.summary if len(question.summary) < 120 else f"{question.summary[:117]}…"
        words = column(label(breakable(f"{summary}?"), "title"), label(breakable(question.reason)), spacing=4)
        buttons = row(self._countdown, *self.allow, self.deny)
        buttons.setStretch(0, 1)
        heading = led_by(picture(theme, "warning", colour, 36), words, spacing=14)
        self._details = [self._detail(theme, question)] if question.detail else []
        self._layout = column(heading, *self._details, *notes, buttons, spacing=14, margin=20)
        self.setLayout(self._layout)
        theme.dress(self)
        fit(self, _WIDTH)
        for widget in (self, *self.findChildren(QWidget)):
            widget.installEventFilter(self)
        self.deny.setFocus()
        timer = QTimer(self, interval=100)
        timer.timeout.connect(self._tick)
        timer.start()
        self._tick()

    def reject(self) -> None:
        self._decide(Decision.NO)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        now = time.monotonic()
        kind = event.type()
        if kind is QEvent.Type.Show and watched is self:
            self._disturbed_at = now
        elif kind is QEvent.Type.FocusIn:
            self._focused_at = now
        elif kind is QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() not in _NAVIGATION:
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
                self.reject()
                return True
            deliberate = event.key() == Qt.Key.Key_Space and now - self._focused_at >= HOLD_FOCUS
            if deliberate and watched in (*self.allow, self.deny) and now - self._disturbed_at >= ARM_AFTER:
                return False
            if event.text().isprintable() and event.text():
                self._disturbed_at = now
                self.deny.setFocus()
                self._tick()
                return True
        return False

    def _yes(self, text: str, decision: Decision) -> QPushButton:
        made = button(text, lambda: self._decide(decision))
        made.setAutoDefault(False)
        return made

    def _detail(self, theme: Theme, question: Question) -> QPlainTextEdit:
        view = QPlainTextEdit(question.detail, readOnly=True, tabChangesFocus=True)
        view.setAccessibleName(tr("The changes") if question.is_diff else tr("Exactly what will be done"))
        view.setFont(monospaced())
        view.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        if question.is_diff:
            _DiffColours(view.document(), theme)
        across = 560 // max(1, view.fontMetrics().horizontalAdvance("m"))
        lines = sum(len(line) // across + 1 for line in question.detail.split("\n"))
        view.setFixedHeight(min(lines, _MOST_LINES) * (view.fontMetrics().lineSpacing() + 1) + 22)
        return view

    def _tick(self) -> None:
        now = time.monotonic()
        for each in self.allow:
            each.setEnabled(self.isVisible() and now - self._disturbed_at >= ARM_AFTER)
        bars = [view.verticalScrollBar() for view in self._details]
        more = f"{tr('Scroll to read it all.')} " if any(bar.value() < bar.maximum() for bar in bars) else ""
        seconds = max(0, round(self._deadline - now))
        self._countdown.setText(more + tr("No answer in {seconds}\u00a0s means no.", seconds=seconds))
        if self.height() < (needed := self._layout.totalHeightForWidth(self.width())):
            self.resize(self.width(), needed)

    def _decide(self, decision: Decision) -> None:
        self._answer(decision)
        self.done(0)
