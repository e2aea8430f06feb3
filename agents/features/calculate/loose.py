"""Finds the conversion in a loosely worded request, so that no model has to remember a factor or a rate."""

import re

from agents.features.calculate.arithmetic import NUMBER
from agents.features.calculate.currencies import CURRENCY, code_of
from agents.features.calculate.units import units_called
from agents.language.plain import plain

_OTHER_SCALE = {"degC": "fahrenheit", "degF": "celsius"}
_LONGEST_UNIT = 3


def has_numbers_of_its_own(expression: str, request: str) -> bool:
    """Whether a sum has a number that the user never said."""
    return bool(set(re.findall(r"\d[\d.]*", expression)) - set(re.findall(r"\d[\d.]*", plain(request))))


def conversion_in(request: str) -> str:
    """Such as "350 fahrenheit in celsius". It is empty unless the request has one amount and one aim."""
    words = plain(request)
    amounts = list(re.finditer(r"\d[\d.]*", words))
    if len(amounts) != 1 or not re.fullmatch(NUMBER, amount := amounts[0][0]):
        return ""
    before, after = words[: amounts[0].start()], words[amounts[0].end() :].strip()
    if money := re.match(rf"(?:{CURRENCY})\b", after):
        codes = {code_of(each[1]) for each in re.finditer(rf"\b({CURRENCY})\b", words)} - {code_of(money[0])}
        if len(codes) == 1:
            return f"{amount} {money[0]} in {codes.pop()}"
    said = next((each for each in _stretches(after) if after.startswith(each) and units_called(each)), "")
    if not said:
        return ""
    unit = units_called(said)[0]
    rest = _stretches(f"{before} {after.removeprefix(said)}")
    others = {to: each for each in rest for to in units_called(each) if to.kind == unit.kind and to != unit}
    wanted = [*others.values()] or [*filter(None, [_OTHER_SCALE.get(unit.name)])]
    return f"{amount} {said} in {wanted[0]}" if len(wanted) == 1 else ""


def _stretches(text: str) -> list[str]:
    """Each run of a few words, the longer ones first."""
    words = text.split()
    sizes = range(_LONGEST_UNIT, 0, -1)
    return [" ".join(words[at : at + size]) for size in sizes for at in range(len(words) - size + 1)]
