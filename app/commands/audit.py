import argparse
import asyncio
import json
from typing import Any

from agents.gate.audit import Audit
from agents.store import Store
from app import wiring
from app.commands.terminal import put
from app.paths import Home


def run(args: argparse.Namespace, home: Home) -> None:
    if not home.database.exists():
        return
    store = Store(home.database)
    audit = Audit(store, wiring.now)
    try:
        entries = asyncio.run((audit.transcript if args.messages else audit.latest)(args.limit))
    finally:
        store.close()
    for entry in entries:
        put(args, entry, f"{entry['at']}  {_line(entry)}")


def _line(entry: dict[str, Any]) -> str:
    if "speaker" in entry:
        return f"{entry['speaker']:6}  {' '.join(entry['text'].split())}"
    arguments = json.dumps(entry["args"], ensure_ascii=False)[:200]
    undo = f"  (undo {entry['undo']})" if entry["undo"] else ""
    return f"{entry['outcome'] or 'unfinished':10}  {entry['tool']} {arguments}{undo}"
