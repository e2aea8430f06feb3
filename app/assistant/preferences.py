"""The settings in force. They follow their file, and the other files that a person may edit."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from agents.platform.files import stamp
from app.assistant.tasks import Tasks
from app.errors import WardenError
from app.install import menu
from app.paths import Home
from app.settings import Settings
from app.settings_file import SettingsFile

_LOOK_EVERY = 1.0


class Preferences:
    """Holds the `current` settings, and applies them again whenever their file changes."""

    def __init__(
        self,
        home: Home,
        tasks: Tasks,
        apply: Callable[[Settings, Settings], Awaitable[None]],
        note: Callable[[str, str], None],
    ) -> None:
        """`apply` is given the settings before and after. `note` hears of a part, and what is wrong with it."""
        self._home = home
        self._tasks = tasks
        self._apply = apply
        self._note = note
        self._file = SettingsFile(home)
        self._applying = asyncio.Lock()
        self.current = self._file.load().settings

    async def set(self, key: str, value: object) -> None:
        await asyncio.to_thread(self._file.set, key, value)
        self._tasks.spawn(self.reload())

    async def reload(self) -> None:
        async with self._applying:
            loaded = await asyncio.to_thread(self._file.load)
            self._note("settings", loaded.problem)
            before = self.current
            self.current = loaded.settings
            if self.current.app.start_at_login != before.app.start_at_login:
                self._tasks.spawn(self._set_login())
            await self._apply(before, self.current)

    async def follow(
        self, loaded: Callable[[], None], others: Callable[[], object], lacked: Callable[[], Awaitable[bool]]
    ) -> None:
        """Loads the settings, calls `loaded`, and then keeps watch.

        It reloads when the file changes, when `others` returns something new, or when `lacked` says that something
        which was missing has come.
        """

        def stamps() -> object:
            return stamp(self._file.path), others()

        with contextlib.suppress(OSError):  # The defaults apply without a file.
            await asyncio.to_thread(self._file.ensure_exists)
        seen = await asyncio.to_thread(stamps)
        await self.reload()
        loaded()
        if self.current.app.start_at_login:  # The file may have been edited, or Warden moved, since.
            self._tasks.spawn(self._set_login())
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            saved = await asyncio.to_thread(stamps)
            if saved != seen or await lacked():
                seen = saved
                await self.reload()

    async def _set_login(self) -> None:
        try:
            await menu.start_at_login(self._home, self.current.app.start_at_login)
            self._note("login", "")
        except WardenError as error:
            self._note("login", f"Start at login is unchanged. {error}")
