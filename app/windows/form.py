"""The form that the pages use for adding and editing things, and the kinds of field for it."""

import itertools
import re
from collections.abc import Sequence
from datetime import date, datetime, time

from PySide6.QtCore import QDate, QLocale, Qt, QTime, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDateEdit,
    QFormLayout,
    QFrame,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QTimeEdit,
    QWidget,
)

from agents.language.translation import tr
from app.windows.parts import breakable, button, column, label, reveal, row


def choice(name: str, options: dict[str, str]) -> QComboBox:
    """A drop-down list. `options` has the text that is shown for each value."""
    made = QComboBox()
    made.setAccessibleName(name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(10)
    for value, text in options.items():
        made.addItem(text, value)
    return made


def switch_field(name: str) -> QCheckBox:
    made = QCheckBox()
    made.setAccessibleName(name)
    made.setFixedWidth(44)
    return made


def day_field(name: str) -> QDateEdit:
    made = QDateEdit()
    made.setCalendarPopup(True)
    made.setAccessibleName(name)
    made.setDisplayFormat(re.sub("y+", "yyyy", QLocale().dateFormat(QLocale.FormatType.ShortFormat)))
    made.setDateRange(QDate(1901, 1, 1), QDate(8999, 12, 31))
    return made


def time_field(name: str) -> QTimeEdit:
    made = QTimeEdit()
    made.setWrapping(True)
    made.setAccessibleName(name)
    made.setDisplayFormat(
        QLocale().timeFormat(QLocale.FormatType.ShortFormat).replace(":ss", "").replace("\u202f", " ")
    )
    return made


def day_in(day: QDateEdit) -> date:
    return date(day.date().year(), day.date().month(), day.date().day())


def moment_in(day: QDateEdit, clock: QTimeEdit) -> datetime:
    """The time on the user's clock, without a zone."""
    return datetime.combine(day_in(day), time(clock.time().hour(), clock.time().minute()))


def show_day(field: QDateEdit, day: date) -> None:
    field.setDate(QDate(day.year, day.month, day.day))


def show_moment(day: QDateEdit, clock: QTimeEdit, moment: datetime) -> None:
    show_day(day, moment)
    clock.setTime(QTime(moment.hour, moment.minute))


def select(choices: QComboBox, value: object) -> None:
    choices.setCurrentIndex(choices.findData(value))


def text_box(name: str, height: int) -> QPlainTextEdit:
    made = QPlainTextEdit(placeholderText=name, tabChangesFocus=True)
    made.setAccessibleName(name)
    made.setFixedHeight(height)
    return made


class Form(QFrame):
    """A card of fields that opens above a page's body. What was typed stays until it is saved or given up."""

    closed = Signal()

    def __init__(self, fields: Sequence[tuple[str, QWidget]], *buttons: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._title = label("", "heading")
        self.rows = QFormLayout()
        self.fields = [each for _, each in fields]
        self.rows.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.rows.setHorizontalSpacing(14)
        for name, each in fields:
            if name:
                title = QLabel(name)
                title.setBuddy(each)
                self.rows.addRow(title, each)
                title.setMinimumHeight(33)
            else:
                self.rows.addRow(each)
            if isinstance(each, QLineEdit) and isinstance(buttons[-1], QPushButton):
                each.returnPressed.connect(buttons[-1].click)
        apart = [each for each in buttons if each.property("role") in ("quiet", "quiet_danger")]
        footer = row(
            *apart, None, button(tr("Cancel"), self.hide), *(each for each in buttons if each not in apart)
        )
        self.setLayout(column(self._title, self.rows, footer, spacing=10, margin=14))
        self.hide()

    def open(self, title: str, *texts: str, hidden: Sequence[QWidget] = ()) -> None:
        """Shows the form. `texts` fill its text fields in order, and the rest are emptied."""
        self._title.setText(breakable(title[:120]))
        written = [each for each in self.fields if isinstance(each, QLineEdit | QPlainTextEdit)]
        for each, text in zip(written, itertools.chain(texts, itertools.repeat("")), strict=False):
            if isinstance(each, QLineEdit):
                each.setText(text)
            else:
                each.setPlainText(text)
        for field_ in self.fields:
            self.rows.setRowVisible(field_, field_ not in hidden)
        self.show()
        next(each for each in self.fields if each not in hidden).setFocus()
        QTimer.singleShot(0, self, lambda: reveal(self))

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():  # And not merely its page.
            self.closed.emit()

    def retitle(self, field: QWidget, title: str) -> None:
        field.setAccessibleName(title)
        if isinstance(shown := self.rows.labelForField(field), QLabel):
            shown.setText(title)
