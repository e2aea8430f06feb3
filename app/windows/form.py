"""The form that the pages use for adding and editing things, and two kinds of field for it."""

import itertools
from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QFrame,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from app.windows.parts import button, column, label, reveal, row
from app.windows.receipt import breakable


def choice(name: str, options: dict[str, str]) -> QComboBox:
    """A drop-down list. `options` has the text that is shown for each value."""
    made = QComboBox()
    made.setAccessibleName(name)
    for value, text in options.items():
        made.addItem(text, value)
    return made


def text_box(name: str, height: int) -> QPlainTextEdit:
    made = QPlainTextEdit(placeholderText=name, tabChangesFocus=True)
    made.setAccessibleName(name)
    made.setFixedHeight(height)
    return made


class Form(QFrame):
    """A card of fields that opens above a page's body. What was typed stays until it is saved or given up."""

    def __init__(self, fields: Sequence[tuple[str, QWidget]], *buttons: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._title = label("", "heading")
        self.rows = QFormLayout()
        self._fields = [each for _, each in fields]
        self.rows.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.rows.setHorizontalSpacing(14)
        for name, each in fields:
            if name:
                title = QLabel(name)
                self.rows.addRow(title, each)
                title.setMinimumHeight(33)
            else:
                self.rows.addRow(each)
            if isinstance(each, QLineEdit) and isinstance(buttons[-1], QPushButton):
                each.returnPressed.connect(buttons[-1].click)
        self.setLayout(
            column(self._title, self.rows, row(None, button("Cancel", self.hide), *buttons), spacing=10, margin=14)
        )
        self.hide()

    def open(self, title: str, *texts: str, hidden: Sequence[QWidget] = ()) -> None:
        """Shows the form. `texts` fill its text fields in order, and the rest are emptied."""
        self._title.setText(breakable(title[:120]))
        written = [each for each in self._fields if isinstance(each, QLineEdit | QPlainTextEdit)]
        for each, text in zip(written, itertools.chain(texts, itertools.repeat("")), strict=False):
            if isinstance(each, QLineEdit):
                each.setText(text)
            else:
                each.setPlainText(text)
        for field_ in self._fields:
            self.rows.setRowVisible(field_, field_ not in hidden)
        self.show()
        next(each for each in self._fields if each not in hidden).setFocus()
        QTimer.singleShot(0, self, lambda: reveal(self))

    def retitle(self, field: QWidget, title: str) -> None:
        field.setAccessibleName(title)
        if isinstance(shown := self.rows.labelForField(field), QLabel):
            shown.setText(title)
