import sqlite3
from contextlib import closing

import pytest

from agents.errors import StoreError
from agents.store import Store


@pytest.mark.parametrize("fault", ["newer Warden", "Restore it"])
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
