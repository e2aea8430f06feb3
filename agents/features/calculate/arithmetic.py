"""Reads a sum from people's words or signs, and works it out in fractions, so that no step rounds."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction

from agents.contracts.errors import ToolError

MOST_DIGITS = 100
_SHOWN_DIGITS = 6
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_PARTS = {
    "half": 2, "halves": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7,
    "eighth": 8, "ninth": 9, "tenth": 10,
}  # fmt: skip
_PLAIN = r"(?:\d+(?:\.\d+)?|\.\d+)"
_PART = rf"(?:(?:an?|\d+) )?(?:{'|'.join(_PARTS)})s?\b|(?<![\d.^/])(?<!\^ )\d+/\d+(?![\d.]| ?[/^]| squared| cubed)"
NUMBER = (
    rf"(?:(?:\d+ (?:and )?)?(?:{_PART})|(?:(?:{_PLAIN}|a) (?:{'|'.join(_SCALES)})\b(?: (?:and )?(?=\d))?)+{_PLAIN}?"
    rf"|\d+\.\d+(?: \d\b)+|{_PLAIN})"
)
_SIGNS = {
    "√": r"(?:the )?square ?root(?: of)?|sqrt|√",
    "∛": r"(?:the )?cubed? root(?: of)?",
    "^": r"(?:raised )?to the power(?: of)?|\*\*|\^",
    "²": "squared",
    "³": "cubed",
    "%": "per ?cent",
    "+": r"plus|added to|\+",
    "-": r"minus|less|take away|negative|[-−–]",
    "*": r"times|multiplied (?:by|with)|[x×*]",
    "/": r"divided? by|over|[÷/]",
    "of": "of",
    "(": r"\(",
    ")": r"\)",
}
_TOKEN = re.compile(" ?(?:" + "|".join(f"({each})" for each in (NUMBER, *_SIGNS.values())) + ")")
_IN_OTHER_WORDS: tuple[tuple[str, Callable[[re.Match[str]], str]], ...] = (
    (r"(?:add(?: up)?|(?:the )?(?:sum|total) of|sum) (.+?)(?: together)?", lambda found: _row(found[1], "+")),
    (r"(?:multiply|(?:the )?product of) (.+)", lambda found: _row(found[1], "*")),
    (r"(?:subtract|take(?: away)?) (.+?) (?:away )?from (.+)", lambda found: f"({found[2]}) - ({found[1]})"),
    (r"(.+?) (?:subtracted|taken) from (.+)", lambda found: f"({found[2]}) - ({found[1]})"),
    (r"divide (.+?) by (.+)", lambda found: f"({found[1]}) / ({found[2]})"),
    (r"(?:the )?difference between (.+?) and (.+)", lambda found: f"({found[1]}) - ({found[2]})"),
    (r"(?:the )?(?:average|mean) of (.+)", lambda found: f"({_row(found[1], '+')}) / {len(_cells(found[1]))}"),
    (r"(.+ percent) off(?: of)? (.+)", lambda found: f"({found[2]}) - {found[1]}"),
    (r"(double|twice|triple) (.+)", lambda found: f"{3 if found[1] == 'triple' else 2} * ({found[2]})"),
    (r"(.+) to the (\d+)(?:st|nd|rd|th)(?: power)?", lambda found: f"{found[1]} ^ {found[2]}"),
    (r"(\d+) and (\d+)", lambda found: f"{found[1]} + {found[2]}"),
)


class NoSumError(Exception):
    """The words aren't a sum."""


@dataclass(frozen=True)
class Value:
    """A number. It is exact unless a root went into it."""

    number: Fraction
    is_exact: bool = True
    is_percent: bool = False

    def __str__(self) -> str:
        return number_text(self.number, is_exact=self.is_exact)


def number_of(words: str) -> Fraction:
    """The value of words that fit NUMBER."""
    if sum(map(str.isdecimal, words)) > MOST_DIGITS:
        raise ToolError(f"A number can have {MOST_DIGITS} digits.")
    if part := re.fullmatch(r"(?:(\d+) (?:and )?(?=\w+[ /]\w|half))?(?:(\d+)/(\d+)|(?:(\w+) )?([a-z]+))", words):
        name = part[5] if part[5] in _PARTS else (part[5] or "").removesuffix("s")
        if part[3] or name in _PARTS:
            above = part[2] or (part[4] if part[4] and part[4].isdecimal() else 1)
            return int(part[1] or 0) + _divided(Fraction(int(above)), Fraction(part[3] or _PARTS[name]))
    if not re.search("|".join(_SCALES), words):
        return Fraction(words.replace(" ", ""))
    groups = re.findall(rf"({_PLAIN}|\ba\b)(?: ({'|'.join(_SCALES)}))?", words)
    return sum((Fraction(count.replace("a", "1")) * _SCALES.get(scale, 1) for count, scale in groups), Fraction())


