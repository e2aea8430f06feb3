from collections.abc import Callable
from datetime import datetime
from typing import Literal

from agents.calls import Tier
from agents.schedule.wording import date_text, time_text
from agents.tools.tool import Action, Arguments, Tool


class ClockArguments(Arguments):
    action: Literal["time", "date"]


class ClockTool(Tool[ClockArguments]):
    name = "clock"
    description = "Tell the time or the date."
    cues = r"time\b|date\b|day\b|today|clock|month|year"
    arguments = ClockArguments

    def __init__(self, now: Callable[[], datetime]) -> None:
        self._now = now

    async def plan(self, args: ClockArguments) -> Action:
        async def tell() -> str:
            now = self._now()
            return f"It's {time_text(now)}." if args.action == "time" else f"It's {date_text(now)}, {now.year}."

        return Action(Tier.READ, f"Read the {args.action}", tell)
