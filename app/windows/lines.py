"""The lines that pages are made of, and the cards that hold them."""

from collections.abc import Callable, Iterable
from itertools import chain, islice

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QVBoxLayout, QWidget

from agents.contracts.approval import visible
from agents.language.translation import tr
from app.windows.parts import Elided, boxed, breakable, button, column, label, row

_MOST_SHOWN = 240
_AT_ONCE = 4


def field(name: str, example: str = "") -> QLineEdit:
    made = QLineEdit(placeholderText=example or name)
    made.setAccessibleName(name)
    return made


def action(text: str, of: str, clicked: Callable[[], object]) -> QPushButton:
    """A line's button. A screen reader says what it is `of`."""
    made = button(text, clicked, "quiet")
    made.setAccessibleName(f"{text}: {of[:80]}")
    return made


def shortened(text: str) -> str:
    if len(text) > _MOST_SHOWN:
        text = f"{text[:_MOST_SHOWN]}…"
    return breakable(visible(text, ""))


def line(lead: QWidget | None, title: str, detail: str, *actions: QWidget) -> QWidget:
    """One line of a card. Its text may be the user's or a stranger's, so it is never read as markup."""
    texts = ((shortened(title), ""), (shortened(detail), "dim"))
    words = column(*(label(text, role) for text, role in texts if text), spacing=1)
    leading = [lead] if lead else []
    layout = row(*leading, words, row(*actions, spacing=0), spacing=12)
    layout.setStretch(int(lead is not None), 1)
    layout.setContentsMargins(14, 9, 8, 9)
    return boxed(layout)


class Row(QPushButton):
    """A line that is pressed as a whole. Its texts are cut to one line each."""

    def __init__(
        self,
        lead: QWidget | None,
        title: str,
        detail: str,
        clicked: Callable[[], object],
        end: QWidget | None = None,
        *,
        is_strong: bool = False,
    ) -> None:
        super().__init__()
        self.setProperty("role", "row")
        title, detail = visible(title[:_MOST_SHOWN], ""), visible(detail[:_MOST_SHOWN], "")
        self.setAccessibleName(title)
        self.setAccessibleDescription(detail)
        self.clicked.connect(lambda: clicked())
        texts = [Elided(title, "heading" if is_strong else ""), *([Elided(detail, "dim")] if detail else [])]
        leading, ending = ([each] if each else [] for each in (lead, end))
        self._layout = row(*leading, column(*texts, spacing=1), *ending, spacing=12)
        self._layout.setStretch(int(lead is not None), 1)
        self._layout.setContentsMargins(14, 9, 14, 9)
        self.setLayout(self._layout)
        for each in (*leading, *texts, *ending):
            each.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def sizeHint(self) -> QSize:
        return self._layout.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._layout.minimumSize()


def rule() -> QFrame:
    made = QFrame()
    made.setProperty("role", "rule")
    made.setFixedHeight(1)
    return made


def card(lines: Iterable[QWidget], role: str = "card") -> QFrame:
    """A card of lines. It takes a few at a time from `lines`, so that a long one doesn't freeze the window."""

    def add_some() -> None:
        some = list(islice(waiting, _AT_ONCE))
        for each in some:
            if layout.count():
                layout.addWidget(rule())
            layout.addWidget(each)
        if len(some) == _AT_ONCE:
            QTimer.singleShot(1, frame, add_some)

    waiting = iter(lines)
    layout = column(spacing=0)
    frame = boxed(layout, role)
    add_some()
    return frame


def section(body: QVBoxLayout, title: str, lines: Iterable[QWidget], role: str = "card") -> None:
    """Adds a card with a heading, unless it has no lines."""
    waiting = iter(lines)
    if first := next(waiting, None):
        body.addSpacing(8)
        body.addWidget(label(title, "heading"))
        body.addWidget(card(chain([first], waiting), role))


def nothing(text: str, *remedies: QWidget) -> QWidget:
    """What an empty page shows, with the buttons that fill it."""
    words = label(text, "dim")
    words.setAlignment(Qt.AlignmentFlag.AlignCenter)
    buttons = [row(None, *remedies, None)] if remedies else []
    return boxed(column(words, *buttons, spacing=14, margin=28), "card")


def more(count: int, show: Callable[[], object]) -> QWidget:
    """The last line of a card that has `count` further ones."""
    return boxed(row(button(tr("Show more ({count})", count=count), show, "quiet"), None, margin=6))
