"""The galaxy's window: search, the sky, and the chosen star."""

from pathlib import Path

from PySide6.QtCore import QStringListModel, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QCompleter, QFileDialog, QGridLayout, QLineEdit, QMenu, QPushButton, QWidget

from agents.features.memory.events import GalaxyChanged, StarRead, StarsFound, StarsLit
from agents.features.memory.facts import FACTS, JOURNAL
from agents.features.memory.feature import MemoryFeature
from agents.features.memory.galaxy import Galaxy
from agents.language.translation import tr, tr_count
from app.assistant.events import Event
from app.paths import Home
from app.windows.fact import counted_memories
from app.windows.galaxy import labels
from app.windows.galaxy.demo import demo
from app.windows.galaxy.panel import StarPanel
from app.windows.galaxy.sky import Sky
from app.windows.galaxy.viewport import Viewport
from app.windows.link import Link
from app.windows.parts import announce, boxed, button, column, label, row

_EMPTY = tr(
    "Each star will be a person, place or thing that Warden knows of. Say “remember that "
    "my bike lock is in the shed”, and the first ones appear."
)
_UNPLACED = tr(
    "Warden has memories, but no stars for them yet. They appear as it finds names and subjects in them."
)
_EXPORTS = tr("Warden’s memory (*.json)")


