"""What an empty chat shows: requests that work on this computer, each a button."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from agents.features.mail.feature import MailFeature
from agents.features.media.feature import MediaFeature
from agents.language.translation import speaking, tr
from app.assistant.assistant import Assistant
from app.assistant.events import Event, SettingsApplied
from app.assistant.status import Status
from app.languages import windows_translation
from app.windows.header import how_to_ask
from app.windows.kit import Kit
from app.windows.lines import Row, card
from app.windows.parts import Centred, column, empty_out, label, picture

_WIDTH = 420


def suggested(language: str, *, has_mail: bool, has_music: bool, has_model: bool) -> list[tuple[str, str]]:
    """Each request's icon and words, in the language that Warden is spoken to in."""
    is_english = language == "en"
    if not (is_english or windows_translation(language)):  # Any request in it needs the model.
        return []
    with speaking(windows_translation(language)):
        requests = [
            ("waiting", tr("Set a timer for 5 minutes"), True),
            ("sun_and_cloud", tr("What’s the weather tomorrow?"), True),
            ("lists", tr("Add milk to my shopping list"), True),
            ("mail", "Do I have new mail?", has_mail and is_english),
            ("music", "Play some music", has_music and is_english),
            ("chat", tr("Why is the sky blue?"), has_model),
            ("calendar", tr("What’s on my calendar tomorrow?"), True),
        ]
    return [(icon, words) for icon, words, works in requests if works][:6]


class Suggestions(QWidget):
    """A greeting and a few requests. Those that need a part which this computer lacks are left out."""

    def __init__(self, kit: Kit) -> None:
        super().__init__()
        self._kit = kit
        self._language = ""
        self._has_model = False
        self._shown: object = None
        self._hint = label("", "dim")
        title = label(tr("What can I do for you?"), "title")
        for each in (title, self._hint):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._requests = column()
        self.setLayout(column(None, title, self._hint, Centred(self._requests, _WIDTH), None))

    def on_event(self, event: Event) -> None:
        before = self._language, self._has_model
        if isinstance(event, SettingsApplied):
            self._language = event.settings.voice.language
            how = how_to_ask(event.settings.voice)
            has_any = self._language == "en" or windows_translation(self._language)
            self._hint.setText(tr("{how}, type below, or try one of these.", how=how) if has_any else how)
        elif isinstance(event, Status):
            self._has_model = "model" not in dict(event.problems)
        if before != (self._language, self._has_model) and self.isVisible():
            self._load()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        async def look(assistant: Assistant) -> tuple[bool, bool]:
            accounts = await assistant.feature(MailFeature).mailbox.accounts.all("mail")
            return bool(accounts), await assistant.feature(MediaFeature).has_music()

        self._kit.seat.do(self._kit.seat.returning(look, self._show), lambda _: self._show((False, False)))

    def _show(self, found: tuple[bool, bool]) -> None:
        requests = suggested(self._language, has_mail=found[0], has_music=found[1], has_model=self._has_model)
        if self._language and requests != self._shown:
            self._shown = requests
            kit = self._kit
            rows = (
                Row(picture(kit.theme, icon, "accent"), text, "", partial(kit.ask, text)) for icon, text in requests
            )
            empty_out(self._requests)
            if requests:
                self._requests.addWidget(card(rows))
