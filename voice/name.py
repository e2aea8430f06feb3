"""Finds the wake phrase in a transcript, however Whisper spelled it."""

import re
import unicodedata
from enum import Enum

from rapidfuzz.distance import Levenshtein

_GREETINGS = ("hey", "hi", "hello", "ok", "okay", "yo", "hay", "a", "oh")
_DETERMINERS = ("the", "a", "an", "my", "your", "his", "her", "our", "their", "this", "that")
_WORD = re.compile(r"\w+(?:['’]\w+)?")
_WITHIN_WORDS = 10

# Spellings that sound alike are written alike, in this order.
_SOUNDS = (
    ("ph", "f"), ("wh", "w"), ("x", "ks"), ("c(?=[eiy])", "s"), ("ck?|q", "k"), ("d?g(?=[eiy])|ch|kh", "j"),
    ("z", "s"), ("d", "t"), ("(?<=..)e$", ""), ("(?<=.)h", ""), ("[aeiouy]+", "a"), (r"(.)\1", r"\1"),
)  # fmt: skip


def sound_of(text: str) -> str:
    text = "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if char.isalnum())
    for pattern, sound in _SOUNDS:
        text = re.sub(pattern, sound, text)
    return text


class Expectation(Enum):
    """Why the name might be in a transcript, and how like it the words must then sound."""

    NONE = 1.0
    WOKEN = 0.85
    CONFIRMED = 0.6


class Name:
    """The wake phrase, which is matched against a transcript by its sound rather than its spelling."""

    def __init__(self, phrase: str) -> None:
        words = _WORD.findall(phrase.casefold())
        self.hint = f"{' '.join(words).title()}."
        self._greeted = len(words) > 1 and words[0] in _GREETINGS
        self._size = len(words)
        name = words[1:] if self._greeted else words
        self._sound = sound_of("".join(name))
        self._whole = sound_of("".join(words))

    def after(self, transcript: str, expectation: Expectation) -> str | None:
        """What follows the name, or None if the name isn't there."""
        words = list(_WORD.finditer(transcript))
        best, end = 0.0, 0
        for first in range(min(len(words), _WITHIN_WORDS)):
            if not self._may_follow([word[0].casefold() for word in words[:first]], expectation):
                continue
            for last in words[first : first + self._size + 1]:
                heard = sound_of(transcript[words[first].start() : last.end()])
                # "Haywarden" is the greeting and the name run together.
                sounds = (self._sound, self._whole) if last is words[first] else (self._sound,)
                likeness = max(Levenshtein.normalized_similarity(heard, sound) for sound in sounds)
                if likeness >= expectation.value and likeness > best:
                    best, end = likeness, last.end()
        if not best:
            return None
        rest = re.sub(r"^[\s,.!?:;…—–-]+", "", transcript[end:])
        # People who aren't sure that they were heard say the name again.
        again = self.after(rest, Expectation.NONE) if rest else None
        return rest if again is None else again

    def _may_follow(self, before: list[str], expectation: Expectation) -> bool:
        """Whether the name, after the words `before`, can be a call to Warden.

        Talk about "the warden" isn't a call. Whisper often mishears a greeting that opens the sound.
        """
        if not before or (len(before) == 1 and before[0] in _GREETINGS):
            return True
        if expectation is Expectation.NONE or before[-1] in _DETERMINERS:
            return False
        return not self._greeted or len(before) == 1 or before[-1] in _GREETINGS
