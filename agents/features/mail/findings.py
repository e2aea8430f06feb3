"""Tasks and events in new mail, found by pattern. Each is a sentence of the mail, and waits for the user."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from agents.language.days import take_day
from agents.language.moments import parse_when
from agents.language.plain import plain
from agents.platform.content_lines import one_line, unfolded
from agents.services.accounts.account import Account

RECENT = 7 * 86400
_KEPT_FOR = 30 * 86400
_MOST = 3
_TASK = re.compile(
    r"\b(?:(?:can|could|would|will) you(?: please)?|please|(?:don't forget|remember|you need) to) "
    r"(.{5,160}? (?:by|before) (.{3,40}))",
    re.IGNORECASE,
)
_EVENT = re.compile(
    r"\b(?:meet(?:ing)?|call|lunch|dinner|breakfast|coffee|appointment|interview|party|see you|reservation"
    r"|booked)\b"
)
_OFF = re.compile(r"n't\b|\b(?:not|cannot|cancell?ed|postponed|was|were|had|last|missed)\b")
_CLOCK = re.compile(r"\b\d\d?(?::\d\d)? ?[ap]m\b|\b\d\d?:\d\d\b|(?<=\bat )(?:noon|\d\d?(?= on\b|$))")
_OTHER_ZONE = re.compile(r"\b(?:utc|gmt|[ecmp][sd]?t|ces?t|bst|ist|jst)\b")


@dataclass(frozen=True)
class Finding:
    """A task, event or invitation that was found in a message, for the user to confirm or dismiss."""

    kind: str
    """task, event or invitation."""
    title: str
    sender: str
    quote: str
    at: str = ""
    data: str = ""
    """An invitation's calendar."""
    id: int = 0


def found_in(message: dict[str, Any], now: datetime) -> Iterator[Finding]:
    sender = message["from"][0] or message["from"][1]
    sent = datetime.fromtimestamp(message["at"], now.tzinfo)
    for data in message["invitations"]:
        text = data.decode(errors="replace")
        lines = unfolded(text)
        if "BEGIN:VEVENT" in lines and not {"METHOD:REPLY", "METHOD:COUNTER"} & set(lines):
            kind = "A cancellation" if "METHOD:CANCEL" in lines else "An invitation"
            yield Finding("invitation", message["subject"] or kind, sender, kind, data=text)
            return
    if message["bulk"]:
        return
    own = re.split(r"(?m)^(?:>|On .{5,200}wrote:|-- $|-+ ?Original Message)", message["text"][:5000])[0]
    for sentence in map(one_line, re.split(r"(?<![AaPp]\.[Mm]\.)(?<=[.!?])\s+|\n\s*\n", own)):
        words = plain(sentence)
        try:
            task = _TASK.search(sentence.replace("’", "'"))
            due = take_day(plain(task[2]), sent.date())[0] if task else None
            if task and due and due >= now.date():
                title = task[1].rstrip(".!? ")
                yield Finding("task", title[0].upper() + title[1:], sender, sentence)
            elif _EVENT.search(words) and not _OFF.search(words) and not _OTHER_ZONE.search(words):
                day, rest = take_day(words, sent.date())
                clock = _CLOCK.search(" ".join(rest.split())) if day else None
                when = parse_when(f"{day} {clock[0]}", sent) if clock else None
                if when and when.at and when.at > now:
                    title = re.sub(r"(?i)^(?:(?:re|fwd?): ?)+", "", message["subject"]) or f"Meeting with {sender}"
                    yield Finding("event", title[:200], sender, sentence, when.at.isoformat())
        except (ValueError, OverflowError):
            continue


def record(account: Account, messages: list[dict[str, Any]], now: datetime, db: sqlite3.Connection) -> None:
    """Stores the findings of recent messages. An answered one keeps its key, so that it doesn't come back."""
    db.execute("DELETE FROM findings WHERE found < ?", (now.timestamp() - _KEPT_FOR,))
    for message in messages:
        if message["at"] >= now.timestamp() - RECENT and message["from"][1].lower() != account.name.lower():
            for finding in list(found_in(message, now))[:_MOST]:
                key = hashlib.sha256(
                    f"{finding.kind}{finding.title}{finding.at}{finding.data}".encode()
                ).hexdigest()
                values = account.id, key, now.timestamp(), json.dumps(asdict(finding))
                db.execute("INSERT OR IGNORE INTO findings VALUES (NULL, ?, ?, ?, ?)", values)


def waiting(db: sqlite3.Connection) -> list[Finding]:
    rows = db.execute("SELECT id, waiting FROM findings WHERE waiting NOTNULL ORDER BY id DESC")
    return [Finding(**json.loads(text) | {"id": number}) for number, text in rows]


def settle(number: int, db: sqlite3.Connection) -> None:
    db.execute("UPDATE findings SET waiting = NULL WHERE id = ?", (number,))
