"""Brings the many ways of typing and transcribing a request to one form."""

import re
import unicodedata

from agents.language.numbers import with_digits

_NAMES = "warden|alexa|siri|jarvis|olly"
"""What people call an assistant, out of habit even one that has another name."""
_OPENERS = re.compile(
    rf"^(?:(?:{_NAMES}|(?:ok|okay|hey) google|please|hey|hi|oh(?= \w)|ok|okay|so|well|and|now|just|kindly|quickly"
    r"|go ahead and|are you able to|is it possible (?:for you )?to|be sure to"
    r"|let's|lets|help me|do(?= (?:remove|delete|play|check|tell|show|add|set)\b)"
    r"|(?:can|could|would|will) you(?: be able to)?|google(?= (?:please|what|play|set|tell|shuffle|remind)\b)"
    r"|i (?:want|need)(?= (?:listen|hear|add|create|make|set|know|see|remove|delete)\b)"
    r"|i(?: would|'d)? (?:want|need|like|love|wish) (?:for you |you )?to|you can) )+"
)
_CLOSERS = re.compile(
    rf"(?: (?:{_NAMES}|please|thanks|thank you|for me|(?<!from )(?<!right )now|right now|(?:would|will) you"
    r"|if you don't mind))+$"
)
_FILLERS = re.compile(r"\b(?:u+m+|u+h+|e+r+m*|h+m+|a+h+)\b")
_ASIDES = re.compile(
    r"(?:(?:ok|okay|thanks|thank you|very much|great|good|cool|nice|perfect|all right|alright|right|yeah|yep|oh|so"
    r"|got it|i see|bye|m+|m*h+m+|u+h+|u+m+|huh|a+h+|ha|) )+"
)
# What Whisper writes for these words in noise, and how people misspell them.
_RESPELLED = (
    (re.compile(r"(?<=\ba )remainder\b(?! of)"), "reminder"),
    (re.compile(r"\bcalender\b"), "calendar"),
    (re.compile(r"\bsn(?:ews|oos|ooz|uze|use|oose)\b"), "snooze"),
    (re.compile(r"^(?:paws|poors|pours|pores)(?=$| the (?:music|timer|song|podcast)$)"), "pause"),
    (re.compile(r"\b[tk]iner\b"), "timer"),
)
_SNOOZE = re.compile(r"^(?:(?:to|the|it['’]?s) news|news|to use|snooves|smoos|smooths)\b", re.IGNORECASE)
_CONTRACTIONS = re.compile(r"\b(what|how|it|that|who|when|where|there|(?<=what )(?:time|day)(?='))'?s\b")


def plain(text: str) -> str:
    """Lower case, digits for numbers, and no punctuation that isn't part of a value."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("⁄", "/").replace("%", " percent")
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    text = re.sub(r"(?<![a-z])([ap])\. ?m\b\.?", r"\1m", text)
    text = re.sub(r"(?<=[a-z])-|-(?=[a-z])", " ", text)
    text = re.sub(r"[!?;\"“”…]|[.,:](?!\d)|(?<=[a-z])[.,:](?=\d)", " ", text)
    return with_digits(" ".join(text.split()))


def bare(text: str) -> str:
    """`plain`, and without courtesies and hesitations."""
    text = " ".join(_FILLERS.sub(" ", plain(text)).split())
    for misheard, word in _RESPELLED:
        text = misheard.sub(word, text)
    text = _CONTRACTIONS.sub(lambda match: match[0] if match[0] == "its" else f"{match[1]} is", text)
    return _CLOSERS.sub("", _OPENERS.sub("", text))


def over_a_bell(text: str) -> str:
    """Gives "snooze" back the first sound that a ringing bell has covered."""
    return _SNOOZE.sub("Snooze", text)


def as_written(words: str, text: str) -> str:
    """The stretch of `text` whose plain form is `words`, with its capitals, commas and spelling."""
    written = text.split()
    size = len(words.split())
    for length in sorted(range(1, size + 4), key=lambda each: abs(each - size)):
        for start in range(len(written) - length + 1):
            if plain(stretch := " ".join(written[start : start + length])) == words:
                return stretch.strip('.,!?;:"“”')
    return words


def is_aside(text: str) -> bool:
    """Whether `text` is only the noise that a listener makes, and no request."""
    return _ASIDES.fullmatch(f"{plain(text)} ") is not None
