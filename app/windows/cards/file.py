"""A file that Warden has made or found."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QDrag, QMouseEvent

from agents.contracts.approval import visible
from agents.language.translation import tr
from app.windows.cards.card import Card
from app.windows.kit import Kit
from app.windows.lines import action
from app.windows.parts import Elided, column, led_by, picture, row


class FileCard(Card):
    """Has buttons to open the file or its folder. It can be dragged into another program."""

    def __init__(self, kit: Kit, path: Path) -> None:
        super().__init__(kit, path)
        self._path = path
        name = visible(path.name, "")
        folder = visible(tr("In {folder}", folder=path.parent.name or path.parent), "")
        words = column(Elided(name, "heading"), Elided(folder, "dim"), spacing=0)
        buttons = row(
            action(tr("Open"), name, lambda: self._open(path)),
            action(tr("Show folder"), name, lambda: self._open(path.parent)),
            spacing=0,
        )
        self.body.addLayout(led_by(picture(kit.theme, "file", "accent", 28), words, buttons, margin=10))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        data = QMimeData()
        drag = QDrag(self)
        data.setUrls([QUrl.fromLocalFile(self._path)])
        drag.setMimeData(data)
        drag.exec(Qt.DropAction.CopyAction)

    def _open(self, path: Path) -> None:
        if not path.exists():
            self.complain(tr("It is no longer there."))
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self.complain(tr("No program here opens {path}.", path=path))
