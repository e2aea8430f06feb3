"""The alerts that events carry, and which of them have fallen due."""

import re
from datetime import datetime, timedelta

from agents.contracts.events import Due
from agents.features.calendar.agenda import Agenda
from agents.features.calendar.wording import when_text
from agents.language.durations import parse_duration
from agents.language.periods import Period
from agents.platform.content_lines import unfolded

LONGEST = timedelta(28)
_BEFORE_THE_START = re.compile(r"(?i)TRIGGER(?:;(?:RELATED=START|VALUE=DURATION))*:(?:-(P\w+)|PT0[MS])")


def _leads(data: str, which: str) -> set[int]:
    """The seconds by which the alerts come before the start. A changed occurrence has alerts of its own."""
    parts = [part.partition("END:VEVENT")[0] for part in "\n".join(unfolded(data)).split("BEGIN:VEVENT")[1:]]
    day = which[:10].replace("-", "")
    own = [part for part in parts if day and re.search(rf"RECURRENCE-ID[^\n]*:{day}", part)]
    lines = "".join(own or [part for part in parts if "RECURRENCE-ID" not in part]).splitlines()
    return {parse_duration(found[1] or "") or 0 for found in filter(None, map(_BEFORE_THE_START.fullmatch, lines))}


async def due(agenda: Agenda, since: datetime, now: datetime) -> list[Due]:
    """The alerts that fell due after `since`, for events that aren't over. One missed in sleep comes late."""
    alerting = await agenda.with_alerts()
    found = []
    for event in await agenda.during(Period(now, now + LONGEST + timedelta(1), ""), list(alerting)):
        moments = (event.start.timestamp() - lead for lead in _leads(alerting[event.item], event.which))
        if any(since.timestamp() < moment <= now.timestamp() for moment in moments):
            text = f"{event.name[:120]} is {when_text(event.start, event.all_day, now.date())}."
            found.append(Due(text, discreet="You have an event coming up."))
    return found
