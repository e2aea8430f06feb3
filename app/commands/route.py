"""`warden route`: shows which call the reflexes make of each line of standard input."""

import argparse
import json
from datetime import datetime

from app import local_time
from app.commands.terminal import complain, input_lines, put, settings_of
from app.errors import UsageError
from app.paths import Home
from app.reflexes import reflexes_for


def run(args: argparse.Namespace, home: Home) -> None:
    now = _moment(args.now) if args.now else local_time.now()
    reflexes = reflexes_for(settings_of(home).voice.language, home, complain)
    for line in input_lines():
        match = reflexes.match(line, now)
        if match is None:
            put(args, {"tool": None, "args": {}, "missing": []}, "(model)")
            continue
        lacks = f" (missing: {', '.join(match.missing)})" if match.missing else ""
        record = {"tool": match.tool, "args": dict(match.args), "missing": list(match.missing)}
        put(args, record, f"{match.tool} {json.dumps(record['args'], ensure_ascii=False)}{lacks}")


def _moment(text: str) -> datetime:
    """Reads `--now`, in the local zone where its offset allows, so that daylight saving applies to later dates."""
    zone = local_time.now().tzinfo
    try:
        given = datetime.fromisoformat(text)
        local = given.astimezone(zone) if given.tzinfo else given.replace(tzinfo=zone)
        return local if given.utcoffset() in (None, local.utcoffset()) else given
    except (ValueError, OverflowError):
        raise UsageError(f"--now needs a moment such as 2027-03-14T09:30:00+01:00, not {text[:60]!r}.") from None
