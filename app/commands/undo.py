import argparse
import asyncio
import json
from typing import Any

from agents.contracts.events import Origin
from app.commands.remote import writing
from app.commands.terminal import approve, put, settings_of
from app.errors import NotFoundError, WardenError
from app.paths import Home
from app.wiring import opened_core


def run(args: argparse.Namespace, home: Home) -> None:
    answer = asyncio.run(_undo(home, args.id))
    call = answer["calls"][0] if answer["calls"] else {"outcome": "failed", "tier": "reversible"}
    if args.json or call["outcome"] == "ok":
        put(args, answer, answer["reply"])
    if call["outcome"] != "ok":
        missing = call["outcome"] == "failed" and call["tier"] is None
        raise (NotFoundError if missing else WardenError)(answer.get("error") or answer["reply"])


async def _undo(home: Home, number: int | None) -> dict[str, Any]:
    async with writing(home) as app:
        if app:
            return dict(json.loads((await app.call("Undo", str(number or ""), seconds=None))[0]))
        async with opened_core(home, settings_of(home), approve, lambda _: None) as core:
            return (await core.undo(number, Origin.COMMAND)).as_json()
