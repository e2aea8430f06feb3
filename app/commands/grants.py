"""`warden grants`: lists or revokes what the user has allowed for this session."""

import argparse
import asyncio
import contextlib
import json
from typing import Any

from app.commands.remote import App
from app.commands.terminal import put
from app.errors import NotFoundError
from app.paths import Home
from app.terminal import tell


def run(args: argparse.Namespace, home: Home) -> None:
    grants = asyncio.run(_ask(home, args))
    prefix = "Revoked " if args.action == "revoke" else ""
    for grant in grants:
        put(args, grant, f"{prefix}{grant['id']}  {grant['scope']}")
    if not grants:
        tell("Nothing is allowed for this session.")


async def _ask(home: Home, args: argparse.Namespace) -> list[dict[str, Any]]:
    with contextlib.closing(App(home)) as app:
        if await app.is_running():
            call = ("Revoke", str(args.id or "")) if args.action == "revoke" else ("Grants",)
            return list(json.loads((await app.call(*call))[0]))
    if args.id:
        raise NotFoundError("Warden isn't running, and its grants ended with it.")
    return []
