"""Finds the wake phrase in a transcript, however Whisper spelled it."""

import re
import unicodedata

from rapidfuzz.distance import Levenshtein

_GREETINGS = ("hey", "hi", "hello", "ok", "okay", "yo", "hay", "a", "oh")
_WORD = re.compile(r"\w+(?:['’]\w+)?")
_WITHIN_WORDS = 10
_ALIKE = 0.75
_ALIKE_AFTER_GREETING = 0.6

# Spellings that sound alike are written alike, in this order.
_SOUNDS = (
    ("ph", "f"), ("wh", "w"), ("x", "ks"), ("c(?=[eiy])", "s"), ("ck?|q", "k"), ("d?g(?=[eiy])|ch|kh", "j"),
    ("z", "s"), ("d", "t"), ("(?<=..)e$", ""), ("(?<=.)h", ""), ("[aeiouy]+", "a"), (r"(.)\1", r"\1"),
)  # fmt: skip


def _sound(text: str) -> str:
    text = "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if char.isalnum())
    for pattern, sound in _SOUNDS:
        text = re.sub(pattern, sound, text)
    return text


class Name:
    def __init__(self, phrase: str) -> None:
        words = _WORD.findall(phrase.casefold())
        self._greeted = len(words) > 1 and words[0] in _GREETINGS
        self._words = words[1:] if self._greeted else words
        self._sound = _sound("".join(self._words))

    def after(self, transcript: str, *, expected: bool = True) -> str | None:
        """What follows the name, or None if the name isn't there.

        Where the wake model gave no reason to expect the name, it must open the transcript and be plain.
        """
        words = list(_WORD.finditer(transcript))
        best, end = 0.0, 0
        for first in range(min(len(words), _WITHIN_WORDS if expected else 2)):
            greeted = first > 0 and words[first - 1][0].casefold() in _GREETINGS
            if not expected and first and not greeted:
                break
            needed = _ALIKE_AFTER_GREETING if greeted and self._greeted else _ALIKE
            for last in words[first : first + len(self._words) + 1]:
                heard = _sound(transcript[words[first].start() : last.end()])
                likeness = Levenshtein.normalized_similarity(heard, self._sound)
                if likeness >= (needed if expected else 1) and likeness > best:
                    best, end = likeness, last.end()
        if not best:
            return None
        rest = re.sub(r"^[\s,.!?:;…—–-]+", "", transcript[end:])
        # People who aren't sure that they were heard say the name again.
        again = self.after(rest, expected=False) if rest else None
        return rest if again is None else again
