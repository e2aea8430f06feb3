"""The time on this computer. Call it as `local_time.now()`, so that a test can put its own clock in its place."""

import time
from datetime import datetime

from dateutil import tz


def now() -> datetime:
    time.tzset()  # A laptop changes its time zone while Warden runs.
    return datetime.now(tz.tzlocal())