def number_text(number: Fraction, *, is_exact: bool = True, digits: int = _SHOWN_DIGITS) -> str:
    """In full where that takes at most ten decimal places, and otherwise rounded, with "about"."""
    with localcontext(prec=2 * MOST_DIGITS):
        value = Decimal(number.numerator) / number.denominator
        if not (is_exact and (number * 10**10).denominator == 1):
            rounded = round(value, max(digits - 1 - value.adjusted(), 0 if digits < _SHOWN_DIGITS else 2))
            return f"about {rounded.normalize():,f}"
        return f"{value.normalize():,f}"


def worked_out(words: str) -> Value:
    """`words` are in their plain form. Raises NoSumError unless all of them are one sum."""
    for pattern, rewrite in _IN_OTHER_WORDS:
        if found := re.fullmatch(pattern, words):
            words = rewrite(found)
            break
    tokens = _tokens(words)
    if all(isinstance(each, Fraction) or each in "()%" for each in tokens) and "/" not in words:
        raise NoSumError
    reader = _Reader(tokens)
    value = reader.sum()
    if reader.tokens:
        raise NoSumError
    return value


def _cells(words: str) -> list[str]:
    cells = re.split(r" (?:and|to|by|with|plus) | (?=\d)", words)
    if len(cells) < 2:
        raise NoSumError
    return cells


def _row(words: str, sign: str) -> str:
    return f" {sign} ".join(_cells(words))


def _tokens(words: str) -> list[Fraction | str]:
    tokens: list[Fraction | str] = []
    at = 0
    while at < len(words):
        if not (found := _TOKEN.match(words, at)) or not found.lastindex:
            raise NoSumError
        tokens.append(number_of(found[1].strip()) if found[1] else list(_SIGNS)[found.lastindex - 2])
        at = found.end()
    return tokens


class _Reader:
    """Works through the tokens by the usual order of operations."""

    def __init__(self, tokens: list[Fraction | str]) -> None:
        self.tokens = tokens

    def sum(self) -> Value:
        value = self._product()
        while sign := self._take("+", "-"):
            other = self._product()
            # "80 plus 15 percent" means 15 percent of 80.
            amount = other.number * value.number if other.is_percent and not value.is_percent else other.number
            value = _made(value.number + (amount if sign == "+" else -amount), value, other)
        return value

    def _product(self) -> Value:
        value = self._signed()
        while sign := self._take("*", "/", "of"):
            if sign == "of" and not (value.is_percent or value.number.denominator > 1):
                raise NoSumError
            other = self._signed()
            value = _made(
                _divided(value.number, other.number) if sign == "/" else value.number * other.number, value, other
            )
        return value

    def _signed(self) -> Value:
        if self._take("-"):
            value = self._signed()
            return _made(-value.number, value)
        if root := self._take("√", "∛"):
            return _power(self._signed(), Value(Fraction(1, 2 if root == "√" else 3)))
        value = self._single()
        if self._take("%"):
            return Value(value.number / 100, value.is_exact, is_percent=True)
        if sign := self._take("²", "³"):
            return _power(value, Value(Fraction(2 if sign == "²" else 3)))
        return _power(value, self._signed()) if self._take("^") else value

    def _single(self) -> Value:
        if self._take("("):
            value = self.sum()
            if not self._take(")"):
                raise NoSumError
            return value
        if not self.tokens or isinstance(token := self.tokens.pop(0), str):
            raise NoSumError
        return Value(token)

    def _take(self, *signs: str) -> str:
        return str(self.tokens.pop(0)) if self.tokens and self.tokens[0] in signs else ""


def _made(number: Fraction, *parts: Value) -> Value:
    if max(abs(number.numerator), number.denominator) > 10 ** (2 * MOST_DIGITS) or abs(number) >= 10**MOST_DIGITS:
        raise ToolError(f"That has more than {MOST_DIGITS} digits.")
    return Value(number, all(each.is_exact for each in parts))


def _divided(above: Fraction, below: Fraction) -> Fraction:
    if not below:
        raise ToolError("Nothing can be divided by zero.")
    return above / below


def _power(base: Value, exponent: Value) -> Value:
    size = max(abs(base.number.numerator), base.number.denominator)
    if abs(exponent.number) * Fraction(math.log10(size)) > 2 * MOST_DIGITS:
        raise ToolError(f"That has more than {MOST_DIGITS} digits.")
    if exponent.number < 0:
        return _power(_made(_divided(Fraction(1), base.number), base), _made(-exponent.number, exponent))
    if exponent.number.denominator == 1:
        return _made(base.number**exponent.number.numerator, base, exponent)
    if base.number < 0 and exponent.number.denominator % 2 == 0:
        raise ToolError("A negative number has no such root.")
    with localcontext(prec=40):
        as_decimal = (Decimal(each.numerator) / each.denominator for each in (abs(base.number), exponent.number))
        root = Fraction(next(as_decimal) ** next(as_decimal))
    sign = -1 if base.number < 0 and exponent.number.numerator % 2 else 1
    neat = root.limit_denominator(10**6)
    above, below = exponent.number.numerator, exponent.number.denominator
    if max(above, below) <= 10 and neat**below == abs(base.number) ** above:
        return _made(sign * neat, base, exponent)
    return Value(sign * root, is_exact=False)
