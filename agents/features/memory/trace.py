"""How to tell that a text speaks of the thing that is to be forgotten."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from agents.language import words
from agents.language.wording import MONTHS, WEEKDAYS

_PASSAGE = 400
_SHARE = 0.75
_SECRET = re.compile(r"\b(?:pass(?:word|phrase|code)|secret|code|pin|key)\b.*? is (\S+)\W*$", re.IGNORECASE)
_COMMON = words.content(" ".join((*MONTHS, *WEEKDAYS, "dr mr mrs ms street road")))


@dataclass(frozen=True)
class Trace:
    """The words, numbers and codes by which a thing to forget is recognised in a text."""

    wordings: frozenset[frozenset[str]]
    """The words by which the user named it, and those of each memory of it."""
    codes: frozenset[str] = frozenset()

    @classmethod
    def of(cls, query: str, texts: Iterable[str], kept: Sequence[str] = ()) -> "Trace":
        """Makes the trace of `query` and `texts`. A number that a `kept` fact has too is left out of it."""
        texts = [query, *texts]
        shared = _COMMON.union(*map(words.content, kept))
        codes = {
            word for text in texts for word in words.codes(text) if re.fullmatch(r"(?!(19|20)\d\d$)\w{4,}", word)
        }
        secrets = words.content(" ".join(found[1] for text in texts if (found := _SECRET.search(text[-200:]))))
        return cls(
            frozenset(filter(None, map(words.content, texts))),
            frozenset(codes | {word for word in secrets if len(word) >= 3}) - shared,
        )

    def is_in(self, text: str) -> bool:
        """Whether one passage has the thing's number, or most of the words of one of its wordings."""
        stems = words.content(text)
        if self.codes & stems:
            return True
        if not self._is_worded(stems):
            return False
        if len(text) <= _PASSAGE:
            return True
        pairs = itertools.pairwise(["", *words.sentences(text)])
        return any(self._is_worded(words.content(f"{first} {second}")) for first, second in pairs)

    def _is_worded(self, stems: frozenset[str]) -> bool:
        return any(len(each & stems) >= math.ceil(_SHARE * len(each)) for each in self.wordings)
