"""The alerts that events carry, and which of them have fallen due."""

import re
from datetime import datetime, timedelta

from agents.contracts.events import Due
from agents.features.calendar.agenda import Agenda
from agents.features.calendar.wording import when_text
from agents.language.durations import parse_duration
from agents.language.periods import Period
from agents.language.translation import tr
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


async def due(agenda: Agenda, since: datetime, now: datetime, usual: int) -> list[Due]:
    """The alerts that fell due after `since`, for events that aren't over. One missed in sleep comes late.

    An event without an alert of its own gets one `usual` seconds ahead, unless it lasts all day or is read-only.
    """
    alerting = await agenda.with_alerts()
    found = []
    with_their_own = await agenda.during(Period(now, now + LONGEST + timedelta(1), ""), list(alerting))
    soon = await agenda.during(Period(now, now + timedelta(seconds=usual + 1), "")) if usual else []
    others = [each for each in soon if each.item not in alerting and each.writable and not each.all_day]
    for event in (*with_their_own, *others):
        leads = _leads(alerting[event.item], event.which) if event.item in alerting else {usual}
        moments = (event.start.timestamp() - lead for lead in leads)
        if any(since.timestamp() < moment <= now.timestamp() for moment in moments):
            text = tr(
                "{event} is {when}.", event=event.name[:120], when=when_text(event.start, event.all_day, now.date())
            )
            found.append(Due(text, discreet=tr("You have an event coming up.")))
    return found
