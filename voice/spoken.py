"""Written text as it should be said: without markup, code or addresses, and with numbers in words."""

import re
import unicodedata

from voice.english import RULES, Rule

_MARKUP: tuple[Rule, ...] = (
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


def spoken(text: str, *, english: bool = True) -> str:
    """Empty if nothing in `text` is for the ear."""
    for pattern, replacement in (*_MARKUP, *(RULES if english else ())):
        text = re.sub(pattern, replacement, text)
    pictures = ("So", "Sk", "Cf", "Cs", "Co")
    text = "".join(" " if char in "\0\ufe0f" or unicodedata.category(char) in pictures else char for char in text)
    text = " ".join(text.split()).lstrip(", ")
    return text if any(char.isalnum() for char in text) else ""
