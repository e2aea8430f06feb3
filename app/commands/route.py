"""`warden route`: shows which call the reflexes make of each line of standard input."""

import argparse
import json
from datetime import datetime

from agents.contracts.match import Match, without_lookups
from app import local_time
from app.commands.terminal import complain, input_lines, put, settings_of
from app.errors import UsageError
from app.paths import Home
from app.reflexes import reflexes_for


def run(args: argparse.Namespace, home: Home) -> None:
    now = _moment(args.now) if args.now else local_time.now()
    reflexes = reflexes_for(settings_of(home).voice.language, home, complain)
    for line in input_lines():
        parts = without_lookups(reflexes.match(line, now))
        calls: list[dict[str, object]] = [
            {"tool": each.tool, "args": dict(each.args), "missing": [*each.missing]} for each in parts
        ]
        # No one call stands for several requests, so for them the usual fields stay empty.
        record: dict[str, object] = calls[0] if len(calls) == 1 else {"tool": None, "args": {}, "missing": []}
        several = {"requests": calls} if len(calls) > 1 else {}
        put(args, record | several, "; ".join(map(_line, parts)) or "(model)")


def _line(match: Match) -> str:
    lacks = f" (missing: {', '.join(match.missing)})" if match.missing else ""
    return f"{match.tool} {json.dumps(dict(match.args), ensure_ascii=False)}{lacks}"


def _moment(text: str) -> datetime:
    """Reads `--now`, in the local zone where its offset allows, so that daylight saving applies to later dates."""
    zone = local_time.now().tzinfo
    try:
        given = datetime.fromisoformat(text)
        local = given.astimezone(zone) if given.tzinfo else given.replace(tzinfo=zone)
        return local if given.utcoffset() in (None, local.utcoffset()) else given
    except (ValueError, OverflowError):
        raise UsageError(f"--now needs a moment such as 2027-03-14T09:30:00+01:00, not {text[:60]!r}.") from None
