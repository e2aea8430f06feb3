"""The card that lists the user's own phrases, and adds and removes them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QLineEdit

from agents.language.translation import tr
from app.own_phrases import OwnPhrases
from app.windows.job import Job
from app.windows.parts import announce, boxed, button, column, empty_out, label, row

_MOST_SHOWN = 100


class PhrasesCard(QFrame):
    """The editor for `OwnPhrases` in Settings. It reads and writes the file off the GUI thread."""

    def __init__(self, phrases: OwnPhrases) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._phrases = phrases
        self._job = Job(self)
        self._job.failed.connect(self._complain)
        self._rows = column(spacing=6)
        self._error = label("", "error")
        self._phrase = QLineEdit(placeholderText=tr("When I say: tea time"))
        self._request = QLineEdit(placeholderText=tr("Do: set a timer for 4 minutes"))
        for field, name in (
            (self._phrase, tr("New phrase")),
            (self._request, tr("The request that it stands for")),
        ):
            field.setAccessibleName(name)
            field.returnPressed.connect(self._add)
        about = label(
            tr("Each stands for a request. For a routine, write several requests with semicolons between."), "dim"
        )
        entry = row(self._phrase, self._request, button(tr("Add"), self._add))
        self.setLayout(column(about, self._rows, entry, self._error, spacing=10, margin=14))
        self._error.hide()

    def showEvent(self, event: object) -> None:
        self._change(lambda: None)

    def _add(self) -> None:
        phrase = self._phrase.text().strip()
        request = self._request.text().strip()
        self._change(partial(self._phrases.set, phrase, request), clears=True)

    def _change(self, change: Callable[[], None], *, clears: bool = False) -> None:
        def work(_: object) -> dict[str, str]:
            change()
            return self._phrases.load()

        self._job.start(work, partial(self._show, clears=clears))

    def _show(self, phrases: dict[str, str], *, clears: bool) -> None:
        self._error.hide()
        if clears:
            self._phrase.clear()
            self._request.clear()
        empty_out(self._rows)
        for phrase, request in list(phrases.items())[-_MOST_SHOWN:]:
            remove = button(tr("Remove"), partial(self._change, partial(self._phrases.set, phrase, None)))
            remove.setAccessibleName(tr("Remove {name}", name=phrase))
            line = row(label(f"“{phrase}”  →  {request[:200]}"), remove)
            line.setStretch(0, 1)
            self._rows.addWidget(boxed(line))

    def _complain(self, text: str) -> None:
        self._error.setText(text)
        self._error.show()
        announce(self, text)
