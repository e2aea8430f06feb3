"""Takes passwords, keys and tokens out of what goes into the audit trail."""

import re
from collections import deque
from typing import Any

MASK = "[masked]"
_LABEL = r"(?:pass(?:word|wd|phrase|code)|secret|token|api[_ -]?key|access[_ -]?key|private[_ -]?key|\bpin\b)"
_VALUE = r"""(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|[^\s"',;&]+)"""
# What the first group matches stays.
_PATTERNS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)[\s\S]*?(?=-----END|\Z)",
        rf"""({_LABEL}\w{{0,30}}["']?(?: ?[=:] ?| is ))(?!\[masked){_VALUE}""",
        rf"(--{_LABEL} |\bsshpass -p ?|\bmysql\b[^\n|;]{{0,200}} -p|(?: -u| --user) [\w.@-]{{1,80}}:){_VALUE}",
        r"(\b(?:bearer|authorization: ?(?:basic|token)) )[\w.~+/=-]{8,}",
        r"(://[^\s/:@]{1,100}:)[^\s/@]+(?=@)",
        r"()\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abpr]-|hf_|(?-i:AKIA|AIza))[\w-]{16,}",
        r"()\beyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]+",
    )
)
_WORD = re.compile(r"[^\s\"'=:,;]{8,}")
_MOST_KNOWN = 500


def is_label(text: str) -> bool:
    return re.search(_LABEL, text, re.IGNORECASE) is not None


class Masker:
    def __init__(self) -> None:
        self._known: deque[str] = deque(maxlen=_MOST_KNOWN)

    def learn(self, secret: str) -> None:
        """The model has seen this, and may repeat parts of it."""
        words = (word for word in _WORD.findall(secret) if not (word.isalpha() and word.islower()))
        self._known += (word for word in words if word not in self._known)

    def text(self, text: str) -> str:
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
