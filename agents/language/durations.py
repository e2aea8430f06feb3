"""Lengths of time, from people's words or from ISO 8601."""

import re

from agents.language.numbers import with_digits

_SECONDS = {"w": 604800, "d": 86400, "h": 3600, "m": 60, "s": 1}
_FRACTIONS = {"half": 0.5, "1/2": 0.5, "quarter": 0.25, "1/4": 0.25, "3 quarters": 0.75, "3/4": 0.75}
_FRACTION = r"3 quarters|half|quarter|1/2|1/4|3/4"
_UNIT = r"weeks?|days?|hours?|hrs?|minutes?|mins?|seconds?|secs?|(?<=\d)[hms]|(?<=\d )[hms]"
_PART = (
    # "A second timer" is another timer, not one of a second.
    r"(?!(?:a|an) second (?:timer|alarm))"
    rf"(?:(?:(?P<whole>\d+) (?:and )?)?(?:(?:a|1) )?(?P<fraction>{_FRACTION})(?: of)?(?: an?)? "
    r"|(?P<count>\d+(?:\.\d+)?|\.\d+) ?(?:more |extra )?|(?P<one>an?|another) |(?P<couple>a couple)(?: of)? )"
    rf"(?P<unit>{_UNIT})(?![a-z])"
    rf"(?: and (?:a |1 )?(?P<extra>{_FRACTION})(?! (?:of |an? )*(?:{_UNIT})))?"
)
_PARTS = re.compile(_PART)
_UNNAMED = re.sub(r"\?P<\w+>", "?:", _PART)
DURATION = re.compile(rf"(?<![\w./:,-]){_UNNAMED}(?:,? ?(?:and )?{_UNNAMED})*")
"""A length of time, in lower-case text whose numbers are digits."""

_ISO = re.compile(r"p(?:(\d+)w)?(?:(\d+)d)?(?:t(?:(\d+(?:\.\d+)?)h)?(?:(\d+(?:\.\d+)?)m)?(?:(\d+)s)?)?")


def parse_duration(text: str) -> int | None:
    """The seconds in `text`, or None unless all of it is one length of time."""
    text = re.sub(r"(?<=\w)-(?=[a-z])", " ", with_digits(" ".join(text.lower().split())))
    if len(text) > 100:
        return None
    if (iso := _ISO.fullmatch(text)) and any(iso.groups()):
        return round(sum(float(n or 0) * size for n, size in zip(iso.groups(), _SECONDS.values(), strict=True)))
    if not DURATION.fullmatch(text):
        return None
    total = 0.0
    larger = float("inf")
    for part in _PARTS.finditer(text):
        size = _SECONDS[part["unit"][0]]
        if size >= larger:  # "5 minutes, 10 minutes" is a correction or a list, not a sum.
            return None
        count = float(part["whole"] or part["count"] or 0)
        if part["one"]:
            count += 1
        if part["couple"]:
            count += 2
        total += (count + _FRACTIONS.get(part["fraction"], 0) + _FRACTIONS.get(part["extra"], 0)) * size
        larger = size
    return round(total)


def parse_shift(text: str) -> int | None:
    """The seconds in words such as "an hour later". Those of "2 days earlier" are negative."""
    if (found := re.fullmatch(r"(?:by )?(.+) (later|earlier)", text)) and (seconds := parse_duration(found[1])):
        return seconds if found[2] == "later" else -seconds
    return None
