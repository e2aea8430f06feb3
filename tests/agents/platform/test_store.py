import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from agents.contracts.errors import StoreError
from agents.platform.store import Store, set_state


@pytest.mark.parametrize("fault", ["newer Warden", "warden restore"])
async def test_a_database_that_cannot_be_used_is_left_as_it_is(tmp_path, fault):
    path = tmp_path / "warden.db"
    if fault == "newer Warden":
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 999")
    else:
        path.write_bytes(b"no database" * 100)
    before = path.read_bytes()
    with closing(Store(path)) as store, pytest.raises(StoreError, match=fault):
        await store.recall("muted")
    assert path.read_bytes() == before


async def test_work_outlives_its_cancelled_caller_and_a_failure_is_one_line_in_the_log(tmp_path, caplog):
    go_on = threading.Event()
    with closing(Store(tmp_path / "warden.db")) as store:
        store.run(lambda _: go_on.wait())
        store.run(lambda db: set_state(db, "muted", "yes")).cancel()
        store.run(lambda db: db.execute("DELETE FROM absent")).cancel()
        await asyncio.sleep(0)
        go_on.set()
        assert await store.recall("muted") == "yes"
    assert [("no such table" in each.message, bool(each.exc_info)) for each in caplog.records] == [(True, False)]
