"""`warden undo`: reverses the last reversible action, or the one with the given number."""

import argparse
import asyncio
import json
from typing import Any

from agents.features.undo.feature import UndoFeature
from app.channels.terminal import TerminalChannel
from app.commands.remote import writing
from app.commands.terminal import put, settings_of
from app.errors import NotFoundError, WardenError
from app.paths import Home
from app.wiring.opening import opened_core


def run(args: argparse.Namespace, home: Home) -> None:
    answer = asyncio.run(_undo(home, args.id))
    call = answer["calls"][0] if answer["calls"] else {"outcome": "failed", "tier": "reversible"}
    if args.json or call["outcome"] == "ok":
        put(args, answer, answer["reply"])
    if call["outcome"] != "ok":
        missing = call["outcome"] == "failed" and call["tier"] is None
        message = answer.get("error") or answer["reply"]
        if missing:
            raise NotFoundError(message)
        raise WardenError(message)


async def _undo(home: Home, number: int | None) -> dict[str, Any]:
    async with writing(home) as app:
        if app:
            return dict(json.loads((await app.call("Undo", str(number or ""), seconds=None))[0]))
        channel = TerminalChannel()
        async with opened_core(home, settings_of(home), channel) as core:
            return (await core.features.of(UndoFeature).undo(number, channel)).as_json()
