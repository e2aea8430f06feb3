"""The running app, as a command sees it."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from agents.platform.bus import Bus, BusError
from app.errors import NotFoundError, UsageError, WardenError
from app.lock import Lock
from app.paths import APP_ID, BUS_PATH, Home

WAIT_SECONDS = 60


class App:
    """Calls the running app's methods over D-Bus, and raises its errors again in this process."""

    def __init__(self, home: Home, address: str | None = None) -> None:
        self._name = home.bus_name
        self._bus = Bus(address)

    async def is_running(self) -> bool:
        try:
            return bool((await self._bus.daemon("NameHasOwner", "s", self._name))[0])
        except BusError:
            return False

    async def call(self, method: str, *texts: str, seconds: float | None = 20) -> list[Any]:
        sendable = [text.replace("\0", "").encode(errors="replace").decode() for text in texts]
        try:
            return await self._bus.call(
                self._name, BUS_PATH, f"{APP_ID}.{method}", "s" * len(texts), *sendable, seconds=seconds
            )
        except BusError as error:
            for kind in (WardenError, UsageError, NotFoundError):
                if error.name == f"{APP_ID}.{kind.__name__}":
                    raise kind(str(error)) from None
            raise WardenError(f"The running Warden didn't answer: {error}") from error

    async def show(self, window: str = "main") -> None:
        """Brings one of the windows to the front, with the right to do so that the launcher gave."""
        await self.call("Activate", window, os.environ.get("XDG_ACTIVATION_TOKEN", ""))

    def close(self) -> None:
        self._bus.close()


async def app_or_lock(home: Home, lock: Lock) -> App | None:
    """The running app, or None once `lock` is held instead."""
    app = App(home)
    home.create()
    for _ in range(WAIT_SECONDS * 10):
        if lock.try_acquire():
            app.close()
            return None
        if await app.is_running():
            return app
        await asyncio.sleep(0.1)
    raise WardenError(
        f"Another Warden is using {home.data} and can't be reached over D-Bus. Quit it, or wait for it to finish."
    )


@asynccontextmanager
async def writing(home: Home) -> AsyncIterator[App | None]:
    """The app to write through, or None while this process holds the home's lock and may write itself."""
    lock = Lock(home.lock)
    app = await app_or_lock(home, lock)
    try:
        yield app
    finally:
        lock.release()
        if app:
            app.close()
