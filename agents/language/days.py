"""Days, from people's words. Patterns are for lower-case text whose numbers are digits."""

import re
from calendar import monthrange
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from agents.language.wording import MONTHS, WEEKDAYS

WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)}|mon|tues?|wed|thu|thurs?|fri)"
_MONTH = rf"(?:{'|'.join(MONTHS)}|sept|{'|'.join(month[:3] for month in MONTHS)})"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_NTH = {word: number for number, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|(?:[23]0 )?(?:{'|'.join(_NTH)}))"
_NUMBER = rf"(?:{ORDINAL}|\d\d?(?![\d:.]| ?[ap]m\b| o'?clock))"
_YEAR = r"(?: (?P<year>20\d\d))?"
_OFFSETS = {"today": 0, "tomorrow": 1, "yesterday": -1, "day after tomorrow": 2, "day before yesterday": -2}
_SPAN = r"(?P<count>\d{1,4}|an?) (?P<unit>day|week|month|year)s?"
_FORMS = (
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    rf"(?:(?P<weekday>{WEEKDAY}) )?(?P<month>{_MONTH}) ?(?:the )?(?P<day>{_NUMBER}){_YEAR}",
    rf"(?:(?P<weekday>{WEEKDAY}) )?(?:the )?(?P<day>{_NUMBER}) (?:of )?(?P<month>{_MONTH}){_YEAR}",
    rf"(?:the )?(?P<day>{ORDINAL}) of (?P<which>this|next) month",
    rf"(?:(?P<weekday>{WEEKDAY}) )?the (?P<day>{ORDINAL})",
    rf"(?:in )?{_SPAN} (?:from|after) (?P<named>today|now|tomorrow)",
    rf"in {_SPAN}(?: time)?",
    rf"{_SPAN} (?P<ago>ago)",
    rf"(?:the )?(?P<named>{'|'.join(sorted(_OFFSETS, key=len, reverse=True))})",
    rf"(?P<weekday>{WEEKDAY}) (?:of )?(?P<week>this|next) week",
    rf"(?P<week>this|next) week (?:on )?(?P<weekday>{WEEKDAY})",
    rf"(?:(?:this )?coming |(?P<which>this|next) )?(?P<weekday>{WEEKDAY})",
)
_HOLIDAYS = {
    "(?:christmas|xmas) eve": "december 24",
    "(?:christmas|xmas) day": "december 25",
    "boxing day": "december 26",
    "new year'?s eve": "december 31",
    "new year'?s day": "january 1",
    "valentine'?s day": "february 14",
}
FEASTS = {"christmas": "december 25", "xmas": "december 25", "halloween": "october 31", "new year": "january 1"}
"""Names that mean a day only where a day is asked about. "At Christmas" may be any of several."""
OCCASION = re.compile(
    r"(?i)\b(?:on|by|over) (?:\S+ ){0,3}?(?:christmas|xmas|easter|halloween|thanksgiving|birthday|anniversary"
    r"|pay ?day|holiday|\w+['’]s (?:day|eve|night)|(?<!same )(?<!that )(?<!this )(?<!the )day)\b(?! (?:party|cake))"
)
"""A day that is named for what happens on it, such as "on my birthday". Only the user knows the date of most."""
_PATTERNS = [re.compile(rf"(?<![\w:./-]){form}(?![\w/-])") for form in _FORMS]


def weekday_of(word: str) -> int:
    return [day[:3] for day in WEEKDAYS].index(word[:3])


def ordinal_of(words: str) -> int:
    return sum(_NTH.get(word) or int(re.sub(r"\D", "", word)) for word in words.split())


def take_day(text: str, today: date) -> tuple[date | None, str]:
    """The first day that `text` names, and the rest of it. Raises ValueError for one that doesn't exist."""
    for name, day in _HOLIDAYS.items():
        text = re.sub(rf"\b{name}\b", day, text)
    for pattern in _PATTERNS:
        if match := pattern.search(text):
            return _resolved(match.groupdict(""), today), f"{text[: match.start()]} {text[match.end() :]}"
    return None, text


def _resolved(said: dict[str, str], today: date) -> date:
    if "day" in said:
        day = _dated(said, today)
        if said.get("weekday") and weekday_of(said["weekday"]) != day.weekday():
            raise ValueError("the weekday and the date differ")
        return day
    if "weekday" in said:
        ahead = weekday_of(said["weekday"]) - today.weekday()
        if "next" in (said.get("week"), said.get("which")):
            return today + timedelta(ahead + 7)
        return today + timedelta(ahead if said.get("week") else ahead % 7)
    day = today + timedelta(_OFFSETS.get(said.get("named", ""), 0))
    count = 0
    if "count" in said:
        count = int(said["count"]) if said["count"].isdecimal() else 1
    days, months = {"day": (1, 0), "week": (7, 0), "month": (0, 1), "year": (0, 12)}[said.get("unit", "day")]
    return day + relativedelta(days=days, months=months) * (-count if "ago" in said else count)


def _dated(said: dict[str, str], today: date) -> date:
    number = ordinal_of(said["day"])
    name = said.get("month", "")
    month: int | str = ""
    if name.isdecimal():
        month = int(name)
    elif name:
        month = [each[:3] for each in MONTHS].index(name[:3]) + 1
    if said.get("year"):
        return date(int(said["year"]), int(month), number)
    if said.get("which"):
        return (today + relativedelta(months=1 if said["which"] == "next" else 0)).replace(day=number)
    for ahead in range(12 * 8):
        first = today.replace(day=1) + relativedelta(months=ahead)
        exists = month in ("", first.month) and number <= monthrange(first.year, first.month)[1]
        if exists and first.replace(day=number) >= today:
            return first.replace(day=number)
    raise ValueError("there is no such day")
