"""`warden audit`: lists the latest tool calls, or the latest messages."""

import argparse
import asyncio
import json
from typing import Any

from agents.gate.audit import Audit
from app import local_time
from app.commands.terminal import put
from app.paths import Home
from app.storage import opened_store


def run(args: argparse.Namespace, home: Home) -> None:
    if not home.database.exists():
        return
    with opened_store(home) as store:
        audit = Audit(store, local_time.now)
        read = audit.transcript if args.messages else audit.latest
        entries = asyncio.run(read(args.limit))
    for entry in entries:
        put(args, entry, f"{entry['at']}  {_line(entry)}")


def _line(entry: dict[str, Any]) -> str:
    if "speaker" in entry:
        return f"{entry['speaker']:6}  {' '.join(entry['text'].split())}"
    arguments = json.dumps(entry["args"], ensure_ascii=False)[:200]
    undo = f"  (undo {entry['undo']})" if entry["undo"] else ""
    return f"{entry['outcome'] or 'unfinished':10}  {entry['tool']} {arguments}{undo}"
