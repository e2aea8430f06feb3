"""English numbers, units and shorthand, in the words that people say for them."""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction

from num2words import num2words

Rule = tuple[str, str | Callable[[re.Match[str]], str]]

_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_CURRENCIES = {"$": ("dollar", "cent", "cents"), "€": ("euro", "cent", "cents"), "£": ("pound", "penny", "pence")}
_SHORTHAND = {
    "Dr": "Doctor", "Mr": "Mister", "Mrs": "Missus", "Ms": "Miz", "Prof": "Professor", "vs": "versus",
    "e.g": "for example", "i.e": "that is", "etc": "et cetera", "approx": "approximately",
}  # fmt: skip
_UNITS = {
    "KB": "kilobyte", "kB": "kilobyte", "MB": "megabyte", "GB": "gigabyte", "TB": "terabyte", "km": "kilometre",
    "cm": "centimetre", "mm": "millimetre", "kg": "kilogram", "ms": "millisecond", "g": "gram", "mg": "milligram",
    "ml": "millilitre", "mL": "millilitre", "lb": "pound", "lbs": "pound", "oz": "ounce", "mi": "mile",
    "tsp": "teaspoon", "tbsp": "tablespoon", "min": "minute", "mins": "minute", "hr": "hour", "hrs": "hour",
    "kWh": "kilowatt hour", "kW": "kilowatt", "GHz": "gigahertz", "MHz": "megahertz", "Hz": "hertz", "ft": "foot",
    "mph": "mile per hour", "km/h": "kilometre per hour", "Mbps": "megabit per second",
}  # fmt: skip
_SCALES = {"k": "thousand", "m": "million", "mn": "million", "b": "billion", "bn": "billion", "t": "trillion"}
_STREETS = {"Dr": "Drive", "St": "Street", "Ave": "Avenue", "Rd": "Road", "Blvd": "Boulevard", "Ln": "Lane"}
_ROMAN = {"I": 1, "V": 5, "X": 10}
_NUMERAL = r"(?=[XVI]{2}|V\b)X{0,2}(?:IX|IV|V?I{0,3})"
_COUNTED = "War|Chapter|Part|Act|Volume|Book|Phase|Stage|Type|Class|Level|Title|Section|Article|Episode|Grade|Bowl"
_RULERS = (
    "Henry|Edward|George|William|Charles|James|Richard|Elizabeth|Mary|Louis|Philip|Frederick|Peter|Nicholas"
    "|Alexander|Ivan|Napoleon|Leo|Pius|Paul|John|Benedict|Gregory|Francis|Catherine|Ramesses|Wilhelm|Felipe"
)
_BEFORE_A_CODE = (
    r"(?i:\b(?:code|pin|passcode|zip|postcode|extension|ext|phone|mobile|fax|call|dial|reference|ref|order|invoice"
    r"|account|ticket|tracking|confirmation|serial|id|ending(?: in)?|number)\b\.?(?: number)?(?: is| was|:)? #?|#)"
)
_AMOUNT = r"\d+(?:,\d{3})*(?:\.\d+)?"


def _count(number: str, noun: str, plural: str = "") -> str:
    first, per, rest = noun.partition(" per ")
    if noun == "foot":
        usual = "feet"
    elif noun.endswith("z"):
        usual = noun
    else:
        usual = f"{first}s{per}{rest}"
    return f"{number} {noun if number == '1' else plural or usual}"


def _scale(suffix: str | None) -> str:
    return f" {_SCALES.get(suffix.strip().lower(), suffix.strip())}" if suffix else ""


def _money(match: re.Match[str]) -> str:
    unit, small, smalls = _CURRENCIES[match[1]]
    whole = match[2]
    part = match[3] or ""
    if match[4] or len(part) not in (0, 2):
        return f"{whole}{'.' + part if part else ''}{_scale(match[4])} {unit}s"
    change = _count(str(int(part)), small, smalls) if part.strip("0") else ""
    if not change:
        return _count(whole, unit)
    return change if whole == "0" else f"{_count(whole, unit)} and {change}"


def _digits(code: str) -> str:
    """Spells out a code one digit at a time, with a pause between groups."""
    groups = re.findall(r"\d+", code)
    if len(groups) == 1 and len(groups[0]) > 6:
        groups = re.findall(r"\d{4}$|\d{1,3}?(?=(?:\d{3})*\d{4}$)", groups[0])
    said = ", ".join(" ".join(num2words(int(digit)) for digit in group) for group in groups)
    return f"plus {said}" if code.startswith("+") else said


def _phone(match: re.Match[str]) -> str:
    return _digits(match[0]) if sum(map(str.isdigit, match[0])) >= 7 else match[0]


def _fraction(match: re.Match[str]) -> str:
    """Words for a fraction. "24/7" and "3/15" stay as they are, as does what follows a word for a date."""
    top, bottom = int(match[2]), int(match[3])
    dated = re.search(r"(?i)\b(?:on|by|until|due|day),? $", match.string[: match.start()])
    if dated or not 0 < top < bottom or bottom not in (2, 3, 4, 5, 8, 16) or Fraction(top, bottom).numerator != top:
        return match[0]
    part = {2: "half", 4: "quarter"}.get(bottom) or num2words(bottom, to="ordinal")
    words = f"{'an' if bottom == 8 else 'a'} {part}" if top == 1 else f"{top} {part}s"
    return f"{match[1]} and {words}" if match[1] else words


def _roman(numeral: str) -> int:
    values = [_ROMAN[each] for each in numeral]
    return sum(
        -value if value < following else value for value, following in zip(values, [*values[1:], 0], strict=True)
    )


