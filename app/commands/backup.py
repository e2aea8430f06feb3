"""`warden backup` and `warden restore`."""

import argparse
import asyncio
from pathlib import Path

from agents.services.backup.backups import Backups, moment_text
from app.commands.remote import WAIT_SECONDS, app_or_lock
from app.commands.terminal import put
from app.errors import NotFoundError, WardenError
from app.lock import Lock
from app.paths import Home
from app.storage import backups_of, opened_store
from app.terminal import tell


def backup(args: argparse.Namespace, home: Home) -> None:
    async def save(backups: Backups, chosen: Path) -> Path:
        with opened_store(home) as store:
            if not args.file:
                return await store.run_checked(lambda: backups.save("manual"))
            await store.run_checked(lambda: backups.save_to(chosen))
            return chosen

    chosen = Path(args.file or "").absolute()
    if not chosen.parent.is_dir():
        raise NotFoundError(f"There is no folder {chosen.parent}.")
    path = asyncio.run(save(backups_of(home), chosen))
    put(args, {"file": str(path)}, f"Saved a backup as {path}.")


def restore(args: argparse.Namespace, home: Home) -> None:
    home.create()
    backups = backups_of(home)
    given = Path(args.file).absolute() if args.file else None
    if given and not given.is_file():
        raise NotFoundError(f"There is no file {given}.")
    if not given and not backups.listed():
        raise NotFoundError(f"There is no backup in {backups.folder}.")
    path, at = backups.check(given)
    lock = Lock(home.lock)
    if asyncio.run(_ended_the_app(home, lock)):
        tell("Warden was running, so it has quit. Start it again when this is done.")
    before = backups.restore(path)
    record = {"file": str(path), "at": at.isoformat(), "before": str(before)}
    put(args, record, f"Restored the backup of {moment_text(at)}. What was there before is saved as {before}.")


async def _ended_the_app(home: Home, lock: Lock) -> bool:
    """Quits the app if it is running, and returns whether it was. Either way, `lock` is held afterwards."""
    if not (app := await app_or_lock(home, lock)):
        return False
    await app.call("Quit")
    app.close()
    for _ in range(WAIT_SECONDS * 10):
        if lock.try_acquire():
            return True
        await asyncio.sleep(0.1)
    raise WardenError("The running Warden didn't quit, so nothing was restored. Quit it, and try again.")
