"""Times, as the pages word them."""

from datetime import datetime

from agents.language.wording import day_text, time_text
from app import local_time


def moment_text(timestamp: float) -> str:
    now = local_time.now()
    at = datetime.fromtimestamp(timestamp, now.tzinfo)
    return f"{time_text(at)} {day_text(at.date(), now.date())}"
