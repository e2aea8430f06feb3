"""The list of features. Each gets what it works with here, and nothing else."""

import asyncio
from collections.abc import Sequence
from functools import partial

import resources
from agents.contracts.channel import Channel
from agents.contracts.errors import ToolError
from agents.contracts.feature import Feature
from agents.features.accounts.feature import AccountsFeature
from agents.features.alarms.feature import AlarmsFeature
from agents.features.alarms.wake_up_call import WakeUpCall
from agents.features.apis.feature import ApisFeature
from agents.features.apps.feature import AppsFeature
from agents.features.browser.feature import BrowserFeature
from agents.features.calculate.feature import CalculateFeature
from agents.features.calendar.feature import CalendarFeature
from agents.features.clock.feature import ClockFeature
from agents.features.contacts.feature import ContactsFeature
from agents.features.desktop.feature import DesktopFeature
from agents.features.dictation.feature import DictationFeature
from agents.features.digests.feature import DigestsFeature
from agents.features.documents.feature import DocumentsFeature
from agents.features.files.feature import FilesFeature
from agents.features.help.feature import HelpFeature
from agents.features.home.feature import HomeFeature
from agents.features.lists.feature import ListsFeature
from agents.features.mail.feature import MailFeature
from agents.features.mcp.feature import McpFeature
from agents.features.media.feature import MediaFeature
from agents.features.memory.asking import Prompts
from agents.features.memory.copies import Copies
from agents.features.memory.feature import MemoryFeature
from agents.features.memory.memory import Memory
from agents.features.memory.search import Search
from agents.features.news.feature import NewsFeature
from agents.features.notes.feature import NotesFeature
from agents.features.personas.feature import PersonasFeature
from agents.features.plans.feature import PlansFeature
from agents.features.projects.feature import ProjectsFeature
from agents.features.reminders.feature import RemindersFeature
from agents.features.selection.feature import SelectionFeature
from agents.features.selection.tool import SelectionTool
from agents.features.shell.feature import ShellFeature
from agents.features.skills.feature import SkillsFeature
from agents.features.stopwatch.feature import StopwatchFeature
from agents.features.system.feature import SystemFeature
from agents.features.timers.feature import TimersFeature
from agents.features.undo.feature import UndoFeature
from agents.features.vocabulary.feature import VocabularyFeature
from agents.features.volume.feature import VolumeFeature
from agents.features.volume.tool import is_silent
from agents.features.weather.feature import WeatherFeature
from agents.features.web.feature import WebFeature
from agents.seat.guards.guard import Guard
from agents.services.mcp.servers import ServerFile
from agents.services.screen.cursor import Cursor
from agents.services.screen.session import Session
from app.errors import WardenError
from app.paths import Home
from app.prompts import prompt
from app.settings_file import SettingsFile
from app.wiring.core import Core
from app.wiring.crew import crew_of
from voice.languages import LANGUAGES


