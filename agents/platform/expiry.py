"""The time by which old records expire. A clock that has jumped ahead isn't believed at once."""

import sqlite3
from datetime import datetime

from agents.platform.store import number, set_state

_DAY = 86400
_LONGEST_STEP = 3 * _DAY
_BELIEVED_AFTER = 7 * _DAY
_LONGEST_WAIT = 90 * _DAY
"""A second jump of more than this starts the wait again."""
_BELIEVED = "clock.believed"
_JUMPED = "clock.jumped"


def believed(db: sqlite3.Connection, now: datetime) -> datetime:
    """The time to expire records by, which is `now` unless the clock has jumped ahead.

    After a jump of over three days, it stays where it was, until the clock has kept to its time for a week. A long
    holiday looks the same as a wrong clock, so records then stay up to a week longer.
    """
    moment = int(now.timestamp())
    (logged,) = db.execute("SELECT CAST(strftime('%s', max(at)) AS INTEGER) FROM transcript").fetchone()
    trusted = number(db, _BELIEVED) or logged or moment
    jumped = number(db, _JUMPED)
    if moment - trusted <= _LONGEST_STEP or (jumped and _BELIEVED_AFTER <= moment - jumped <= _LONGEST_WAIT):
        trusted = moment
        jumped = 0
    elif not 0 <= moment - jumped <= _BELIEVED_AFTER:
        jumped = moment
    for key, value in ((_BELIEVED, trusted), (_JUMPED, jumped)):
        set_state(db, key, value)
    return datetime.fromtimestamp(trusted, now.tzinfo)
