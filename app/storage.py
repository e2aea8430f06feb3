"""A home's database and backups, for the commands that don't start the whole assistant."""

import contextlib
from collections.abc import Callable, Iterator

from agents.platform.store import Store
from agents.services.backup.archive import Stored
from agents.services.backup.backups import Backups
from app import local_time
from app.lock import Lock
from app.paths import Home


def backups_of(home: Home, on_notice: Callable[[str], None] = lambda _: None) -> Backups:
    return Backups(Stored(home.database, home.config, home.workspace), lambda: local_time.now(), on_notice)


@contextlib.contextmanager
def opened_store(home: Home) -> Iterator[Store]:
    """Opens the database, and mends it if it is damaged. If another Warden is running, that one mends it."""
    home.create()
    lock = Lock(home.lock)
    store = Store(home.database, backups_of(home) if lock.try_acquire() else None)
    try:
        yield store
    finally:
        store.close()
        lock.release()
