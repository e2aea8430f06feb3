"""English number words, rewritten as digits.

text2num works out the values. The words are found here, because its own search reads "a thirty second timer" as "a
32nd timer". tests/test_libraries.py shows that.
"""

import re

from text_to_num import text2num

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

_DIGIT = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{'|'.join(_TENS.split())})(?:[ -](?:{_DIGIT})\b)?|{'|'.join(_SMALL.split())})\b"
_BELOW_1000 = rf"(?:(?:(?:a|{_DIGIT}) )?hundred\b(?: (?:and )?(?!zero){_BELOW_100})?|{_BELOW_100})"
_NUMBER = re.compile(
    rf"\b(?:(?:a|(?!zero){_BELOW_100}) thousand\b(?: (?:and )?(?!zero){_BELOW_1000})?|{_BELOW_1000})"
)


def with_digits(text: str) -> str:
    """Lower-case `text` with "twenty five" as "25" and "one point five" as "1.5"."""
    text = _NUMBER.sub(lambda match: str(text2num(re.sub(r"\ba ", "one ", match[0]), "en")), text)
    return re.sub(r"\b(\d+) point (\d+)\b", r"\1.\2", text)
