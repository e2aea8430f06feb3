"""How long a busy server wants to be left alone."""

import contextlib
from email.utils import parsedate_to_datetime


def seconds_in(retry_after: str, now: float) -> float:
    """Reads a Retry-After header, which has either seconds or a date. It gives 0 for anything else."""
    with contextlib.suppress(ValueError, OverflowError):
        if retry_after.isdecimal():
            return float(int(retry_after))
        return max(0, parsedate_to_datetime(retry_after).timestamp() - now)
    return 0
