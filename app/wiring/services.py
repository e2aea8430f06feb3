"""The services, which are what several features share."""

import sys
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import resources
from agents.contracts.events import Emit
from agents.features.apps.applications import Applications
from agents.features.memory.facts import FACTS, JOURNAL, SUMMARIES
from agents.features.reminders.heartbeat import HEARTBEAT
from agents.gate.places import Places
from agents.language.translation import UserLanguage
from agents.platform import flatpak
from agents.platform.bus import Bus, system_address
from agents.platform.store import Store
from agents.services.accounts.account import Accounts, Transport
from agents.services.accounts.mirror import Mirror
from agents.services.people.book import Book
from agents.services.people.people import People
from agents.services.schedule.entries import Entries
from agents.services.schedule.events import ScheduleEdited
from agents.services.schedule.firings import Firings
from agents.services.web.feeds import Feeds
from agents.services.web.outside import Outside
from agents.services.web.web import Web
from app.paths import Home
from app.reflexes import zones


def places_for(home: Home) -> Places:
    code = [resources.ROOT.parent / name for name in ("app", "voice", "agents", "resources")]
    if sys.prefix != sys.base_prefix:
        code.append(Path(sys.prefix))
    if flatpak.inside():  # Its permissions are kept there.
        code.append(Path(flatpak.user_base("DATA"), "flatpak"))
    return Places(
        workspace=home.workspace,
        settings=home.config,
        records=home.data,
        code=(*code, home.cache, home.programs),
        memory=(FACTS, JOURNAL, SUMMARIES),
        standing=(HEARTBEAT,),
    )


class Services:
    """One of each service, for the features to be given."""

    def __init__(
        self,
        *,
        home: Home,
        store: Store,
        places: Places,
        transport: Transport | None,
        now: Callable[[], datetime],
        emit: Emit,
        language: UserLanguage,
    ) -> None:
        self.places = places
        self.bus = Bus()
        self.system_bus = Bus(system_address())
        self.web = Web()
        self.outside = Outside(self.web, now)
        self.feeds = Feeds(self.outside)
        self.zones = zones()
        self.applications = Applications()
        self.entries = Entries(store, now, lambda: emit(ScheduleEdited()), language)
        self.firings = Firings(store)
        self.accounts = Accounts(store, self.bus, home.bus_name, now, transport)
        self.mirror = Mirror(store, self.accounts, now)
        self.book = Book(self.mirror)
        self.people = People(store)
