"""Written text as it should be said: without markup, code or addresses, and with numbers in words."""

import re
import unicodedata
from collections.abc import Callable

from num2words import num2words

_Rule = tuple[str, str | Callable[[re.Match[str]], str]]

_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_CURRENCIES = {"$": ("dollar", "cent", "cents"), "€": ("euro", "cent", "cents"), "£": ("pound", "penny", "pence")}
_SHORTHAND = {
    "Dr": "Doctor", "Mr": "Mister", "Mrs": "Missus", "Ms": "Miz", "Prof": "Professor", "vs": "versus",
    "e.g": "for example", "i.e": "that is", "etc": "et cetera", "approx": "approximately",
}  # fmt: skip
_UNITS = {
    "KB": "kilobyte", "kB": "kilobyte", "MB": "megabyte", "GB": "gigabyte", "TB": "terabyte", "km": "kilometre",
    "cm": "centimetre", "mm": "millimetre", "kg": "kilogram", "ms": "millisecond",
}  # fmt: skip


def _count(number: str, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == '1' else plural or noun + 's'}"


def _money(match: re.Match[str]) -> str:
    (unit, small, smalls), whole, part = _CURRENCIES[match[1]], match[2], match[3] or ""
    if match[4] or len(part) not in (0, 2):
        return f"{whole}{'.' + part if part else ''}{match[4] or ''} {unit}s"
    change = _count(str(int(part)), small, smalls) if part.strip("0") else ""
    return change if whole == "0" and change else f"{_count(whole, unit)}{' and ' + change if change else ''}"


def _clock(match: re.Match[str]) -> str:
    hour, minute, half = int(match[1]), int(match[2] or 0), (match[3] or "").lower()
    minutes = num2words(minute) if minute >= 10 else f"oh {num2words(minute)}" if minute else ""
    suffix = {"a": "ay em", "p": "pee em"}.get(half, "" if minute else "o'clock")
    return " ".join(filter(None, (num2words(hour), minutes, suffix)))


def _iso_date(match: re.Match[str]) -> str:
    return f"{_MONTHS.split('|')[int(match[2]) - 1]} {int(match[3])}, {match[1]}"


_MARKUP: tuple[_Rule, ...] = (
    (r"(?s)(```|~~~).*?(?:\1|$)", " "),
    (r"(?s)<(think|tool_call)>.*?(?:</\1>|$)", " "),
    (r'(?s)\[?\{\s*".*(?:\}\]?|$)', " "),
    (r"!\[[^\]]*\]\([^)]*\)", " "),
    (r"\[([^\]]*)\]\([^)]*\)", r"\1"),
    (r"`([^`]{1,40})`", r"\1"),
    (r"`[^`]*`", " "),
    (r"<?\b(?:https?://(?:www\.)?|www\.)([\w.-]*\w)(?:[^\s>]*[\w/])?>?", r"\1"),
    (r"</?[a-zA-Z][^<>]*>", " "),
    (r"(?<![\w/])~?(?:/[\w.@+-]+)+/([\w.@+-]*\w)/?", r"\1"),
    (r"(?m)^[ \t]*(?:#{1,6} |>+ ?|[-*+•] |[-*_=|: ]{3,}$)", ""),
    (r"(?<=\d) ?\* ?(?=\d)", " × "),
    (r"[*`]+|~~", ""),
    (r" ?\| ?", ", "),
    # Piper reads what stands in double square brackets as phonemes.
    (r"[_\[\]{}\\]+", " "),
)
_ENGLISH: tuple[_Rule, ...] = (
    (r"([$€£])(\d+(?:,\d{3})*)(?:\.(\d+))?( (?:thousand|million|billion|trillion))?", _money),
    (r"\b(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])\b", _iso_date),
    (r"(?i)(?<![\d:.])(1[0-2]|0?[1-9])(?::([0-5]\d))? ?([ap])(?:m\b|\.m\b(?:\.(?= ))?)", _clock),
    (r"(?<![\d:.])([01]?\d|2[0-3]):([0-5]\d)()(?![\d:])", _clock),
    (rf"\b({_MONTHS}) (\d\d?)\b(?![:.]\d)", lambda m: f"{m[1]} {num2words(int(m[2]), to='ordinal')}"),
    (
        r"(?<![\d.,:/-])\b(1[1-9]\d\d|20\d\d)\b(?![,.:/-]\d|%| (?!(?:was|is|has|as)\b)[a-z]+s\b| [kKMGT]B\b)",
        lambda m: num2words(int(m[1]), to="year"),
    ),
    (rf"\b({'|'.join(map(re.escape, _SHORTHAND))})\.", lambda m: _SHORTHAND[m[1]]),
    (rf"\b(\d+(?:\.\d+)?) ?({'|'.join(_UNITS)})\b", lambda m: _count(m[1], _UNITS[m[2]])),
    (r" ?°([CF])\b", lambda m: f" degrees {'Celsius' if m[1] == 'C' else 'Fahrenheit'}"),
    (r"(?<=\d)%", " percent"),
    (r"(?<=\d) ?– ?(?=\d)", " to "),
    (r"(?<=\w)@(?=\w)", " at "),
    (r"(?<=[a-z]{2})\.(?=[a-z]{2,4}\b)", " dot "),
)


def spoken(text: str, *, english: bool = True) -> str:
    """Empty if nothing in `text` is for the ear."""
    for pattern, replacement in (*_MARKUP, *(_ENGLISH if english else ())):
        text = re.sub(pattern, replacement, text)
    pictures = ("So", "Sk", "Cf", "Cs", "Co")
    text = "".join(" " if char in "\0\ufe0f" or unicodedata.category(char) in pictures else char for char in text)
    text = " ".join(text.split()).lstrip(", ")
    return text if any(char.isalnum() for char in text) else ""
