"""The Settings page, which lists and searches the sections, and each section's own page."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from agents.features.accounts.feature import AccountsFeature
from agents.features.home.feature import HomeFeature
from agents.language.naming import folded
from agents.language.translation import tr
from app.assistant.events import Event
from app.own_phrases import OwnPhrases
from app.windows.kit import Kit
from app.windows.lines import Row, card, field, nothing, section
from app.windows.parts import Scrolling, boxed, column, empty_out, label, picture
from app.windows.places import Place
from app.windows.settings.accounts import AccountsCard
from app.windows.settings.backups import BackupsCard
from app.windows.settings.home_assistant import HomeAssistantCard
from app.windows.settings.phrases import PhrasesCard
from app.windows.settings.row import SettingRow, description_of, title_of
from app.windows.settings.sections import EVERYDAY, FURTHER, REST, SECTIONS, Section
from app.windows.settings.values import Values
from app.windows.settings.wake_word import WakeWordCard
from app.windows.settings.wording import choices_for

_MOST_FOUND = 12


class SettingsPage(Scrolling):
    """A line for each section. A search shows the settings that it finds, ready to be changed."""

    def __init__(self, kit: Kit, values: Values) -> None:
        self._search = field(tr("Search the settings"))
        self._search.setClearButtonEnabled(True)
        self._body = column()
        super().__init__(
            column(label(tr("Settings"), "title"), self._search, self._body, None, spacing=10, margin=18)
        )
        self.setAccessibleName(tr("Settings"))
        self.setFocusProxy(self._search)
        self._kit = kit
        self._values = values
        typing = QTimer(self, singleShot=True, interval=120)
        typing.timeout.connect(self._draw)
        self._search.textChanged.connect(lambda: typing.start())

    def on_event(self, event: Event) -> None:
        """Each control follows its own setting."""

    def showEvent(self, event: QShowEvent) -> None:
        if not self._body.count():
            self._draw()

    def _draw(self) -> None:
        def fits(*texts: str) -> bool:
            return all(each in folded(" ".join(texts)) for each in wanted)

        wanted = folded(self._search.text()).split()
        body = column()
        if not wanted:
            body.addWidget(card(map(self._row, EVERYDAY)))
            section(body, tr("More"), map(self._row, (*FURTHER, REST)))
        else:
            keys = [
                key
                for each in SECTIONS
                for key in each.keys
                if fits(
                    key,
                    title_of(key),
                    description_of(key),
                    *choices_for(key, self._values.settings.get(key)).values(),
                )
            ]
            section(body, tr("Settings"), (SettingRow(self._values, key) for key in keys[:_MOST_FOUND]))
            section(body, tr("Sections"), (self._row(each) for each in SECTIONS if fits(each.title, each.summary)))
            if not body.count():
                body.addWidget(nothing(tr("No setting has those words.")))
        empty_out(self._body)
        self._body.addWidget(boxed(body))

    def _row(self, each: Section) -> QWidget:
        theme = self._kit.theme
        lead, arrow = picture(theme, each.icon, "accent"), picture(theme, "forward", "dim", 16)
        return Row(lead, each.title, each.summary, partial(self._kit.go, each.place), arrow)


class SectionPage(Scrolling):
    """A section's settings and cards. They are made when it is first opened, so that Warden starts sooner."""

    def __init__(self, values: Values, own: Section, cards: Callable[[], Sequence[QWidget]]) -> None:
        self._body = column(spacing=10)
        super().__init__(column(label(own.title, "title"), self._body, None, spacing=10, margin=18))
        self.setAccessibleName(own.title)
        self._values = values
        self._keys = own.keys
        self._cards = cards

    def on_event(self, event: Event) -> None:
        """Each control follows its own setting."""

    def showEvent(self, event: QShowEvent) -> None:
        if not self._body.count():
            if self._keys:
                self._body.addWidget(card(SettingRow(self._values, key) for key in self._keys))
            for each in self._cards():
                self._body.addWidget(each)


def section_pages(kit: Kit, values: Values) -> dict[Place, QWidget]:
    """The pages of the sections that consist of settings and cards."""
    wake_word = WakeWordCard(kit.theme, kit.seat)  # It follows the settings from the start.
    cards: dict[Place, Callable[[], Sequence[QWidget]]] = {
        Place.LISTENING: lambda: [wake_word],
        Place.ACCOUNTS: lambda: [
            label(tr("Mail, calendars and contacts"), "heading"),
            AccountsCard(kit.theme, kit.link(AccountsFeature)),
            label(tr("Your home"), "heading"),
            HomeAssistantCard(kit.link(HomeFeature)),
        ],
        Place.WORDS: lambda: [label(tr("Your phrases"), "heading"), PhrasesCard(OwnPhrases(kit.home))],
        Place.BACKUPS: lambda: [BackupsCard(kit.seat, kit.home)],
        Place.WEB: lambda: [
            label(tr("The settings are kept in {path}.", path=kit.home.settings), "dim", selectable=True)
        ],
    }
    return {
        each.place: SectionPage(values, each, cards.get(each.place, list))
        for each in SECTIONS
        if each.keys or each.place in cards
    }