class GalaxyWindow(QWidget):
    """The window in which the user explores, searches, exports and imports memory."""

    def __init__(self, link: Link[MemoryFeature], home: Home) -> None:
        super().__init__()
        self.setWindowTitle(tr("Memory galaxy"))
        self.resize(1100, 760)
        self.setMinimumSize(680, 440)
        self._link = link
        self._home = home
        self._real: Galaxy | None = None
        self.sky = Sky(Galaxy.empty())
        self.viewport = Viewport(self.sky)
        self._panel = StarPanel(link, lambda star: self.sky.select(star, fly=True))
        self._names = QStringListModel(self)
        self._search = self._search_field()
        self._status = label("", "dim")
        self._explanation = label("", "on_night")
        self._demo = boxed(
            column(label(tr("Demo: these aren’t your memories"), "night_title"), self._explanation), "night"
        )
        self._demo.setFixedWidth(440)
        self._demo.setContentsMargins(16, 12, 16, 14)
        self._hint = label("", "night_hint")
        self._hint.setWordWrap(False)
        self._hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        stage = QGridLayout()
        stage.addWidget(self.viewport, 0, 0)
        stage.addWidget(self._hint, 0, 0, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft)
        stage.addLayout(column(row(self._demo, None), None, margin=18), 0, 0)
        bar = row(
            self._search, self._status, button(tr("Overview"), self._overview), self._more(), spacing=10, margin=10
        )
        bar.setStretch(1, 1)
        body = row(stage, self._panel, spacing=0)
        body.setStretch(0, 1)
        page = column(bar, body, spacing=0)
        page.setStretch(1, 1)
        self.setLayout(page)
        for hidden in (self._panel, self._demo):
            hidden.hide()
        for keys, action in (("Ctrl+F", self._search.setFocus), ("Ctrl+W", self.close), ("Esc", self._overview)):
            QShortcut(QKeySequence(keys), self).activated.connect(action)
        self.sky.chosen.connect(self._on_chosen)
        self.viewport.flattened.connect(self._explain_controls)
        link.happened.connect(self._on_event)
        self._explain_controls()

    def present(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def showEvent(self, event: QShowEvent) -> None:
        self._link.do(lambda feature: feature.galaxy.watch(True), self._say)

    def hideEvent(self, event: QHideEvent) -> None:
        self._link.do(lambda feature: feature.galaxy.watch(False))
        if not event.spontaneous():  # What is forgotten meanwhile mustn't show when it opens again.
            self._real = None
            self.sky.show(Galaxy.empty(), arriving=False)
            self._panel.show_concept(None)

    def _search_field(self) -> QLineEdit:
        field = QLineEdit(placeholderText=tr("Search your memory"), clearButtonEnabled=True)
        field.setAccessibleName(tr("Search your memory"))
        field.setFixedWidth(280)
        completer = QCompleter(self._names, field)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.activated.connect(self._find)
        field.setCompleter(completer)
        field.returnPressed.connect(lambda: self._find(field.text()))
        return field

    def _more(self) -> QPushButton:
        more = QPushButton(tr("More"))
        more.setProperty("role", "menu")
        menu = QMenu(more)
        for name in (FACTS, JOURNAL):
            menu.addAction(tr("Open {name}", name=name)).triggered.connect(
                lambda _=False, name=name: self._open(name)
            )
        menu.addSeparator()
        menu.addAction(tr("Export…")).triggered.connect(self._export)
        menu.addAction(tr("Import…")).triggered.connect(self._import)
        menu.addSeparator()
        menu.addAction(tr("Rearrange the stars")).triggered.connect(self._rearrange)
        more.setMenu(menu)
        return more

    def _on_event(self, event: Event) -> None:
        match event:
            case GalaxyChanged(galaxy) if self.isVisible():
                self._show(galaxy)
            case StarsLit(stars):
                self.sky.light(stars)
            case StarRead(star, concept) if (
                self.sky.selected >= 0 and star == self.sky.galaxy.ids[self.sky.selected]
            ):
                self._panel.show_concept(concept)
            case StarsFound(query, stars):
                shown = [each for each in stars if each in self.sky.galaxy.ids]
                self.sky.light(shown)
                self.sky.select(shown[0] if shown else 0, fly=True)
                self._say("" if shown else tr("No star matches “{query}”.", query=query[:60]))

    def _show(self, galaxy: Galaxy) -> None:
        before = self._real
        self._real = galaxy
        if before is None or before.ids or galaxy.ids:
            labels.forget_names()
            self.sky.show(galaxy if galaxy.ids else demo(), arriving=before is not None)
        if before is None or not (before.ids and galaxy.ids) or self.sky.camera.takes_in_all:
            self.sky.overview(self.viewport.width() / self.viewport.height(), at_once=before is None)
        self._names.setStringList(list(galaxy.names))
        self._explanation.setText(_UNPLACED if galaxy.memories else _EMPTY)
        self._demo.setVisible(not galaxy.ids)
        self._say("")
        self._on_chosen(self.sky.galaxy.ids[self.sky.selected] if self.sky.selected >= 0 else 0)

    def _on_chosen(self, star: int) -> None:
        if star > 0:
            self._link.do(lambda feature: feature.galaxy.read(star), self._say)
        else:
            self._panel.show_concept(None)

    def _find(self, text: str) -> None:
        """Goes to a star whose name holds `text`, or else searches memory for it and lights the stars found."""
        wanted = text.strip().casefold()
        galaxy = self._real or Galaxy.empty()
        named = [at for at, name in enumerate(galaxy.names) if wanted in name.casefold()]
        if wanted and named:
            self.sky.select(galaxy.ids[min(named, key=lambda at: galaxy.names[at].casefold() != wanted)], fly=True)
            self._say("")
        elif wanted:
            self._link.do(lambda feature: feature.galaxy.find(text), self._say)

    def _overview(self) -> None:
        self.sky.select(0)
        self.sky.overview(self.width() / self.viewport.height())

    def _rearrange(self) -> None:
        self._overview()
        self._say(tr("Rearranging…"))
        self._link.do(lambda feature: feature.galaxy.catch_up(afresh=True), self._say)

    def _open(self, name: str) -> None:
        if not (path := self._home.workspace / name).exists():
            self._say(tr("{name} appears with the first thing that Warden remembers.", name=name))
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
            self._say(tr("No program here opens {path}.", path=path))

    def _export(self) -> None:
        suggested = str(Path.home() / "warden-memory.json")
        if name := QFileDialog.getSaveFileName(self, tr("Export memory"), suggested, _EXPORTS)[0]:
            self._link.fetch(
                lambda feature: feature.commands.export(Path(name)),
                lambda count: self._say(tr("Exported: {memories}.", memories=counted_memories(count))),
                self._say,
            )

    def _import(self) -> None:
        if name := QFileDialog.getOpenFileName(self, tr("Import memory"), str(Path.home()), _EXPORTS)[0]:
            self._link.fetch(
                lambda feature: feature.commands.import_from(Path(name)),
                lambda count: self._say(tr("Imported: {memories}.", memories=counted_memories(count))),
                self._say,
            )

    def _say(self, message: str) -> None:
        """Shows a message in the status line. Without a message, it shows the number of stars and memories."""
        galaxy = self._real
        count = ""
        if galaxy and galaxy.ids:
            stars = tr_count("{count} star", "{count} stars", len(galaxy.ids))
            count = tr("{stars} from {memories}", stars=stars, memories=counted_memories(galaxy.memories))
        self._status.setText(message or count)
        if message:
            announce(self, message)

    def _explain_controls(self) -> None:
        moving = (
            tr("Flat view, as OpenGL isn’t available  ·  Drag to move")
            if self.sky.camera.flat
            else tr("Drag to orbit")
        )
        self._hint.setText(tr("{moving}  ·  Scroll to zoom  ·  Click a star", moving=moving))
