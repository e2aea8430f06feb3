"""Repetition by a cron expression, in the user's time zone."""

import re
from dataclasses import dataclass
from datetime import datetime, time

from cronsim import CronSim, CronSimError

from agents.contracts.errors import RefusedError
from agents.language.wording import time_text

_FORM = re.compile(r"(?:cron[ =:] ?)?((?:[\d*][\w*/,#-]* ){2}[\w*/,#-]+ [\w*/,#-]+ [\w*/,#-]+)", re.IGNORECASE)
_NAMED = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}
_HOW = "It has five fields: minute, hour, day of the month, month and day of the week."


@dataclass(frozen=True)
class Cron:
    """A repetition that is given by a cron expression of five fields."""

    expression: str

    @classmethod
    def of_rule(cls, text: str) -> "Cron | None":
        """Returns None for what doesn't look like a cron expression, and raises RefusedError for a wrong one."""
        text = " ".join(text.split())
        found = _FORM.fullmatch(_NAMED.get(text.lower(), text))
        if not found or not re.search(r"\*|^[\d ,/-]+$", found[1]):
            if "*" in text:
                raise RefusedError(f"{text[:60]!r} isn't a cron expression. {_HOW}")
            return None
        try:
            next(CronSim(found[1], datetime.fromisoformat("2001-01-01")))
        except (CronSimError, StopIteration, ValueError) as error:
            cause = str(error).lower() or "it never comes"
            raise RefusedError(f"The cron expression {text[:60]!r} is wrong: {cause}. {_HOW}") from None
        return cls(found[1])

    @property
    def rule(self) -> str:
        return f"CRON={self.expression}"

    @property
    def keeps_clock(self) -> bool:
        return not any(field.startswith("*") for field in self.expression.split()[:2])

    def __str__(self) -> str:
        words = CronSim(self.expression, datetime.fromisoformat("2001-01-01")).explain()
        words = re.sub(r"\b\d\d:\d\d\b", lambda found: time_text(time.fromisoformat(found[0])), words)
        return words[0].lower() + words[1:]

    def after(self, start: datetime, moment: datetime) -> datetime:
        """Returns the first time later than `moment`.

        A time that the clocks skip comes just after the gap, and one that they repeat comes once.
        """
        times = CronSim(self.expression, moment)
        return next(each for each in times if each.timestamp() > moment.timestamp())
