"""Finds the user's names that a transcript may have misspelt, so that Whisper can be shown them."""

import re
from collections.abc import Callable, Iterable

import numpy as np
from rapidfuzz import fuzz, process

from voice.name import sound_of

MOST_NAMES = 20_000
_LONGEST = 3
_MOST_HINTS = 3
_SOUNDS_LIKE = 62
_DISTINCTIVE = 6
_WORD = re.compile(r"[^\W_]+")
_WITH_ITS_SOUND = re.compile(r"(.+?) ?\((.+)\)")


class Vocabulary:
    """Names of up to three words. One such as "Siobhan (Shivon)" also says how it sounds."""

    def __init__(
        self, names: Iterable[str] = (), is_common: Callable[[str], bool] = lambda _: False, wake_phrase: str = ""
    ) -> None:
        """The wake phrase is never a hint, nor a reason for one. Either would change what wakes Warden."""
        self._is_common = is_common
        self._wake_words = set(wake_phrase.casefold().split())
        forms: dict[tuple[str, str], None] = {}
        entries = [found.groups() if (found := _WITH_ITS_SOUND.fullmatch(each)) else (each,) for each in names]
        misspelt = {other.casefold() for _, *others in entries for other in others}
        for name, *others in entries:
            is_needless = not others and (name.casefold() in misspelt or (name.islower() and is_common(name)))
            if len(name) > 2 and len(name.split()) <= _LONGEST and not is_needless and self._is_apart(name):
                forms |= {(name, form): None for form in (name, *others)}
        self._taught = {
            other: name for name, *others in entries for other in others if not is_common(other.casefold())
        }
        kept = list(forms)[-MOST_NAMES:]
        self._names = [name for name, _ in kept]
        self._spellings = [_letters(form) for _, form in kept]
        self._sounds = [sound_of(form) for _, form in kept]
        self._long_sounds = {each for each in self._sounds if len(each) >= _DISTINCTIVE}

    def respelled(self, transcript: str) -> str:
        """Mends each misspelling that the user has named, unless that is an everyday word too."""
        return _WORD.sub(lambda word: self._taught.get(word[0], word[0]), transcript)

    def hints_for(self, transcript: str) -> list[str]:
        """The names that sound like some of the words, and aren't among them. The likeliest comes first."""
        words = _WORD.findall(transcript)
        # Words that are all everyday ones get a second look only if they sound just like a long name, as
        # "craft work" does. Otherwise nearly every request would.
        is_odd = [
            not self._is_common(each.casefold()) or (at > 0 and each[0].isupper()) for at, each in enumerate(words)
        ]
        runs = (slice(at, at + size) for size in range(1, _LONGEST + 2) for at in range(len(words) - size + 1))
        doubtful = (run for run in runs if any(is_odd[run]) or sound_of("".join(words[run])) in self._long_sounds)
        spans = [span for run in doubtful if self._is_apart(span := " ".join(words[run]))]
        if not (spans and self._names):
            return []
        spelled = process.cdist([*map(_letters, spans)], self._spellings, scorer=fuzz.ratio)
        sounded = process.cdist([*map(sound_of, spans)], self._sounds, scorer=fuzz.ratio)
        scores = ((spelled + sounded) / 2).max(axis=0)
        best = (at for at in np.argsort(-scores)[: 4 * _MOST_HINTS] if scores[at] >= _SOUNDS_LIKE)
        names = dict.fromkeys(self._names[at] for at in best)
        return [name for name in names if not has_name(transcript, name)][:_MOST_HINTS]

    def _is_apart(self, words: str) -> bool:
        return self._wake_words.isdisjoint(words.casefold().split())


def has_name(transcript: str, name: str) -> bool:
    return re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", transcript) is not None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
