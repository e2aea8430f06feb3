"""An index of the user's files, in a database of its own. It can always be made again."""

import asyncio
import contextlib
import logging
import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from agents.contracts.errors import ToolError
from agents.platform.child import apart, give_way

_FIRST_AFTER = 120
"""Seconds after the start, so that the first requests have the computer to themselves."""
_EVERY = 3600

T = TypeVar("T")
log = logging.getLogger(__name__)


class IndexFile:
    """Reads one index, and has a child process make it anew."""

    def __init__(self, path: Path, builder: str, arguments: Callable[[], tuple[Any, ...]]) -> None:
        """`builder` is a "module:function" that gets the index's path and then the `arguments`."""
        self.path = path
        self.waits = False
        """Whether the regular renewals are put off, as they are on battery."""
        self._builder = builder
        self._arguments = arguments
        self._renewal: asyncio.Task[None] | None = None

    async def read(self, query: Callable[[sqlite3.Connection], T]) -> T | None:
        """None while there is no index that can be read."""

        def read() -> T | None:
            with contextlib.suppress(sqlite3.Error), reading(self.path) as db:
                return query(db)
            return None

        return await asyncio.to_thread(read)

    async def renew(self, patience: float | None = None) -> bool:
        """Returns whether the renewal ended within `patience` seconds. If not, it goes on."""
        if not self._renewal or self._renewal.done():
            self._renewal = asyncio.create_task(self._build())
        return bool((await asyncio.wait([self._renewal], timeout=patience))[0])

    async def keep_fresh(self) -> None:
        await asyncio.sleep(_FIRST_AFTER)
        while True:
            if not self.waits:
                await self.renew()
            await asyncio.sleep(_EVERY)

    async def close(self) -> None:
        if self._renewal:
            self._renewal.cancel()
            await asyncio.wait([self._renewal])

    async def _build(self) -> None:
        try:
            await apart(self._builder, str(self.path), *await asyncio.to_thread(self._arguments))
        except ToolError as error:
            log.warning("%s wasn't renewed: %s", self.path.name, error)


def reading(path: Path) -> contextlib.closing[sqlite3.Connection]:
    return contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True))


@contextlib.contextmanager
def built_anew(path: Path) -> Iterator[sqlite3.Connection]:
    """In the child process: an empty database, which takes the index's place once it is whole."""
    give_way()
    for unfinished in path.parent.glob(f".{path.name}-*"):
        unfinished.unlink(missing_ok=True)
    descriptor, name = tempfile.mkstemp(prefix=f".{path.name}-", dir=path.parent)
    os.close(descriptor)
    with contextlib.closing(sqlite3.connect(name)) as db:
        db.execute("PRAGMA journal_mode = OFF")
        yield db
        db.commit()
    Path(name).replace(path)
