"""Takes passwords, keys, tokens and card numbers out of what is stored."""

import re
from collections import deque
from collections.abc import Iterable
from typing import Any

MASK = "[masked]"
IN_THE_KEYRING = "[in the keyring]"
_LABEL = r"(?:pass(?:word|wd|phrase|code)|secret|token|api[_ -]?key|access[_ -]?key|private[_ -]?key|\bpin\b)"
_VALUE = r"""(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"',;&]+)"""
# What the first group matches stays.
_PATTERNS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)[\s\S]*?(?=-----END|\Z)",
        rf"""({_LABEL}\w{{0,30}}["']?(?: ?[=:] ?| is ))(?!\[masked|\[in the){_VALUE}""",
        rf"(--{_LABEL} |\bsshpass -p ?|\bmysql\b[^\n|;]{{0,200}} -p|(?: -u| --user) [\w.@-]{{1,80}}:){_VALUE}",
        r"(\b(?:bearer|authorization: ?(?:basic|token)) )[\w.~+/=-]{8,}",
        r"(://[^\s/:@]{1,100}:)[^\s/@]+(?=@)",
        r"()\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abpr]-|hf_|(?-i:AKIA|AIza))[\w-]{16,}",
        r"()\beyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]+",
    )
)
_SAID_LABEL = (
    r"(?:pass ?(?:word|phrase|code)|pin(?: code| number)?|cvv|cvc|(?:security|recovery|backup|verification) code"
    r"|(?:seed|recovery) phrase|(?:api|access|secret|private|licen[cs]e|recovery|wi-?fi) key|(?:api|access) token)"
)
_OF_WHAT = r"(?: (?:for|to|of|on|at) (?:[\w'’.@-]+ ){0,4}?[\w'’.@-]+)?"
_IS = r"(?: is(?: now| still)?:? |['’]s | ?[=:] ?| was | (?=\S*\d))"
_ONLY_TALK = (
    r"(?:not|wrong|too|an?|the|in|on|to|that|so|very|expired|incorrect|invalid|weak|strong|safe|secure|required"
    r"|missing|stored|saved|long|short|going|about|being|changed|reset|what|it|my|your|still|now)(?:,? |\W*$)"
)
_END = r"[.,;?]?\s*$|[.;?]\s|,\s(?!\d)|\n| (?:and|but|so|for|then|please|to)\b"
_SPOKEN = re.compile(
    rf"(?i)\b{_SAID_LABEL}{_OF_WHAT}{_IS}(?!\[|{_ONLY_TALK})"
    rf"(?P<value>\S{{1,500}}?(?: \S{{1,40}}?){{0,23}}?)(?={_END})"
)
"""A secret in a sentence. It may be several words long, as one that is spoken is."""
_CARD = re.compile(r"(?<![\w+.-])[2-6](?:(?:[ -]|, )?\d){12,18}(?![\w-]|\.\d)")
_CODE = re.compile(
    r"[\w.]+[(\[].*|\$.*|none|null|true|false|str|string|int|to|an?|the|in|not|that|out", re.IGNORECASE
)
"""What follows "token =" in a program, or "secret is" in a sentence, and is no secret."""
_SHORTEST = 3
_FIXED = ("role", "tool", "action", "tier", "outcome", "effect")
"""Fields whose values are Warden's own words, even where a password is one of them."""
_WORD = re.compile(r"[^\s\"'=:,;]{8,}")
_MOST_KNOWN = 500


def is_label(text: str) -> bool:
    return re.search(_LABEL, text, re.IGNORECASE) is not None


def is_card(number: str) -> bool:
    """Whether the number passes Luhn's check, as a card number does."""
    digits = [int(each) for each in reversed(number) if each.isdecimal()]
    total = sum(digits[::2]) + sum(sum(divmod(2 * each, 10)) for each in digits[1::2])
    return _CARD.fullmatch(number) is not None and total % 10 == 0


def secrets_in(text: str) -> list[str]:
    """Returns the secrets that a person has typed or said in `text`, the longest first."""
    found = [each["value"] for each in _SPOKEN.finditer(text)]
    found += [each[0] for each in _CARD.finditer(text) if is_card(each[0])]
    written = (each[0][len(each[1]) :] for pattern in _PATTERNS for each in pattern.finditer(text))
    # After a label, a plain word is a secret only where the sentence says so.
    found += [each for each in written if not _CODE.fullmatch(each) and not re.fullmatch(r"[a-z]+\W?|\[.*", each)]
    values = (each.strip().rstrip(".").strip("\"'“”‘’") for each in found)
    return sorted({each for each in values if len(each) >= _SHORTEST}, key=len, reverse=True)


def without(secrets: Iterable[str], text: str, mask: str = MASK) -> str:
    for secret in secrets:
        text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", mask, text) if secret in text else text
    return text


class Masker:
    """Masks secrets by their patterns, and remembers those that it has met so as to mask them again."""

    def __init__(self) -> None:
        self._known: deque[str] = deque(maxlen=_MOST_KNOWN)
        self._heard: deque[str] = deque(maxlen=_MOST_KNOWN)

    def hear(self, text: str) -> None:
        """Notes the secrets in something that the user has said. From now on they are masked wherever they come."""
        self._heard += (each for each in secrets_in(text) if each not in self._heard)

    def without_heard(self, value: Any) -> Any:
        """Masks the secrets that the user has said, in a text or in JSON.

        It masks nothing by pattern, so a file's text stays as it is.
        """
        if not self._heard:
            return value
        if isinstance(value, dict):
            return {key: each if key in _FIXED else self.without_heard(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.without_heard(each) for each in value]
        return without(sorted(self._heard, key=len, reverse=True), value) if isinstance(value, str) else value

    def learn(self, secret: str) -> None:
        """Notes the words of a secret that the model has seen, since it may repeat parts of it."""
        words = (word for word in _WORD.findall(secret) if not (word.isalpha() and word.islower()))
        self._known += (word for word in words if word not in self._known)

    def text(self, text: str) -> str:
        text = without(secrets_in(text), self.without_heard(text))
        for pattern in _PATTERNS:
            text = pattern.sub(rf"\1{MASK}", text)
        for word in self._known:
            text = text.replace(word, MASK)
        return text

    def value(self, value: Any) -> Any:
        if isinstance(value, dict):
            # What is typed into a field called "Password" is one.
            hidden = ("text",) if is_label(str(value.get("control", ""))) else ()
            return {
                key: MASK if key in hidden or is_label(key) else self.value(each) for key, each in value.items()
            }
        if isinstance(value, list):
            return [self.value(each) for each in value]
        return self.text(value) if isinstance(value, str) else value
