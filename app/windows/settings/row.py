"""One setting: its name, what it does, and its control. A change applies at once."""

from typing import get_args

from annotated_types import Ge, Le
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFileDialog, QLineEdit, QSlider, QWidget
from shiboken6 import isValid

from agents.language.translation import tr, translated
from app.settings import Value, declared
from app.windows import language
from app.windows.failures import plainly
from app.windows.form import select
from app.windows.parts import announce, boxed, breakable, button, column, icon_button, label, row, word
from app.windows.settings import wording
from app.windows.settings.values import Values

_CONTROL_WIDTH = 220
_DEFAULT_BOUND = 1e9
"""The bound of a number whose setting states none."""
_NOTCHES = 100


def title_of(key: str) -> str:
    return translated(str(declared()[key].title))


def description_of(key: str) -> str:
    return translated(str(declared()[key].description).partition("\n")[0])


class SettingRow(QWidget):
    """The control follows from the setting's declaration, and from the words that its values have."""

    def __init__(self, values: Values, key: str) -> None:
        super().__init__()
        self._values = values
        self._key = key
        self._field = declared()[key]
        self._last: Value | None = None
        self._error = label("", "error")
        self._restart = button(
            tr("Restart Warden to change the windows’ language"), values.kit.seat.restart, "link"
        )
        self._beside: list[QWidget] = []
        self._before: list[QWidget] = []
        self.control = control = self._made()
        control.setAccessibleName(title_of(key))
        control.setAccessibleDescription(description_of(key))
        control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        control.installEventFilter(self)
        holder = boxed(row(*self._before, control, *self._beside, spacing=6))
        if not isinstance(control, QCheckBox):
            holder.setFixedWidth(_CONTROL_WIDTH)
        title = label(title_of(key))
        title.setBuddy(control)  # A screen reader names a drop-down list by its label.
        top = row(column(title, label(description_of(key), "dim"), spacing=1), holder, spacing=16)
        top.setStretch(0, 1)
        self.setLayout(column(top, self._error, self._restart, spacing=4))
        self.setContentsMargins(14, 10, 14, 10)
        self._error.hide()
        self._show()
        values.changed.connect(self._show)
        values.suggested.connect(self._suggest)
        self._suggest()

    def showEvent(self, event: QShowEvent) -> None:
        if self._key in self._values.suggesters:
            self._values.look_for_suggestions()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the page must not change whatever passes under the pointer."""
        if event.type() is QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _made(self) -> QWidget:
        key, kind = self._key, self._field.annotation
        if kind is bool:
            box = QCheckBox()
            box.toggled.connect(self._change)
            return box
        if self._choices():
            named = QComboBox()
            named.activated.connect(lambda: self._change(named.currentData()))
            return named
        if key in wording.SLIDERS:
            slider = QSlider(Qt.Orientation.Horizontal)
            slider.setTracking(False)
            slider.setSingleStep(5)
            slider.setRange(*(round(each * _NOTCHES) for each in self._bounds()))
            slider.valueChanged.connect(lambda value: self._change(value / _NOTCHES))
            low, high = wording.SLIDERS[key]
            self._before, self._beside = [word(low, "dim")], [word(high, "dim")]
            return slider
        if kind in (int, float):
            spin = QDoubleSpinBox(decimals=0 if kind is int else 2, singleStep=1 if kind is int else 0.05)
            spin.setKeyboardTracking(False)
            spin.setRange(*self._bounds())
            spin.valueChanged.connect(lambda value: self._change(round(value) if kind is int else round(value, 2)))
            return spin
        return self._text_field()

    def _text_field(self) -> QWidget:
        key = self._key
        line = QLineEdit(placeholderText="" if self._field.default else wording.WHEN_EMPTY.get(key, tr("None")))
        line.editingFinished.connect(lambda: self._change(line.text()))
        if key in wording.FOLDERS:
            name = f"{tr('Choose a folder')}: {title_of(key)}"
            self._beside = [icon_button(self._values.kit.theme, "files", name, self._choose_a_folder)]
        if key not in self._values.suggesters:
            return line
        combo = QComboBox(insertPolicy=QComboBox.InsertPolicy.NoInsert)
        combo.setLineEdit(line)
        combo.activated.connect(lambda: line.setText(combo.currentData()))
        combo.activated.connect(lambda: self._change(line.text()))
        return combo

    def _choices(self) -> dict[Value, str]:
        named = wording.choices_for(self._key, self._values.settings.get(self._key))
        return named or {each: each for each in get_args(self._field.annotation)}

    def _bounds(self) -> tuple[float, float]:
        rules = self._field.metadata
        return (
            next((float(str(rule.ge)) for rule in rules if isinstance(rule, Ge)), -_DEFAULT_BOUND),
            next((float(str(rule.le)) for rule in rules if isinstance(rule, Le)), _DEFAULT_BOUND),
        )

    def _choose_a_folder(self) -> None:
        dialog = QFileDialog(self, title_of(self._key), fileMode=QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(self._change)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def _change(self, value: Value) -> None:
        self._values.change(self._key, value, self._complain)

    def _complain(self, text: str) -> None:
        if isValid(self):
            self._error.setText(breakable(plainly(text.replace(self._key, title_of(self._key), 1))))
            self._error.setVisible(bool(text))
            if text:
                announce(self, self._error.text())

    def _show(self) -> None:
        """What the user is typing stays, unless the setting itself has changed."""
        settings = self._values.settings
        value = settings.get(self._key)
        control = self.control
        self._restart.setVisible(
            self._key.endswith(".language") and self._values.are_loaded and not language.is_in_force(settings)
        )
        if value == self._last and control.hasFocus():
            return
        with QSignalBlocker(control):
            if isinstance(control, QCheckBox):
                control.setChecked(bool(value))
            elif isinstance(control, QSlider):
                control.setValue(round(float(value) * _NOTCHES))
            elif isinstance(control, QDoubleSpinBox):
                control.setValue(float(value))
            elif isinstance(control, QLineEdit):
                control.setText(str(value))
                control.setCursorPosition(0)
            elif isinstance(control, QComboBox) and control.isEditable():
                control.setEditText(str(value))
            elif isinstance(control, QComboBox):
                if control.findData(value) < 0:
                    control.clear()
                    for each, words in self._choices().items():
                        control.addItem(words, each)
                select(control, value)
        self._last = value

    def _suggest(self) -> None:
        if isinstance(combo := self.control, QComboBox) and combo.isEditable():
            typed = combo.currentText()
            with QSignalBlocker(combo):
                combo.clear()
                for each in self._values.suggestions.get(self._key, ()):
                    combo.addItem(each or wording.WHEN_EMPTY.get(self._key, tr("None")), each)
                combo.setCurrentIndex(combo.findData(typed))
                combo.setEditText(typed)
