"""Checks the figures of an answer against the results that it rests on. Digits are the same in any language."""

import re
from decimal import Decimal

_NUMBER = re.compile(r"\d{1,30}(?:\.\d{1,30})?")
_LARGEST_COUNT = 24
_CURRENCIES = {"$": r"\$|dollar|USD", "€": r"€|euro|EUR", "£": r"£|pound|GBP"}


def _numbers(text: str) -> list[str]:
    return _NUMBER.findall(re.sub(r"(?<=\d),(?=\d{3}\b)|:00\b", "", text))


def are_made_up(answer: str, known: str) -> bool:
    """Whether the answer has a number that isn't in `known`.

    A small count, or an hour on another clock, needn't stand in a result as it is said.
    """
    there = {*map(Decimal, _numbers(known)), *map(Decimal, re.findall(r"\d{1,30}", known))} - {0}
    there |= {Decimal(each.replace(",", ".")) for each in re.findall(r"\d{1,30},\d{1,2}\b", known)}
    if re.search(r"(?<![\w.:,-])0(?:\.0+)?(?![\w:]|\.\d)", known):
        there.add(Decimal(0))
    said = [each for each in _numbers(answer) if not (each.isdecimal() and 0 < int(each) <= _LARGEST_COUNT)]
    return any(Decimal(each) not in there for each in said)


def without_guessed_currency(answer: str, known: str) -> str:
    """Removes the currency signs that `known` doesn't support.

    A small model puts a dollar sign before any amount.
    """
    for sign, names in _CURRENCIES.items():
        if not re.search(names, known, re.IGNORECASE):
            answer = re.sub(rf"{re.escape(sign)}(?=\d)", "", answer)
    return answer
