"""What is playing, with the player's controls."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from agents.features.media.feature import MediaFeature
from agents.features.media.players import Player
from agents.language.translation import tr
from app.windows.cards.card import Card
from app.windows.cards.timers import countdown
from app.windows.kit import Kit
from app.windows.lines import shortened
from app.windows.parts import column, icon_button, label, led_by, picture


class PlayerCard(Card):
    """Follows the player every second, for as long as it can be seen and there is one."""

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit, "player")
        theme = kit.theme
        self._is_playing = False
        self._title = label("", "heading")
        self._position = label("", "dim")
        self._hold = icon_button(theme, "pause", tr("Pause"), self._toggle)
        self._controls = (
            icon_button(
                theme, "previous", tr("Previous track"), partial(self._do, tr("Previous track"), "previous")
            ),
            self._hold,
            icon_button(theme, "next", tr("Next track"), partial(self._do, tr("Next track"), "next")),
        )
        words = column(self._title, self._position, spacing=0)
        self.body.addLayout(led_by(picture(theme, "music", "accent", 28), words, *self._controls, margin=12))
        self._again = QTimer(self, singleShot=True, interval=1000)
        self._again.timeout.connect(self.load)

    def load(self) -> None:
        self.fetch(MediaFeature, MediaFeature.playing, self._show)

    def hideEvent(self, event: QHideEvent) -> None:
        self._again.stop()

    def _show(self, player: Player | None) -> None:
        self._is_playing = bool(player and player.status == "Playing")
        self._title.setText(shortened(player.title) if player and player.title else tr("Nothing is playing."))
        self._position.setVisible(bool(player and player.length))
        for each in self._controls:
            each.setEnabled(player is not None)
        verb = tr("Pause") if self._is_playing else tr("Play")
        self._hold.setIcon(self.kit.theme.icon("pause" if self._is_playing else "play"))
        self._hold.setAccessibleName(verb)
        self._hold.setToolTip(verb)
        if player and self.isVisible():
            self._position.setText(f"{countdown(player.seconds)} / {countdown(player.length)}")
            self._again.start()

    def _toggle(self) -> None:
        if self._is_playing:
            self._do(tr("Pause"), "pause")
        else:
            self._do(tr("Play"), "play")

    def _do(self, request: str, action: str) -> None:
        self.order(request, "media", self.load, action=action)
