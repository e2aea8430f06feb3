"""List entries as VTODO. It runs in a child process."""

from datetime import UTC, datetime

import icalendar

from agents.platform.content_lines import one_line
from agents.services.accounts.calendars import ics
from agents.services.accounts.calendars.editing import around, touch
from agents.services.accounts.item_store import Prepared


def prepared(text: str) -> Prepared:
    """A task, ready to be stored. Its fact `open` holds its words.

    That fact is empty if the task is done, or if it repeats, since those are left to the program that made them.
    """
    try:
        with ics.unreadable():
            todo = ics.parsed(text).todos[0]
    except ValueError:
        return {"uid": "", "data": text, "words": "", "facts": {"open": ""}}
    closed = (
        str(todo.get("STATUS", "")).upper() in ("COMPLETED", "CANCELLED") or "COMPLETED" in todo or "RRULE" in todo
    )
    facts = {"open": "" if closed else one_line(todo.get("SUMMARY"), 1000)}
    return {"uid": str(todo.get("UID", "")), "data": text, "words": "", "facts": facts}


def prepare(texts: list[str], _today: str) -> list[Prepared]:
    return [prepared(text) for text in texts]


def written(new: list[str], done: list[str], _today: str) -> tuple[list[Prepared], list[Prepared]]:
    """Tasks for the `new` entries, and the tasks in `done` ticked off."""
    made = [
        around(icalendar.Todo(SUMMARY=icalendar.vText(each), STATUS=icalendar.vText("NEEDS-ACTION")))
        for each in new
    ]
    ticked = [icalendar.Calendar.from_ical(each.encode()) for each in done]
    for todo in (each for calendar in ticked for each in calendar.walk("VTODO")):
        todo["STATUS"] = icalendar.vText("COMPLETED")
        todo.add("COMPLETED", datetime.now(UTC).replace(microsecond=0))
        touch(todo)
    made_tasks = [prepared(each.to_ical().decode()) for each in made]
    ticked_tasks = [prepared(each.to_ical().decode()) for each in ticked]
    return made_tasks, ticked_tasks