def features_of(core: Core, home: Home, channel: Channel, guards: Sequence[Guard]) -> list[Feature]:
    """Makes all the features.

    The most used come first: where nothing else tells two tools apart, a prompt has room for the earlier one.
    `channel` is the one through which a page's calls, and the turns that Warden begins by itself, ask for approval.
    """
    services = core.services
    store = core.records.store
    changes = core.records.changes
    places = services.places
    advisers = core.models.advisers
    order = partial(core.seat.order, channel=channel)
    session = Session(services.bus, core.consent.is_asking)
    cursor = Cursor(session)

    # Other features get something from these.
    memory = MemoryFeature(
        memory=_memory(core, home),
        keyring_name=home.bus_name,
        seat=core.seat,
        model=lambda: core.model,
        order=order,
        emit=core.emit,
    )
    lists = ListsFeature(store=store, mirror=services.mirror, workspace=home.workspace, now=core.now)
    calendar = CalendarFeature(
        mirror=services.mirror,
        people=services.people,
        places=places,
        changes=changes,
        tasks_imported=lists.sync_file,
        emit=core.emit,
        language=core.language,
    )
    mail = MailFeature(
        store=store,
        accounts=services.accounts,
        book=services.book,
        people=services.people,
        places=places,
        changes=changes,
        downloads=home.downloads,
        take_invitation=calendar.take_invitation,
        order=order,
        now=core.now,
        emit=core.emit,
    )
    weather = WeatherFeature(outside=services.outside, store=store, now=core.now)
    digests = DigestsFeature(
        agenda=calendar.agenda,
        mailbox=mail.mailbox,
        entries=services.entries,
        firings=services.firings,
        weather=weather.of_the_day,
        seat=core.seat,
        channel=channel,
    )

    return [
        ShellFeature(places=places, changes=changes, store=store, emit=core.emit),
        FilesFeature(places=places, changes=changes, data=home.data),
        HelpFeature(features=core.features, model=lambda: core.model, toolbox=core.toolbox, spool=core.spool),
        crew_of(core, home, channel, guards),
        UndoFeature(journal=core.records.journal, tools=core.features.tools, seat=core.seat),
        WebFeature(web=services.web),
        ClockFeature(now=core.now, zones=services.zones),
        TimersFeature(store=store, now=core.now, emit=core.emit, language=core.language),
        AlarmsFeature(entries=services.entries, is_silent=is_silent, wake_up_call=WakeUpCall(home.bus_name)),
        RemindersFeature(
            entries=services.entries,
            firings=services.firings,
            workspace=home.workspace,
            seat=core.seat,
            channel=channel,
            run_digest=digests.give_scheduled,
            emit=core.emit,
        ),
        lists,
        memory,
        AppsFeature(applications=services.applications, places=places),
        VolumeFeature(),
        MediaFeature(
            bus=services.bus,
            web=services.web,
            outside=services.outside,
            feeds=services.feeds,
            store=store,
            data=home.data,
            player_name=home.bus_name,
        ),
        calendar,
        mail,
        DesktopFeature(session=session, advisers=advisers, places=places, changes=changes),
        DocumentsFeature(places=places, changes=changes, advisers=advisers),
        PlansFeature(places=places, advisers=advisers),
        ContactsFeature(mirror=services.mirror, book=services.book, places=places, emit=core.emit),
        NotesFeature(workspace=home.workspace, places=places, changes=changes),
        ProjectsFeature(store=store, now=core.now),
        digests,
        weather,
        CalculateFeature(outside=services.outside, zones=services.zones, now=core.now),
        NewsFeature(feeds=services.feeds, store=store, known_sources=resources.text("news.toml")),
        SystemFeature(session_bus=services.bus, system_bus=services.system_bus),
        HomeFeature(store=store, keyring_name=home.bus_name),
        StopwatchFeature(store=store, now=core.now),
        DictationFeature(
            cursor=cursor,
            places=places,
            write=core.seat.loop.write,
            language=lambda: core.settings.voice.language,
            spoken_signs=resources.text("dictation.toml"),
            tidy_prompt=prompt("tidy"),
            emit=core.emit,
        ),
        SelectionFeature(
            SelectionTool(
                cursor=cursor,
                model=lambda: core.model,
                write=core.seat.loop.write,
                language=lambda: LANGUAGES[core.settings.voice.language],
                prompt=prompt("selection"),
                emit=core.emit,
            )
        ),
        VocabularyFeature(configure=partial(_configure, home)),
        AccountsFeature(
            mirror=services.mirror,
            bus=services.bus,
            sync_mail=mail.mailbox.sync,
            sync_lists=lists.sync_with,
            renew_events=calendar.agenda.renew,
            emit=core.emit,
        ),
        BrowserFeature(web=services.web, advisers=advisers, data=home.data, downloads=home.downloads),
        McpFeature(
            file=ServerFile(home.config / "mcp.json", home.bus_name),
            keyring_name=home.bus_name,
            logs=home.data,
            downloads=home.downloads,
            store=store,
            toolbox=core.toolbox,
            advisers=advisers,
            emit=core.emit,
        ),
        SkillsFeature(
            folders=[resources.ROOT, home.config], copies=home.cache / "skills", store=store, ranker=core.ranker
        ),
        ApisFeature(store=store, keyring_name=home.bus_name),
        PersonasFeature(
            folders=[resources.ROOT / "personas", home.config / "personas"],
            store=store,
            begin_new_thought=memory.begin_new_thought,
            emit=core.emit,
        ),
    ]


async def _configure(home: Home, key: str, value: str) -> None:
    try:
        await asyncio.to_thread(SettingsFile(home).set, key, value)
    except WardenError as error:
        raise ToolError(str(error)) from error


def _memory(core: Core, home: Home) -> Memory:
    records = core.records
    return Memory(
        store=records.store,
        history=records.history,
        briefing=core.briefing,
        search=Search(records.store, core.sentence_model.embedder),
        workspace=home.workspace,
        prompts=Prompts(prompt("distil"), prompt("relate"), prompt("summarise")),
        masker=records.masker,
        copies=Copies(records.changes, records.backups),
        now=core.now,
        emit=core.emit,
    )
