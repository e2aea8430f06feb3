"""The list of features. Each gets what it works with here, and nothing else."""

from collections.abc import Sequence
from functools import partial

import resources
from agents.contracts.channel import Channel
from agents.contracts.feature import Feature
from agents.features.accounts.feature import AccountsFeature
from agents.features.alarms.feature import AlarmsFeature
from agents.features.apis.feature import ApisFeature
from agents.features.apps.feature import AppsFeature
from agents.features.browser.feature import BrowserFeature
from agents.features.calendar.feature import CalendarFeature
from agents.features.clock.feature import ClockFeature
from agents.features.contacts.feature import ContactsFeature
from agents.features.desktop.feature import DesktopFeature
from agents.features.digests.feature import DigestsFeature
from agents.features.documents.feature import DocumentsFeature
from agents.features.files.feature import FilesFeature
from agents.features.help.feature import HelpFeature
from agents.features.lists.feature import ListsFeature
from agents.features.mail.feature import MailFeature
from agents.features.mcp.feature import McpFeature
from agents.features.media.feature import MediaFeature
from agents.features.memory.asking import Prompts
from agents.features.memory.copies import Copies
from agents.features.memory.feature import MemoryFeature
from agents.features.memory.memory import Memory
from agents.features.memory.search import Search
from agents.features.notes.feature import NotesFeature
from agents.features.personas.feature import PersonasFeature
from agents.features.plans.feature import PlansFeature
from agents.features.projects.feature import ProjectsFeature
from agents.features.reminders.feature import RemindersFeature
from agents.features.shell.feature import ShellFeature
from agents.features.skills.feature import SkillsFeature
from agents.features.timers.feature import TimersFeature
from agents.features.undo.feature import UndoFeature
from agents.features.volume.feature import VolumeFeature
from agents.features.volume.tool import is_silent
from agents.features.web.feature import WebFeature
from agents.seat.guards.guard import Guard
from agents.services.mcp.servers import ServerFile
from app.paths import Home
from app.prompts import prompt
from app.wiring.core import Core
from app.wiring.crew import crew_of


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
    digests = DigestsFeature(
        agenda=calendar.agenda,
        mailbox=mail.mailbox,
        entries=services.entries,
        firings=services.firings,
        seat=core.seat,
        channel=channel,
    )

    return [
        ShellFeature(places=places, changes=changes, store=store, emit=core.emit),
        FilesFeature(places=places, changes=changes),
        HelpFeature(features=core.features, model=lambda: core.model, toolbox=core.toolbox, spool=core.spool),
        crew_of(core, home, channel, guards),
        UndoFeature(journal=core.records.journal, tools=core.features.tools, seat=core.seat),
        WebFeature(web=services.web),
        ClockFeature(now=core.now, zones=services.zones),
        TimersFeature(store=store, now=core.now, emit=core.emit),
        AlarmsFeature(entries=services.entries, is_silent=is_silent),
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
        MediaFeature(bus=services.bus, web=services.web),
        calendar,
        mail,
        DocumentsFeature(places=places, changes=changes, advisers=advisers),
        DesktopFeature(bus=services.bus, consent=core.consent, advisers=advisers, places=places, changes=changes),
        PlansFeature(places=places, advisers=advisers),
        ContactsFeature(mirror=services.mirror, book=services.book, places=places, emit=core.emit),
        NotesFeature(workspace=home.workspace, places=places, changes=changes),
        ProjectsFeature(store=store, now=core.now),
        digests,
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
        SkillsFeature(folders=[resources.ROOT, home.config], store=store, ranker=core.ranker),
        ApisFeature(store=store, keyring_name=home.bus_name),
        PersonasFeature(
            folders=[resources.ROOT / "personas", home.config / "personas"],
            store=store,
            begin_new_thought=memory.begin_new_thought,
            emit=core.emit,
        ),
    ]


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
