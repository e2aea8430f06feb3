"""Shows where a link leads before it is opened. A link's own words may say something else."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QDialog, QWidget

from agents.language.translation import tr
from app.windows.parts import breakable, button, column, fit, label, monospaced, row

_WIDTH = 480


class LinkDialog(QDialog):
    """Names the site and gives the whole address. Letters that only look like others show as what they are."""

    def __init__(self, parent: QWidget, url: QUrl) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Open this link?"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._address = url.toEncoded().toStdString()
        site = url.host(QUrl.ComponentFormattingOption.FullyEncoded)
        address = label(breakable(self._address[:1000]), "output")
        address.setFont(monospaced())
        cancel = button(tr("Cancel"), self.reject)
        buttons = row(button(tr("Copy"), self._copy), None, cancel, button(tr("Open"), self.accept, "primary"))
        heading = label(breakable(tr("This link leads to {site}", site=site)), "title")
        self.setLayout(column(heading, address, buttons, spacing=14, margin=20))
        self.accepted.connect(lambda: QDesktopServices.openUrl(url))
        fit(self, _WIDTH)
        cancel.setFocus()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._address)
        self.reject()


def offer_to_open(parent: QWidget, url: QUrl) -> None:
    if url.scheme() in ("http", "https") and url.host():
        LinkDialog(parent, url).open()
