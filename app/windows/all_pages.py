"""Builds the page of every place, and gives each its link to the assistant."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from agents.features.apis.feature import ApisFeature
from agents.features.crew.feature import CrewFeature
from agents.features.files.feature import FilesFeature
from agents.features.mcp.feature import McpFeature
from agents.features.notes.feature import NotesFeature
from agents.features.projects.feature import ProjectsFeature
from agents.features.shell.feature import ShellFeature
from agents.features.skills.feature import SkillsFeature
from app.windows.calendar.page import CalendarPage
from app.windows.kit import Kit
from app.windows.link import Link, controls_of
from app.windows.mail.page import MailPage
from app.windows.pages.activity import ActivityPage
from app.windows.pages.briefings import BriefingsPage
from app.windows.pages.chat import ChatPage
from app.windows.pages.contacts import ContactsPage
from app.windows.pages.extensions import Extensions, ExtensionsPage
from app.windows.pages.files import FilesPage
from app.windows.pages.keys import KeysPage
from app.windows.pages.lists import ListsPage
from app.windows.pages.memory import MemoryPage
from app.windows.pages.model_test import ModelTestPage
from app.windows.pages.notes import NotesPage
from app.windows.pages.projects import ProjectsPage
from app.windows.pages.reminders import RemindersPage
from app.windows.pages.setup import SetupPage
from app.windows.pages.specialists import SpecialistsPage
from app.windows.pages.today import TodayPage
from app.windows.pages.welcome import WelcomePage
from app.windows.places import Place
from app.windows.settings.page import SettingsPage, section_pages
from app.windows.settings.values import Values
from app.windows.sound_steps import SoundSteps
from voice.devices import Devices


class Pages:
    """All the pages, by their places."""

    def __init__(
        self, kit: Kit, devices: Devices, open_galaxy: Callable[[], None], count: Callable[[Place, int], None]
    ) -> None:
        """`count` is told how many things wait at a place."""
        theme, seat, home = kit.theme, kit.seat, kit.home
        controls = controls_of(seat)
        values = Values(kit, devices)
        sound = SoundSteps(kit)
        extensions = Link(
            seat,
            lambda each: Extensions(
                each.feature(McpFeature), each.feature(SkillsFeature), each.feature(ShellFeature)
            ),
        )
        self._kit = kit
        self.chat = ChatPage(kit)
        self.calendar = CalendarPage(kit)
        self.mail = MailPage(kit)
        self._model_test = ModelTestPage(theme, controls, home)
        self.by_place: dict[Place, QWidget] = {
            Place.WELCOME: WelcomePage(kit, values, sound),
            Place.TODAY: TodayPage(kit, partial(count, Place.TODAY), partial(count, Place.MAIL)),
            Place.CHAT: self.chat,
            Place.CALENDAR: self.calendar,
            Place.REMINDERS: RemindersPage(kit),
            Place.BRIEFINGS: BriefingsPage(kit),
            Place.LISTS: ListsPage(kit),
            Place.NOTES: NotesPage(theme, kit.link(NotesFeature), controls),
            Place.PROJECTS: ProjectsPage(theme, kit.link(ProjectsFeature)),
            Place.FILES: FilesPage(theme, kit.link(FilesFeature), home),
            Place.MAIL: self.mail,
            Place.CONTACTS: ContactsPage(kit),
            Place.MEMORY: MemoryPage(kit, open_galaxy),
            Place.SETTINGS: SettingsPage(kit, values),
            **section_pages(kit, values),
            Place.SETUP: SetupPage(theme, seat, home, sound, self._test_model),
            Place.ACTIVITY: ActivityPage(theme, seat),
            Place.SPECIALISTS: SpecialistsPage(theme, kit.link(CrewFeature), controls),
            Place.EXTENSIONS: ExtensionsPage(theme, extensions, home),
            Place.KEYS: KeysPage(kit.link(ApisFeature), home),
            Place.MODEL_TEST: self._model_test,
        }

    def _test_model(self) -> None:
        self._kit.go(Place.MODEL_TEST)
        self._model_test.test_quickly()
