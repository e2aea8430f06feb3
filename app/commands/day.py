"""`warden calendar` and `warden contact`."""

import argparse
import asyncio
import contextlib
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from agents.features.calendar import transfer
from agents.features.calendar.agenda import Agenda
from agents.features.calendar.feature import CalendarFeature
from agents.features.calendar.wording import event_text
from agents.features.contacts.feature import ContactsFeature
from agents.language.periods import Period
from agents.language.wording import counted
from agents.platform.bus import Bus
from agents.platform.files import write_atomically
from agents.services.accounts.account import Accounts
from agents.services.accounts.imports import Imported
from agents.services.accounts.mirror import Mirror
from agents.services.people.book import Book
from app import local_time
from app.channels.terminal import TerminalChannel
from app.commands.remote import writing
from app.commands.terminal import complain, put, settings_of
from app.errors import NotFoundError, UsageError
from app.paths import Home
from app.storage import opened_store
from app.wiring.opening import opened_core


@contextlib.contextmanager
def _opened(home: Home) -> Iterator[Mirror]:
    """The stored events and contacts, for reading. That needs neither the home's lock nor the rest of Warden."""
    with opened_store(home) as store:
        yield Mirror(store, Accounts(store, Bus(), home.bus_name, local_time.now), local_time.now)


def import_(args: argparse.Namespace, home: Home) -> int:
    async def read() -> Imported:
        async with writing(home) as app:
            if app:
                fields = json.loads((await app.call("Import", args.command, str(path), seconds=None))[0])
                return Imported(**fields | {"problems": tuple(fields["problems"])})
            async with opened_core(home, settings_of(home), TerminalChannel()) as core:
                if args.command == "contact":
                    return await core.features.of(ContactsFeature).import_file(path)
                return await core.features.of(CalendarFeature).import_file(path)

    path = Path(args.file).absolute()
    if not path.exists():
        raise NotFoundError(f"There is no file {path}.")
    done = asyncio.run(read())
    put(
        args,
        {"file": str(path)} | {name: value for name, value in asdict(done).items() if name != "noun"},
        done.summary,
    )
    complain("import", done.complaint)
    return int(bool(done.problems))


def events(args: argparse.Namespace, home: Home) -> None:
    async def show() -> None:
        with _opened(home) as mirror:
            for each in await Agenda(mirror).during(Period.of_days(first, after, now.tzinfo)):
                record = {
                    "title": each.title,
                    "start": each.iso(each.start),
                    "end": each.iso(each.end),
                    "all_day": each.all_day,
                }
                put(
                    args, record | {"location": each.place, "calendar": each.calendar}, event_text(each, now.date())
                )
            complain("accounts", (await mirror.accounts.caveat("dav", "feed")).strip())

    now = local_time.now()
    first = args.first or now.date()
    after = args.after or first.fromordinal(first.toordinal() + 7)
    if after < first:
        raise UsageError("--to can't be before --from.")
    asyncio.run(show())


def export(args: argparse.Namespace, home: Home) -> None:
    async def write() -> int:
        with _opened(home) as mirror:
            data, count = await transfer.exported(mirror)
        await asyncio.to_thread(write_atomically, path, data)
        return count

    path = Path(args.file).absolute()
    transfer.require_replaceable(path)
    count = asyncio.run(write())
    put(args, {"file": str(path), "events": count}, f"Exported {counted(count, 'event')} to {path}.")


def contacts(args: argparse.Namespace, home: Home) -> None:
    async def show() -> None:
        with _opened(home) as mirror:
            for each in await Book(mirror).find(""):
                record = {
                    name: getattr(each, name)
                    for name in ("name", "emails", "phones", "company", "birthday", "address")
                }
                put(args, record, "  ".join([each.name, *each.emails, *each.phones]))

    asyncio.run(show())
