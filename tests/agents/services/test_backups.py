import contextlib
import os
import random
import shutil
import sqlite3
import stat
import tarfile
import zipfile

import pytest

from agents.contracts.approval import Decision
from agents.features.memory.feature import MemoryFeature
from agents.platform import origins
from agents.platform.migrations import MIGRATIONS
from agents.platform.soundness import is_sound, tables_at
from agents.platform.store import Store
from app.storage import backups_of

PAGE = 4096


def items_of(path):
    with contextlib.closing(sqlite3.connect(path)) as db:
        return {item for (item,) in db.execute("SELECT item FROM todos")}


def add_items(path, names):
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.executemany("INSERT INTO todos (list, item) VALUES ('to-do', ?)", [(each,) for each in names])


@pytest.fixture
async def lived_in(home, model, clock, new_user):
    """A home with a backup, and with changes that are newer than that."""
    async with new_user.opened(home) as new_user.core:
        for request in ("Remember that my bike is blue", "Set an alarm for 7 am", "Add tea to my shopping list"):
            await new_user.ask(request)
        await new_user.memory.add_notes([f"Note {number} " * 40 for number in range(100)])
    add_items(home.database, [f"old {number} " * 8 for number in range(600)])
    backups_of(home).save("daily")
    backed_up = items_of(home.database)
    add_items(home.database, [f"new {number} " * 8 for number in range(300)])
    return backed_up


