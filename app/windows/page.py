"""What the pages of the user's day share: a title, cards of lines, and calls that pass the gate."""

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from agents.contracts.approval import visible
from agents.contracts.events import ContentChanged
from agents.contracts.match import Match
from agents.services.accounts.imports import Imported
from app.assistant.events import Event
from app.windows.link import Link
from app.windows.parts import Item, Scrolling, announce, boxed, button, column, label, row
from app.windows.receipt import breakable

_MOST_SHOWN = 240
T = TypeVar("T")
F = TypeVar("F")
G = TypeVar("G")


def field(name: str, example: str = "") -> QLineEdit:
    made = QLineEdit(placeholderText=example or name)
    made.setAccessibleName(name)
    return made


def action(text: str, of: str, clicked: Callable[[], object]) -> QPushButton:
    made = button(text, clicked, "quiet")
    made.setAccessibleName(f"{text} {of[:80]}")
    return made


def _shortened(text: str) -> str:
    if len(text) > _MOST_SHOWN:
        text = f"{text[:_MOST_SHOWN]}…"
    return breakable(visible(text, ""))


def line(lead: QWidget | None, title: str, detail: str, *actions: QWidget) -> QWidget:
    """One line of a card. Its text may be the user's or a stranger's, so it is never read as markup."""
    texts = ((_shortened(title), ""), (_shortened(detail), "dim"))
    words = column(*(label(text, role) for text, role in texts if text), spacing=1)
    leading = [lead] if lead else []
    layout = row(*leading, words, row(*actions, spacing=0), spacing=12)
    layout.setStretch(int(lead is not None), 1)
    layout.setContentsMargins(14, 9, 8, 9)
    return boxed(layout)


def card(lines: Sequence[QWidget], role: str = "card") -> QFrame:
    layout = column(spacing=0)
    for at, each in enumerate(lines):
        if at:
            rule = QFrame()
            layout.addWidget(rule)
            rule.setProperty("role", "rule")
            rule.setFixedHeight(1)
        layout.addWidget(each)
    return boxed(layout, role)


def section(body: QVBoxLayout, title: str, lines: Sequence[QWidget], role: str = "card") -> None:
    if lines:
        body.addSpacing(8)
        body.addWidget(label(title, "heading"))
        body.addWidget(card(lines, role))


def nothing(text: str) -> QWidget:
    return card([line(None, "", text)])


class Page(Scrolling, Generic[F]):
    """The base of a feature's page: a title, controls, and a body below them.

    The body is fetched and drawn anew when it may have changed, but only while it can be seen.
    """

    def __init__(self, feature: Link[F], title: str, *controls: Item, tools: Sequence[QWidget] = ()) -> None:
        self._problem = label("", "error")
        self._news = label("", "dim")
        heading = row(label(title, "title"), *tools, spacing=2)
        heading.setStretch(0, 1)
        self._page = column(heading, *controls, self._problem, self._news, None, spacing=8, margin=18)
        super().__init__(self._page)
        self.setAccessibleName(title)
        self.feature = feature
        self._body: QWidget | None = None
        self._waiting: Callable[[], QLayout] | None = None
        self._asked = 0
        self._shown = object()
        self._doing = ""
        self._typing = QTimer(self, singleShot=True, interval=120)
        self._typing.timeout.connect(self.load)
        self.complain("")

    def load(self) -> None:
        """A page that fetches what it shows overrides this, and calls `fetch`."""

    def on_event(self, event: Event) -> None:
        if isinstance(event, ContentChanged) and self.isVisible():
            self.load()

    def follow(self, search: QLineEdit) -> None:
        search.setClearButtonEnabled(True)
        search.textChanged.connect(lambda: self._typing.start())

    def fetch(self, query: Callable[[F], Awaitable[T]], draw: Callable[[T], QLayout]) -> None:
        """Runs `query` on the seat's thread, and shows what `draw` makes of the answer.

        Only the latest answer is drawn, and only if it differs, so the keyboard's focus is kept.
        """
        self._asked = asked = self._asked + 1

        def arrived(value: T) -> None:
            if asked == self._asked and value != self._shown:
                self._shown = value
                self.show_body(lambda: draw(value))

        self.feature.fetch(query, arrived, self.complain)

    def show_body(self, draw: Callable[[], QLayout]) -> None:
        self._waiting = draw
        if self.isVisible():
            self._draw()

    def ask(
        self,
        work: Callable[[F], Awaitable[T]],
        then: Callable[[T], object] = lambda _: None,
        doing: str = "",
    ) -> None:
        """Runs `work` on the feature and gives its result to `then`. The text `doing` is shown meanwhile."""
        self.ask_of(self.feature, work, then, doing)

    def ask_of(
        self,
        other: Link[G],
        work: Callable[[G], Awaitable[T]],
        then: Callable[[T], object] = lambda _: None,
        doing: str = "",
    ) -> None:
        """As `ask`, for a page that also shows something of another feature."""
        other.fetch(work, self._begin(doing, then), self.complain)

    def order(self, request: str, tool: str, done: Callable[[], None] = lambda: None, /, **args: object) -> None:
        self.feature.order(request, Match(tool, args), self._begin("Working…", lambda _: done()), self.complain)

    def choose_file(self, title: str, kinds: str, chosen: Callable[[str], object], saving: str = "") -> None:
        """Opens a file dialog. With `saving`, the name to offer, it is a dialog for saving."""
        dialog = QFileDialog(self, title, str(Path.home() / saving), f"{kinds};;All files (*)")
        if saving:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.fileSelected.connect(lambda path: chosen(path))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def import_file(self, kinds: str, take_in: Callable[[F, Path], Awaitable[Imported]]) -> None:
        def imported(done: Imported) -> None:
            self.tell(done.summary, done.complaint)

        self.choose_file(
            "Import",
            kinds,
            lambda path: self.ask(lambda each: take_in(each, Path(path)), imported, "Importing…"),
        )

    def complain(self, problem: str) -> None:
        self.tell("", problem)

    def tell(self, news: str, problem: str = "") -> None:
        for shown, text in ((self._news, news), (self._problem, problem)):
            shown.setText(breakable(text))
            shown.setVisible(bool(text))
        if problem:
            self.ensureWidgetVisible(self._problem)
        if news or problem:
            announce(self, f"{news} {problem}")

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()
        self.load()

    def hideEvent(self, event: QHideEvent) -> None:
        """Hides news that has been seen, since it would be stale on the next visit. Work under way stays shown."""
        if not event.spontaneous() and self._news.text() != breakable(self._doing):
            self._news.hide()

    def _begin(self, doing: str, then: Callable[[T], object]) -> Callable[[T], None]:
        """Shows `doing`, and returns what is to be called when the work is done."""

        def done(value: T) -> None:
            self.tell("")
            then(value)

        self._doing = doing
        self.tell(doing)
        return done

    def _draw(self) -> None:
        draw = self._waiting
        self._waiting = None
        if draw:
            if self._body:
                if self._body.isAncestorOf(self.focusWidget()):  # Or Qt would scroll to whatever comes next.
                    self.setFocus(Qt.FocusReason.OtherFocusReason)
                self._body.hide()
                self._body.deleteLater()
            self._body = boxed(draw())
            self._page.insertWidget(self._page.count() - 1, self._body)
