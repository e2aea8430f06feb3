import argparse
import asyncio
import json

from agents.gate.audit import Audit
from agents.store import Store
from app import wiring
from app.commands.terminal import put
from app.paths import Home


def run(args: argparse.Namespace, home: Home) -> None:
    if not home.database.exists():
        return
    store = Store(home.database)
    try:
        entries = asyncio.run(Audit(store, wiring.now).latest(args.limit))
    finally:
        store.close()
    for entry in entries:
        arguments = json.dumps(entry["args"], ensure_ascii=False)[:200]
        put(args, entry, f"{entry['at']}  {entry['outcome'] or 'unfinished':10}  {entry['tool']} {arguments}")