def _clock(match: re.Match[str]) -> str:
    hour = int(match[1])
    minute = int(match[2] or 0)
    half = (match[3] or "").lower()
    if minute >= 10:
        minutes = num2words(minute)
    elif minute:
        minutes = f"oh {num2words(minute)}"
    else:
        minutes = ""
    suffix = {"a": "ay em", "p": "pee em"}.get(half, "" if minute else "o'clock")
    return " ".join(filter(None, (num2words(hour), minutes, suffix)))


def _iso_date(match: re.Match[str]) -> str:
    return f"{_MONTHS.split('|')[int(match[2]) - 1]} {int(match[3])}, {match[1]}"


_SUFFIX = r"( (?:thousand|million|billion|trillion)|(?i:bn|mn|[kmbt])\b| bn\b)?"
RULES: tuple[Rule, ...] = (
    (r"\b(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])\b", _iso_date),
    (r"(?<=\d)([½¼¾⅓⅔⅛])", r" \1"),
    (r"[½¼¾⅓⅔⅛]", lambda m: unicodedata.normalize("NFKD", m[0]).replace("⁄", "/")),
    # Phone numbers: with a country's code or an area's, or in groups that no quantity has.
    (r"(?<![\w.,])(?:\+\d{1,3}[ .-]?\(?|\(\d{2,5}\) ?|0(?=\d))\d+\)?(?:[ .-]\d{2,}){0,5}(?![\w:]|[.,/]\d)", _phone),
    (
        r"(?<![\w.,$€£-])(?:(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4}"
        r"|\d{3}-(?!\d\d00)\d{4}|\d{4}(?:[ -]\d{4}){3})(?![\w-])",
        _phone,
    ),
    (
        rf"({_BEFORE_A_CODE})(\d{{4,}}(?:-\d+)*|\d{{3}}(?:[ -]\d{{3,}})+)\b(?![.,]\d| [a-z]{{2,}}s\b)",
        lambda m: m[1].replace("#", "number ") + _digits(m[2]),
    ),
    (
        r"(?<![\w.,:/$€£-])(?:0\d{2,}|\d{7,}(?<!000))\b(?![.,:/-]\d| (?:[a-z]{2,}s|people)\b)",
        lambda m: _digits(m[0]),
    ),
    (rf"([$€£])({_AMOUNT}) ?[-–] ?[$€£]?({_AMOUNT})", r"\2 to \1\3"),
    (rf"([$€£])(\d+(?:,\d{{3}})*)(?:\.(\d+))?{_SUFFIX}", _money),
    (rf"({_AMOUNT}) ?([$€£])", lambda m: _count(m[1], _CURRENCIES[m[2]][0])),
    (r"(?i)(?<![\w/-])(\d[\d:.,]*(?: ?[ap]m|[%°])?)(?:-| ?– ?)(?=\d[\d:.,]*(?![\d:.,]*[/-]\d))", r"\1 to "),
    (rf"(?<=/\d )({'|'.join(_UNITS)})\b", lambda m: _count("", _UNITS[m[1]]).strip()),
    (r"(?<![\w/.])(?:(\d+) )?(\d\d?)/(\d\d?)(?![\w/])", _fraction),
    (r"(?i)(?<![\d:.])(1[0-2]|0?[1-9])(?::([0-5]\d))? ?([ap])(?:m\b|\.m\b(?:\.(?= ))?)", _clock),
    (r"(?<![\d:.])([01]?\d|2[0-3]):([0-5]\d)()(?![\d:])", _clock),
    (rf"\b({_MONTHS}) (\d\d?)\b(?![:.]\d)", lambda m: f"{m[1]} {num2words(int(m[2]), to='ordinal')}"),
    (
        rf"\b(\d+(?:\.\d+)?) ?({'|'.join(sorted(_UNITS, key=len, reverse=True))})\b",
        lambda m: _count(m[1], _UNITS[m[2]]),
    ),
    (
        r"(?<![\d.,:/-])\b(1[1-9]\d\d|20\d\d)\b(?![,.:/-]\d|%| (?!(?:was|is|has|as)\b)[a-z]+s\b)",
        lambda m: num2words(int(m[1]), to="year"),
    ),
    (
        rf"(\b\d+\w* (?:[A-Z]\w+ ){{1,3}}|\b[A-Z]\w+ (?=\w+\.?(?:,|$| [a-z])))({'|'.join(_STREETS)})\b(?:\.(?=.))?",
        lambda m: m[1] + _STREETS[m[2]],
    ),
    (r"\bSt\.? (?=[A-Z])", "Saint "),
    (rf"\b({'|'.join(map(re.escape, _SHORTHAND))})\.", lambda m: _SHORTHAND[m[1]]),
    (rf"\b({_COUNTED}) ({_NUMERAL}|(?<=War )I)\b", lambda m: f"{m[1]} {_roman(m[2])}" if m[2] else m[0]),
    (
        rf"\b({_RULERS}) ({_NUMERAL})\b",
        lambda m: f"{m[1]} the {num2words(_roman(m[2]), to='ordinal')}" if m[2] else m[0],
    ),
    (r"(?<![\w)%°])[-−](?=\d)", "minus "),
    (r" ?° ?([CF])\b", lambda m: f" degrees {'Celsius' if m[1] == 'C' else 'Fahrenheit'}"),
    (r"(\d+(?:\.\d+)?) ?°", lambda m: _count(m[1], "degree")),
    (
        r"(?<=\d)([⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)",
        lambda m: f" to the power of {unicodedata.normalize('NFKD', m[1]).replace('−', 'minus ')}",
    ),
    (r"(?<=\d)%", " percent"),
    (r"(?<=\w)@(?=\w)", " at "),
    (r"(?<=[a-z]{2})\.(?=[a-z]{2,4}\b)", " dot "),
)
