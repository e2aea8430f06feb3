"""`warden calendar` and `warden contact`."""

import argparse
import asyncio
import contextlib
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from agents.features.calendar import transfer
from agents.features.calendar.wording import event_text
from agents.language.periods import Period
from agents.language.wording import counted
from agents.platform.bus import Bus
from agents.platform.disk.changes import Changes
from agents.platform.files import write_atomically
from agents.services.accounts.imports import Imported
from agents.services.schedule.entries import Entries
from app import wiring
from app.commands.remote import writing
from app.commands.terminal import complain, put
from app.day import Day
from app.errors import NotFoundError, UsageError
from app.paths import Home
from app.storage import opened_store


@contextlib.contextmanager
def _opened(home: Home, *, has_lock: bool = False) -> Iterator[Day]:
    with opened_store(home, has_lock=has_lock) as store:
        yield Day(
            home,
            store,
            Bus(),
            wiring.places_for(home),
            Changes(home.data / "undo"),
            Entries(store, wiring.now),
            wiring.now,
        )


def import_(args: argparse.Namespace, home: Home) -> int:
    async def read() -> Imported:
        async with writing(home) as app:
            if app:
                fields = json.loads((await app.call("Import", args.command, str(path), seconds=None))[0])
                return Imported(**fields | {"problems": tuple(fields["problems"])})
            with _opened(home, has_lock=True) as day:
                return await day.import_file(args.command, path)

    if not (path := Path(args.file).absolute()).exists():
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
        with _opened(home) as day:
            for each in await day.agenda.during(Period.of_days(first, after, now.tzinfo)):
                record = {
                    "title": each.title,
                    "start": each.iso(each.start),
                    "end": each.iso(each.end),
                    "all_day": each.all_day,
                }
                put(
                    args, record | {"location": each.place, "calendar": each.calendar}, event_text(each, now.date())
                )
            complain("accounts", (await day.accounts.caveat("dav", "feed")).strip())

    now = wiring.now()
    first = args.first or now.date()
    if (after := args.after or first.fromordinal(first.toordinal() + 7)) < first:
        raise UsageError("--to can't be before --from.")
    asyncio.run(show())


def export(args: argparse.Namespace, home: Home) -> None:
    async def write() -> int:
        with _opened(home) as day:
            data, count = await transfer.exported(day.mirror)
        await asyncio.to_thread(write_atomically, path, data)
        return count

    path = Path(args.file).absolute()
    transfer.require_replaceable(path)
    count = asyncio.run(write())
    put(args, {"file": str(path), "events": count}, f"Exported {counted(count, 'event')} to {path}.")


def contacts(args: argparse.Namespace, home: Home) -> None:
    async def show() -> None:
        with _opened(home) as day:
            for each in await day.book.find(""):
                record = {
                    name: getattr(each, name)
                    for name in ("name", "emails", "phones", "company", "birthday", "address")
                }
                put(args, record, "  ".join([each.name, *each.emails, *each.phones]))

    asyncio.run(show())
