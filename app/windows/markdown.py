"""Shows a model's Markdown. It loads nothing, from the network or from disk."""

import re

from PySide6.QtCore import QSizeF, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QCursor,
    QImage,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QToolTip

from app.windows.links import offer_to_open
from app.windows.theme import Theme

_FEATURES = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_REDRAW_MS = 40


class Markdown(QTextBrowser):
    """A view of Markdown that is always as tall as its text. Text can be added while it streams in."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._source = ""
        self.setOpenLinks(False)
        self.setAcceptDrops(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.fontMetrics().lineSpacing())
        self.document().setIndentWidth(22)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.anchorClicked.connect(lambda url: offer_to_open(self, url))
        self.highlighted.connect(lambda url: QToolTip.showText(QCursor.pos(), url.toEncoded().toStdString()))
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._redraw.timeout.connect(self._draw)
        theme.paint(self, self._draw)

    def add(self, text: str) -> None:
        first = not self._source
        self._source = self._source + text
        if first:
            self._draw()
        elif not self._redraw.isActive():
            self._redraw.start()

    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        # Given nothing, Qt would go on to read a local file itself.
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        return blank

    def _draw(self) -> None:
        document = self.document()
        # Qt garbles a table that comes straight after a code block.
        document.setMarkdown(re.sub(r"```\s*\n(?=\|)", "```\n\n&nbsp;\n\n", self._source), _FEATURES)
        self.setAccessibleName(f"Warden: {document.toPlainText()}")
        block = document.begin()
        while block.isValid():
            style = block.blockFormat()
            if style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                style.setBackground(self._theme.colour("line"))
                style.setNonBreakableLines(False)
                style.setLineHeight(125, style.LineHeightTypes.ProportionalHeight.value)
                QTextCursor(block).setBlockFormat(style)
            if style.headingLevel():
                cursor = QTextCursor(block)
                modest = QTextCharFormat()
                modest.setProperty(QTextFormat.Property.FontSizeAdjustment, int(style.headingLevel() <= 2))
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(modest)
            block = block.next()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                frame = table.format()
                frame.setCellPadding(5)
                frame.setCellSpacing(0)
                frame.setBorderCollapse(True)
                frame.setBorderStyle(frame.BorderStyle.BorderStyle_Solid)
                frame.setBorderBrush(self._theme.colour("edge"))
                table.setFormat(frame)

    def _fit(self, size: QSizeF) -> None:
        self.setFixedHeight(round(size.height()) + 2)
