"""One card of work that may take a while: its state, its progress and its buttons."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from agents.language.translation import tr
from app.install.download import Progress, size_text
from app.windows.failures import plainly
from app.windows.job import Job
from app.windows.parts import announce, button, column, label, led_by, meter, row
from app.windows.theme import Theme


class Step(QFrame):
    """A card with a `Job` of its own, whose progress and failures it shows."""

    def __init__(self, theme: Theme, title: str, *controls: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.job = Job(self)
        self._theme = theme
        self._mark = ("waiting", "dim")
        self._icon = QLabel()
        self.text = label("", "dim", selectable=True)
        self._bar = meter(tr("{name}: progress", name=title))
        self._cancel = button(tr("Cancel"), self.job.cancel)
        self._controls = controls
        self._words = column(label(title, "heading"), self.text, self._bar, spacing=4)
        self.setLayout(led_by(self._icon, self._words, row(*controls, self._cancel), spacing=12, margin=14))
        self._on_busy(False)
        self.job.busy_changed.connect(self._on_busy)
        self.job.progressed.connect(self._on_progress)
        self.job.failed.connect(self.trouble)
        theme.paint(self, self._paint)

    def add_below(self, widget: QWidget) -> None:
        self._words.addSpacing(4)
        self._words.addWidget(widget)

    def done(self, text: str) -> None:
        self._say(text, "ok", "good")

    def waiting(self, text: str) -> None:
        self._say(text, "waiting", "dim")

    def trouble(self, text: str) -> None:
        self._say(text, "warning", "warn")

    def _say(self, text: str, icon: str, colour: str) -> None:
        text = plainly(text)
        if text != self.text.text() and icon != "waiting":
            announce(self, text)
        self.text.setText(text)
        self._mark = icon, colour
        self._paint()

    def _paint(self) -> None:
        self._icon.setPixmap(self._theme.icon(*self._mark).pixmap(QSize(22, 22)))

    def _on_busy(self, busy: bool) -> None:
        self._bar.hide()
        self._cancel.hide()
        for control in self._controls:
            control.setEnabled(not busy)

    def _on_progress(self, progress: Progress) -> None:
        sized = progress.total and progress.in_bytes
        some = tr("{done} of {total}", done=size_text(progress.done), total=size_text(progress.total))
        amount = f": {some}" if sized else "…"
        self.waiting(progress.label + amount)
        self._bar.setMaximum(100 if progress.total else 0)
        self._bar.setValue(100 * progress.done // max(progress.total, 1))
        self._bar.show()
        self._cancel.show()
