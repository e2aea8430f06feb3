"""English number words, rewritten as digits."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}

_DIGIT = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS.split())})(?:[ -](?:{_DIGIT})\b)?|{'|'.join(_SMALL.split())})\b"
_BELOW_1000 = rf"(?:(?:(?:a|{_DIGIT}) )?hundred\b(?: (?:and )?{_BELOW_100})?|{_BELOW_100})"
_NUMBER = re.compile(rf"\b(?:(?:a|{_BELOW_100}) thousand\b(?: (?:and )?{_BELOW_1000})?|{_BELOW_1000})")


def with_digits(text: str) -> str:
    """Lower-case `text` with "twenty five" as "25" and "one point five" as "1.5"."""
    text = _NUMBER.sub(lambda match: str(_value(match[0])), text)
    return re.sub(r"\b(\d+) point (\d+)\b", r"\1.\2", text)


def _value(words: str) -> int:
    thousands = rest = 0
    for word in re.split("[ -]", words):
        if word == "thousand":
            thousands, rest = (rest or 1) * 1000, 0
        elif word == "hundred":
            rest = (rest or 1) * 100
        else:
            rest += _VALUES.get(word, 0)
    return thousands + rest
