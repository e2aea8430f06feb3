"""Starts the app, or raises the window of the one that is running."""

import argparse
import asyncio
import logging
import os
import sys
import threading
from logging.handlers import RotatingFileHandler
from pathlib import Path

from agents.contracts.errors import StoreError
from agents.platform import flatpak
from app.commands.remote import app_or_lock
from app.errors import WardenError
from app.lock import Lock
from app.paths import Home


def run(args: argparse.Namespace, home: Home) -> None:
    lock = Lock(home.lock)
    if asyncio.run(_raised_another(home, lock, show=not args.hidden)):
        return
    if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        raise WardenError("There is no display. Start Warden from a desktop, or use `warden ask`.")
    _log_to(home)
    if flatpak.inside():
        from voice import streams

        streams.mark_own()
    from app.windows import launch

    ended = launch.run(home, hidden=args.hidden)
    if ended.to_restore:
        _restore(home, ended.to_restore)
    if ended.is_to_restart:
        os.execv(sys.executable, [sys.executable, "-P", "-m", "app"])


def _restore(home: Home, backup: Path) -> None:
    from app.storage import backups_of

    try:
        backups_of(home).restore(backup)
        home.notice.write_text("The backup is restored.")
    except (StoreError, OSError) as error:
        home.notice.write_text(f"The backup couldn't be restored. {error}")


async def _raised_another(home: Home, lock: Lock, *, show: bool) -> bool:
    app = await app_or_lock(home, lock)
    if app:
        if show:
            await app.show()
        app.close()
    return app is not None


def _log_to(home: Home) -> None:
    logging.raiseExceptions = False  # A log that can't be written, on a full disk, isn't worth a second error.
    file = RotatingFileHandler(home.log, maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(
        level=logging.WARNING, format="warden: %(message)s", handlers=[file, logging.StreamHandler()]
    )
    log_uncaught_exceptions()


def log_uncaught_exceptions() -> None:
    """Sends exceptions that nothing catches to the log.

    Qt's slots, threads and finalizers would print theirs to stderr, which nobody sees on a desktop. asyncio logs
    its own.
    """
    log = logging.getLogger(__name__)
    sys.excepthook = lambda _kind, error, _trace: log.error("Uncaught exception", exc_info=error)
    threading.excepthook = lambda failed: log.error("Uncaught exception in a thread", exc_info=failed.exc_value)
    sys.unraisablehook = lambda failed: log.error("Uncaught exception in a finalizer", exc_info=failed.exc_value)