def damaged(data, seed):
    dice, data = random.Random(seed), bytearray(data)
    at = dice.randrange(len(data) // PAGE) * PAGE
    match seed % 10:
        case 0:
            return data[: dice.choice([0, 50, at, at + 777])]
        case 1:
            data[:100] = dice.randbytes(100)
        case 2 | 3:
            data[at : at + PAGE] = bytes(PAGE)
        case 4 | 5:
            data[at : at + PAGE] = dice.randbytes(PAGE)
        case 6:
            data[at : at + 12] = dice.randbytes(12)
        case 7:
            data[at : at + 9 * PAGE] = b"\xff" * len(data[at : at + 9 * PAGE])
        case 8:
            other = dice.randrange(len(data) // PAGE) * PAGE
            data[at : at + PAGE] = data[other : other + PAGE]
        case 9:
            sector = at + 512 * dice.randrange(8)
            data[sector : sector + 512] = bytes(512)
    return data


async def test_a_database_that_is_damaged_in_a_hundred_ways_is_mended(home, lived_in):
    whole, everything, noticed, saved_newer = home.database.read_bytes(), items_of(home.database), 0, 0
    for seed in range(100):
        home.database.write_bytes(data := damaged(whole, seed))
        with contextlib.closing(Store(home.database, backups := backups_of(home))) as store:
            items = {row["item"] for row in await store.rows("SELECT item FROM todos")}
            found = await store.rows("SELECT rowid FROM memory_words WHERE memory_words MATCH 'bike'")
            await store.write("INSERT INTO todos (list, item) VALUES ('a', 'b')")
        assert is_sound(home.database), seed
        assert lived_in <= items, seed
        assert found, seed
        assert items >= everything or "are lost" in backups.notice, seed
        if backups.notice:
            noticed += 1
            saved_newer += bool(items - lived_in)
            assert [each.read_bytes() for each in backups.damaged.glob("*/warden.db")] == [data], seed
            shutil.rmtree(backups.damaged)
    assert noticed > 85
    assert saved_newer > 60


@pytest.mark.parametrize(
    ("was", "damage"), [(b"is blue", b"is glue"), (b"T07:00", b"T09:00"), (b"ngtea", b"ngpea")]
)
async def test_a_value_that_damage_turns_into_another_is_noticed_and_put_right(
    home, lived_in, new_user, was, damage
):
    add_items(home.database, ["written by another program"])
    assert is_sound(home.database)
    home.database.write_bytes(home.database.read_bytes().replace(was, damage))
    assert not is_sound(home.database)
    async with new_user.opened(home) as new_user.core:
        assert "7:00 AM" in await new_user.reply("What alarms do I have")
        assert "blue" in await new_user.reply("What do you remember about my bike")
        assert "has tea" in await new_user.reply("What is on my shopping list")
        assert "came from the backup" in new_user.core.records.backups.notice
    assert "written by another program" in items_of(home.database)


async def test_damage_while_warden_runs_is_mended_and_the_request_goes_on(home, lived_in, new_user):
    async with new_user.opened(home) as new_user.core:
        store = new_user.core.records.store
        ((root,),) = await store.rows("SELECT rootpage FROM sqlite_schema WHERE name = 'entries'")
        await store.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        with home.database.open("r+b") as file:
            os.pwrite(file.fileno(), b"\xff" * PAGE, (root - 1) * PAGE)
        await store.rows("PRAGMA shrink_memory")
        assert "7:00 AM" in await new_user.reply("What alarms do I have")
        assert "(alarms and reminders)" in new_user.core.records.backups.notice


def test_an_empty_file_is_damage_and_the_command_says_what_was_lost(home, lived_in, warden):
    home.database.write_bytes(b"")
    done = warden("ask", "What is on my shopping list")
    assert "tea" in done.stdout
    assert "None of it could be read, so it came from the backup of" in done.stderr
    shutil.rmtree(home.data / "backups")
    home.database.write_bytes(b"")
    assert "there is no backup" in warden("calendar", "list").stderr


async def test_a_backup_is_made_once_a_day_and_seven_stay(home, lived_in, new_user, clock):
    for _ in range(18):
        clock.advance(43_200)
        async with new_user.opened(home) as core:
            pass
    assert [each.name[6:16] for each in core.records.backups.listed()] == [
        f"2027-03-{day}" for day in range(19, 12, -1)
    ]


def test_backup_and_restore_bring_back_all_that_is_stored(home, lived_in, warden, tmp_path, monkeypatch):
    (home.workspace / "page.txt").write_text("A stranger wrote this.")
    origins.mark(home.workspace / "page.txt", "the web")
    warden("config", "set", "voice.chimes", "false")
    warden("backup", backup := tmp_path / "all.zip")
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    monkeypatch.setenv("WARDEN_HOME", str(tmp_path / "other"))
    warden("restore", code=3)
    warden("restore", backup)
    assert items_of(tmp_path / "other/data/warden.db") == items_of(home.database)
    assert origins.of(tmp_path / "other/workspace/page.txt") == "the web"
    assert warden("config", "get", "voice.chimes").stdout == "false\n"
    assert "blue" in warden("ask", "What do you remember about my bike").stdout


def test_restoring_takes_the_newest_sound_backup_and_can_be_taken_back(home, lived_in, warden):
    before = items_of(home.database)
    backups_of(home).save("daily").write_bytes(b"PK cut off")
    (done,) = warden("restore", "--json").records
    assert items_of(home.database) == lived_in
    warden("restore", done["before"])
    assert items_of(home.database) == before


def test_nothing_else_is_written_over(home, lived_in, warden, tmp_path):
    (thesis := tmp_path / "thesis.txt").write_text("Years of work")
    for command in (("backup",), ("restore",), ("calendar", "export")):
        assert "thesis.txt" in warden(*command, thesis, code=1).stderr
    with zipfile.ZipFile(backup := backups_of(home).listed()[0], "a") as archive:
        archive.writestr("workspace/../../thesis.txt", "x")
    assert "isn't a whole backup" in warden("restore", backup, code=1).stderr
    assert thesis.read_text() == "Years of work"


async def test_forgetting_reaches_the_backups(home, lived_in, new_user):
    new_user.decision = Decision.ONCE
    async with new_user.opened(home) as new_user.core:
        await new_user.ask("Forget my bike")
    (backup,) = new_user.core.records.backups.listed()
    with zipfile.ZipFile(backup) as archive:
        assert not [name for name in archive.namelist() if b"bike" in archive.read(name)]
    before = new_user.core.records.backups.restore(backup)
    async with new_user.opened(home):
        assert before.exists()


async def test_a_clock_that_is_a_year_ahead_expires_nothing(home, lived_in, new_user, clock):
    async def calls_after(days):
        clock.advance(days * 86400)
        async with new_user.opened(home) as core:
            return len(await core.records.audit.latest(10)), len(await core.records.journal.open())

    assert [await calls_after(days) for days in (365, 0, 1, -365)] == [(3, 3)] * 4
    assert [await calls_after(days) for days in (365, 8)] == [(3, 3), (0, 0)]


async def test_the_released_home_opens_whole(shared, home, model, new_user):
    with tarfile.open(shared / "released/4366292.tar.gz") as archive:
        archive.extractall(home.data.parent, filter="data")
    files = {path: path.read_bytes() for path in [home.settings, *home.workspace.rglob("*.md")]}

    def rows(db):
        tables = {name: columns for name, columns in tables_at(8).items() if name != "state"}
        return {
            name: [*map(tuple, db.execute(f"SELECT {', '.join(each)} FROM {name}"))]
            for name, each in tables.items()
        }

    with contextlib.closing(sqlite3.connect(home.database)) as db:
        released = rows(db)
    async with new_user.opened(home) as core:
        assert await core.records.store.run(rows) == released
        assert (await core.records.store.rows("PRAGMA user_version"))[0][0] == len(MIGRATIONS)
        assert len(await core.services.entries.all()) == len(released["entries"]) > 0
        assert (
            await core.features.of(MemoryFeature).memory.import_from(home.data.parent / "memory-export.json") == 0
        )
        assert [each.name.rpartition("-")[2] for each in core.records.backups.listed()] == ["migration.zip"]
        assert core.records.backups.notice == ""
    assert {path: path.read_bytes() for path in files} == files
