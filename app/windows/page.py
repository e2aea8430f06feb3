"""What the features' pages share: a title, a body that is fetched, and calls that pass the gate."""

from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QLayout, QLineEdit, QWidget

from agents.contracts.events import ContentChanged
from agents.contracts.match import Match
from agents.language.translation import tr
from agents.services.accounts.imports import Imported
from app.assistant.events import Event
from app.windows.failures import plainly
from app.windows.link import Link
from app.windows.parts import (
    READING_WIDTH,
    Item,
    Scrolling,
    announce,
    boxed,
    breakable,
    column,
    discard,
    label,
    row,
    word,
)

_WIDEST = 4000
_SLOW = 1000
_FILLS_WITHIN = 600
T = TypeVar("T")
F = TypeVar("F")
G = TypeVar("G")


class Page(Scrolling, Generic[F]):
    """The base of a feature's page: a title, controls, and a body below them.

    The body is fetched and drawn anew when it may have changed, but only while it can be seen.
    """

    def __init__(
        self,
        feature: Link[F],
        title: str,
        *controls: Item,
        tools: Sequence[QWidget] = (),
        filling: QWidget | None = None,
    ) -> None:
        """`filling` takes all the room that is left, as a calendar's grid does."""
        self._problem = label("", "error")
        self._news = label("", "dim")
        heading = row(word(title, "title"), None, *tools, spacing=6)
        self._page = column(heading, *controls, self._problem, self._news, filling, spacing=8, margin=18)
        self._page.setStretch(self._page.count() - 1, 1)
        super().__init__(self._page, _WIDEST if filling else READING_WIDTH)
        self.setAccessibleName(title)
        self.feature = feature
        self._body: QWidget | None = None
        self._waiting: Callable[[], QLayout] | None = None
        self._is_body_shown = True
        self._under_way: list[Match] = []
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

    def set_body_shown(self, is_shown: bool) -> None:
        self._is_body_shown = is_shown
        if self._body:
            self._body.setVisible(is_shown)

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
        """Makes a button's call. It is ignored while the same one is under way, so a double click acts once."""

        def ended(problem: str) -> None:
            self._under_way.remove(call)
            self.complain(problem)
            if not problem:
                done()

        call = Match(tool, args)
        if call not in self._under_way:
            self._under_way.append(call)
            self.complain("")
            QTimer.singleShot(_SLOW, self, lambda: self.tell(tr("Working…")) if call in self._under_way else None)
            self.feature.order(request, call, lambda _: ended(""), ended)

    def choose_file(self, title: str, kinds: str, chosen: Callable[[str], object], saving: str = "") -> None:
        """Opens a file dialog. With `saving`, the name to offer, it is a dialog for saving."""
        dialog = QFileDialog(self, title, str(Path.home() / saving), f"{kinds};;{tr('All files')} (*)".lstrip(";"))
        if saving:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.fileSelected.connect(lambda path: chosen(path))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def import_file(self, kinds: str, take_in: Callable[[F, Path], Awaitable[Imported]]) -> None:
        def imported(done: Imported) -> None:
            self.tell(done.summary, done.complaint)

        self.choose_file(
            tr("Import"),
            kinds,
            lambda path: self.ask(lambda each: take_in(each, Path(path)), imported, tr("Importing…")),
        )

    def complain(self, problem: str) -> None:
        self.tell("", problem)

    def tell(self, news: str, problem: str = "") -> None:
        for shown, text in ((self._news, news), (self._problem, problem)):
            shown.setText(breakable(plainly(text)))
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
        if not draw:
            return
        body = boxed(column(draw(), None, spacing=0))
        if self._body:
            if self._body.isAncestorOf(self.focusWidget()):  # Or Qt would scroll to whatever comes next.
                self.setFocus(Qt.FocusReason.OtherFocusReason)
            if self.verticalScrollBar().value():  # Its lines come a few at a time, and the page mustn't jump.
                body.setMinimumHeight(self._body.height())
                QTimer.singleShot(_FILLS_WITHIN, body, lambda: body.setMinimumHeight(0))
            discard(self._body)
        self._body = body
        self._page.insertWidget(self._page.count() - 1, body)
        body.setVisible(self._is_body_shown)
