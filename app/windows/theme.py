"""Light and dark, and the icons in the colours of each."""

import functools
from collections.abc import Callable
from string import Template

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

import resources
from app.assistant.status import State

_LIGHT = {
    "window": "#f7f7fa", "rail": "#eeeef4", "card": "#ffffff", "line": "#e0e0e9", "edge": "#c3c4d2",
    "text": "#1d1e27", "dim": "#5d5f72", "faint": "#9a9cad", "accent": "#4f5bd5", "on_accent": "#ffffff",
    "tint": "#e1e4fb", "caution": "#fdf0d3", "danger": "#b4232c", "good": "#1a7544", "warn": "#8a5a00",
}  # fmt: skip
_DARK = {
    "window": "#1b1c23", "rail": "#15161c", "card": "#25262f", "line": "#32333f", "edge": "#4a4c5c",
    "text": "#ececf2", "dim": "#a4a6b8", "faint": "#6b6d7f", "accent": "#929cff", "on_accent": "#14152a",
    "tint": "#31355c", "caution": "#41361c", "danger": "#ff8f94", "good": "#6fd69c", "warn": "#f0c264",
}  # fmt: skip
_ROLES = {
    "Window": "window", "WindowText": "text", "Base": "card", "AlternateBase": "window", "Text": "text",
    "Button": "card", "ButtonText": "text", "Highlight": "accent", "HighlightedText": "on_accent",
    "Accent": "accent", "Link": "accent", "PlaceholderText": "dim", "ToolTipBase": "card", "ToolTipText": "text",
}  # fmt: skip
_BRAND = "#4f5bd5"
_STATE_COLOURS = {
    State.STARTING: "#8b8da0",
    State.IDLE: _BRAND,
    State.LISTENING: "#149a57",
    State.THINKING: "#c77700",
    State.SPEAKING: "#0b8fb3",
    State.MUTED: "#767889",
}
# Each state differs in shape too, for those who can't tell the colours apart.
_BARS = "M8 9.5v4M12 7v9M16 9.5v4"
_STATE_SHAPES = {
    State.STARTING: "M8 11.5h8",
    State.LISTENING: "M12 7.5a4 4 0 1 0 .01 0z",
    State.THINKING: "M7.5 11.5h.5M11.75 11.5h.5M16 11.5h.5",
    State.SPEAKING: "M7 10.5v2M10.3 7v9M13.7 9v5M17 10.5v2",
    State.MUTED: "M8.5 8l7 7M15.5 8l-7 7",
}


def _drawn(svg: str, onto: QIcon | None = None, mode: QIcon.Mode = QIcon.Mode.Normal) -> QIcon:
    icon = onto or QIcon()
    renderer = QSvgRenderer(svg.encode())
    for size in (16, 22, 32, 48, 128):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        icon.addPixmap(pixmap, mode)
    return icon


def app_icon() -> QIcon:
    return _drawn(resources.text("icons/app.svg"))


@functools.cache
def state_icon(state: State) -> QIcon:
    shield = resources.text("icons/warden.svg")
    return _drawn(shield.replace(_BRAND, _STATE_COLOURS[state]).replace(_BARS, _STATE_SHAPES.get(state, _BARS)))


class _Painter(QObject):
    """Calls `paint` when the theme changes. It is the widget's child, so its connection ends with the widget."""

    def __init__(self, widget: QWidget, paint: Callable[[], None]) -> None:
        super().__init__(widget)
        self._paint = paint

    def repaint(self) -> None:
        self._paint()


class _Dresser(QObject):
    """Gives a widget the style sheet in force, as soon as it can be seen."""

    def __init__(self, widget: QWidget, sheet: Callable[[], str]) -> None:
        super().__init__(widget)
        self._widget = widget
        self._sheet = sheet
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Show:
            self.dress()
        return False

    def dress(self) -> None:
        if self._widget.isVisible() and self._widget.styleSheet() != self._sheet():
            self._widget.setStyleSheet("")  # Qt takes twice as long to replace one sheet with another.
            self._widget.setStyleSheet(self._sheet())


class Theme(QObject):
    """Applies the light or the dark colours to the app, by the setting or by the desktop's preference."""

    changed = Signal()

    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self._app = app
        self._setting = "system"
        self._portal_dark: bool | None = None
        self._started_dark = app.palette().window().color().lightness() < 128
        self._colours: dict[str, str] = {}
        self._sheet = ""
        self._icons: dict[tuple[str, str], QIcon] = {}
        app.setStyle("Fusion")
        app.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    @property
    def dark(self) -> bool:
        if self._setting != "system":
            return self._setting == "dark"
        if self._portal_dark is not None:
            return self._portal_dark
        scheme = self._app.styleHints().colorScheme()
        return self._started_dark if scheme is Qt.ColorScheme.Unknown else scheme is Qt.ColorScheme.Dark

    def choose(self, setting: str) -> None:
        self._setting = setting
        self._apply()

    def follow(self, dark: bool | None) -> None:
        self._portal_dark = dark
        self._apply()

    def colour(self, name: str) -> QColor:
        return QColor(self._colours[name])

    def icon(self, name: str, colour: str = "text") -> QIcon:
        key = name, self._colours[colour]
        if key not in self._icons:
            svg = resources.text(f"icons/{name}.svg")
            self._icons[key] = icon = _drawn(svg.replace("currentColor", key[1]))
            if colour == "on_accent":  # Qt's own grey for it is that of a disabled button.
                _drawn(svg.replace("currentColor", self._colours["faint"]), icon, QIcon.Mode.Disabled)
        return self._icons[key]

    def paint(self, widget: QWidget, paint: Callable[[], None]) -> None:
        """Call `paint` now, and at each change of theme for as long as `widget` lives."""
        paint()
        self.changed.connect(_Painter(widget, paint).repaint)

    def dress(self, *widgets: QWidget) -> None:
        """Styles each of `widgets`, with all that is in it.

        A style sheet for the whole app would freeze it for a second at each change, to restyle the hidden pages.
        """
        for each in widgets:
            each.setStyleSheet(self._sheet)
            self.changed.connect(_Dresser(each, lambda: self._sheet).dress)

    def _apply(self) -> None:
        colours = _DARK if self.dark else _LIGHT
        if colours is self._colours:
            return
        self._colours = colours
        palette = QPalette(self.colour("card"), self.colour("window"))
        for role, name in _ROLES.items():
            palette.setColor(QPalette.ColorRole[role], self.colour(name))
            if name == "text":
                palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], self.colour("faint"))
        self._app.setPalette(palette)
        style = Template(resources.text("style.qss"))
        self._sheet = style.substitute(colours, icons=resources.ROOT / "icons")
        self.changed.emit()
