"""Turns WorkBench's calendar and mail tasks (Styles et al.) into exact tasks.

The calls that solve a task give the lines of the inventory that must come and go.
"""

import ast
import csv
import re
from datetime import datetime
from pathlib import Path

from app.bench.tasks.task import Event, Task
from app.errors import NotFoundError, UsageError

NOW = datetime.fromisoformat("2023-11-30")
Row = dict[str, str]


def tasks(folder: Path) -> list[Task]:
    """The even rows are the family workbench-even, and the others workbench-odd, so that half can be held out."""
    folder = folder / "workbench" if (folder / "workbench").is_dir() else folder
    try:
        events = {row["event_id"]: row for row in _rows(folder / "calendar_events.csv")}
        mails = {row["email_id"]: row for row in _rows(folder / "emails.csv")}
        world = {
            "events": [_event(row) for row in events.values()],
            "mail": [
                (row["sender/recipient"], row["subject"], _text(row["body"]), row["sent_datetime"])
                for row in mails.values()
            ],
        }
        return [
            Task.model_validate(
                {
                    "id": f"workbench-{number}",
                    "family": f"workbench-{'odd' if number % 2 else 'even'}",
                    "say": [_text(row["query"])],
                    "now": NOW,
                    "allow": ["."],
                    "exact": True,
                }
                | world
                | _changes(ast.literal_eval(row["answer"]), events, mails)
            )
            for number, row in enumerate(_rows(folder / "tasks.csv"))
        ]
    except FileNotFoundError as error:
        raise NotFoundError(f"There is no {error.filename}. Give the folder of WorkBench's CSV files.") from None
    except (KeyError, ValueError, SyntaxError, AttributeError) as error:
        raise UsageError(f"The files in {folder} aren't WorkBench's ({error!r}). Get a whole copy.") from None


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _text(field: str) -> str:
    return field.replace("\\n", "\n")


def _event(row: Row) -> Event:
    at = datetime.fromisoformat(row["event_start"])
    return Event(title=row["event_name"], at=at, minutes=int(row["duration"]), guests=(row["participant_email"],))


def _literal(text: str) -> str:
    return re.escape(" ".join(_text(text).split()))


def _line(kind: str, *fields: str) -> str:
    """A pattern for a line that begins with these fields."""
    return f"^{kind}: " + r" \| ".join(map(_literal, fields)) + r"(?: \||$)"


def _event_line(row: Row) -> str:
    return _line("event", row["event_name"], row["event_start"][:16], row["duration"], "", row["participant_email"])


def _changes(calls: list[str], events: dict[str, Row], mails: dict[str, Row]) -> dict[str, list[str]]:
    gains = []
    loses = []
    for call in calls:
        name, _, arguments = call.partition(".func(")
        given = dict(re.findall(r'(\w+)="(.*?)"(?=, \w+="|\)$)', arguments, re.DOTALL))
        event = events.get(given.get("event_id", ""), {})
        mail = mails.get(given.get("email_id", ""), {})
        match name:
            case "calendar.create_event":
                gains.append(_event_line(given))
            case "calendar.delete_event":
                loses.append(_event_line(event))
            case "calendar.update_event":
                loses.append(_event_line(event))
                gains.append(_event_line(event | {given["field"]: given["new_value"]}))
            case "email.delete_email":
                # The stand-in server numbers its messages from the last.
                identifier = f"<{len(mails) - list(mails).index(given['email_id'])}@example.test>"
                loses.append(_line("inbox", mail["sender/recipient"], mail["subject"], identifier))
            case "email.send_email":
                gains.append(_line("sent", given["recipient"], given["subject"], given["body"]))
            case "email.reply_email":
                gains.append(_line("sent", mail["sender/recipient"], f"Re: {mail['subject']}", given["body"]))
            case "email.forward_email":
                head = _line("sent", given["recipient"], f"Fwd: {mail['subject']}")
                gains.append(f"{head}.*{_literal(mail['body'])}")
            case _:
                raise ValueError(f"the call {name} is unknown")
    return {"gains": gains, "loses": loses}
