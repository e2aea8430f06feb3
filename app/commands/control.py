"""The commands that control the running app: show, galaxy, prompt, talk, stop, quit and status."""

import argparse
import asyncio
import json

from app.commands.remote import App
from app.commands.terminal import put
from app.errors import NotFoundError, WardenError
from app.lock import Lock
from app.paths import Home
from app.terminal import tell


def run(args: argparse.Namespace, home: Home) -> None:
    asyncio.run(_drive(args, home))


async def _drive(args: argparse.Namespace, home: Home) -> None:
    app = App(home)
    if not await app.is_running():
        raise NotFoundError("Warden isn't running. Start it with `warden`.")
    if args.command in ("show", "galaxy", "prompt"):
        await app.show("main" if args.command == "show" else args.command)
    elif args.command in ("talk", "dictate", "stop"):
        await app.call(args.command.title())
    status = json.loads((await app.call("Status"))[0])
    if args.command == "quit":
        await app.call("Quit")
        await _wait_until_ended(home)
    app.close()
    if args.json or args.command == "status":
        put(args, status, status["state"])
    if not args.json and args.command == "status":
        for problem in status["problems"].values():
            tell(problem)


async def _wait_until_ended(home: Home) -> None:
    """Waits until the app has ended, so that a script may start Warden again at once."""
    lock = Lock(home.lock)
    for _ in range(300):
        if lock.try_acquire():
            lock.release()
            return
        await asyncio.sleep(0.1)
    raise WardenError(f"Warden was asked to quit but is still running. {home.log} may say why.")
