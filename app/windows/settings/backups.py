"""The card in Settings that saves a backup and restores one."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QFrame

from agents.contracts.errors import StoreError
from agents.language.translation import tr
from app.assistant.assistant import Assistant
from app.paths import Home
from app.seat_thread import SeatThread
from app.storage import backups_of
from app.windows.moments import moment_text
from app.windows.parts import announce, boxed, button, column, label, row


class BackupsCard(QFrame):
    """Has the buttons for backups, and asks for confirmation before one is restored."""

    def __init__(self, seat: SeatThread, home: Home) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._seat = seat
        self._backups = backups_of(home)
        self._chosen: Path | None = None
        self._news = label("", selectable=True)
        self._error = label("", "error")
        self._question = label("")
        about = label(
            tr("Warden backs up its database, settings and notes every day, and keeps the last seven."), "dim"
        )
        saving = row(
            button(tr("Save a backup…"), lambda: self._choose(tr("Save a backup"), self._save, saving=True)), None
        )
        buttons = row(
            button(tr("Restore the newest…"), lambda: self._check(None)),
            button(tr("Restore from a file…"), lambda: self._choose(tr("Restore a backup"), self._check)),
        )
        buttons.addStretch(1)
        answers = row(
            button(tr("Restore and restart"), self._restore, "primary"), button(tr("Cancel"), self._clear)
        )
        answers.addStretch(1)
        self._confirmation = boxed(column(self._question, answers))
        self.setLayout(
            column(about, saving, buttons, self._confirmation, self._news, self._error, spacing=10, margin=14)
        )
        self._clear()

    def _choose(self, title: str, chosen: Callable[[Path], None], *, saving: bool = False) -> None:
        place = (
            Path.home() / f"warden-{datetime.now().astimezone():%Y-%m-%d}.zip" if saving else self._backups.folder
        )
        dialog = QFileDialog(self, title, str(place), f"{tr('Backups')} (*.zip);;{tr('All files')} (*)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave if saving else QFileDialog.AcceptMode.AcceptOpen)
        dialog.fileSelected.connect(lambda name: chosen(Path(name)))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def _save(self, path: Path) -> None:
        self._tell(tr("Saving…"))
        saving = self._seat.returning(
            lambda each: each.back_up(path), lambda _: self._tell(tr("Saved as {path}.", path=path))
        )
        self._seat.do(saving, self._complain)

    def _check(self, path: Path | None) -> None:
        async def check(_: Assistant) -> tuple[Path, datetime]:
            try:
                return await asyncio.to_thread(self._backups.check, path)
            except OSError as error:
                raise StoreError(f"{path} can't be read: {error.strerror}.") from error

        self._tell(tr("Checking the backup…"))
        self._seat.do(self._seat.returning(check, self._ask), self._complain)

    def _ask(self, found: tuple[Path, datetime]) -> None:
        self._clear()
        self._chosen, at = found
        question = tr(
            "Go back to the backup of {when}? What Warden has now is backed up first.",
            when=moment_text(at.timestamp()),
        )
        self._question.setText(question)
        self._confirmation.show()
        announce(self, question)

    def _restore(self) -> None:
        self._seat.to_restore = self._chosen
        self._seat.restart()

    def _clear(self) -> None:
        for each in (self._confirmation, self._news, self._error):
            each.hide()

    def _tell(self, news: str) -> None:
        self._clear()
        self._news.setText(news)
        self._news.show()
        announce(self, news)

    def _complain(self, problem: str) -> None:
        self._clear()
        self._error.setText(problem)
        self._error.show()
        announce(self, problem)
