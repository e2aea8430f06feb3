"""Says which forms a request is likely to want. It is a linear classifier, trained on examples of each."""

import asyncio
import itertools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from agents.contracts.embedding import Embed
from agents.language import parts, spans, words
from agents.language.days import WEEKDAY
from agents.language.durations import DURATION
from agents.language.mail_addresses import ADDRESS
from agents.language.plain import plain
from agents.language.wording import MONTHS
from agents.seat.guided.forms import Catalogue

_LONGEST = 400
_LAST_WORDS = 12
_STAND_INS = (
    (spans.URL, "website.com"),
    (ADDRESS, "name@mail"),
    (re.compile(r"(?<!\S)(?:~|\.\.)?/\S*/(?=\w+\.\w)"), ""),
    (re.compile(r"(?<!\S)(?:~|\.\.)?/\S*\w"), "a folder"),
)
_GENERALISED = (
    (re.compile(r"\b[\w-]+ (?=(?:txt|md|ini|json|py|sh|csv|pdf|docx|xlsx|png|jpg)\b)"), "afile "),
    (DURATION, " alength "),
    (re.compile(rf"\b(?:{WEEKDAY}|today|tomorrow|yesterday|(?:{'|'.join(MONTHS)}) \d+)\b"), " aday "),
    (re.compile(r"\b\d\d?(?::\d\d)? ?[ap]m\b|\b\d\d?:\d\d\b|\bnoon\b"), " atime "),
    (re.compile(r"\d[\d ]{5,}"), " aphone "),
    (re.compile(r"\d+"), " anumber "),
)


def gist(text: str) -> str:
    """The request without what it quotes or dictates, which says nothing of what is wanted."""
    text = re.sub(f"{spans.HIDDEN}+", "something", spans.hiding(text, spans.quotations(text)))[:_LONGEST]
    if (dictated := parts.DICTATION.search(text)) and not parts.is_question(text):
        text = text[: dictated.end()]
    for pattern, word in _STAND_INS:
        text = pattern.sub(word, text)
    return text


def terms_of(text: str) -> set[str]:
    general = plain(text)
    for pattern, word in _GENERALISED:
        general = pattern.sub(word, general)
    stems = [words.stem(word) for word in words.words(general)]
    clauses = parts.clauses_of(text)
    marks = [*(f"^{parts.opening(each)}" for each in clauses), "?" if any(map(parts.is_question, clauses)) else "!"]
    # In speech, what is wanted mostly comes last, after its reason.
    marks += [f"${words.stem(word)}" for word in words.words(clauses[-1])[:_LAST_WORDS]]
    return {*stems, *map(" ".join, itertools.pairwise(stems)), *marks}


def word_features(text: str, terms: Mapping[str, int]) -> NDArray[np.float32]:
    features = np.zeros(len(terms), np.float32)
    own = terms_of(text)
    features[[terms[each] for each in own if each in terms]] = len(own) ** -0.5
    return features


@dataclass(frozen=True)
class _Fitted:
    kinds: list[str]
    terms: dict[str, int]
    weights: NDArray[np.float32]
    bias: NDArray[np.float32]


@cache
def _load(file: Path, name: str) -> _Fitted:
    with np.load(file) as saved:
        terms = {term: at for at, term in enumerate(saved["terms"].tolist())}
        weights = saved[f"{name}_weights"].astype(np.float32)
        return _Fitted(saved["kinds"].tolist(), terms, weights, saved[f"{name}_bias"])


class Router:
    """Gives each form's chance for a request, from the weights that `training` has fitted."""

    def __init__(self, catalogue: Catalogue, weights: Path, embedder: Callable[[], Embed | None]) -> None:
        """Without the sentence model, the router goes by words alone."""
        self.catalogue = catalogue
        self._weights = weights
        self._embedder = embedder

    async def chances(self, text: str) -> dict[str, float]:
        """Returns the chance of each form, and of TALK and CANNOT."""
        return await asyncio.to_thread(self._chances, text)

    async def is_english(self, text: str) -> bool:
        """Whether the examples have enough of the words of `text` for its chances to mean anything."""
        return await asyncio.to_thread(self._is_english, text)

    def _is_english(self, text: str) -> bool:
        terms = _load(self._weights, "both" if self._embedder() else "words").terms
        said = [word for word in words.words(plain(gist(text))) if word.isalpha()]
        known = [word for word in said if words.stem(word) in terms]
        first = parts.opening(text)
        opens_plainly = len(first) > 3 and f"^{first}" in terms
        return len(known) >= len(said) / 2 or opens_plainly or (len(said) < 3 and text.isascii())

    def _chances(self, text: str) -> dict[str, float]:
        embed = self._embedder()
        text = gist(text)
        fitted = _load(self._weights, "both" if embed else "words")
        features = word_features(text, fitted.terms)
        if embed:
            features = np.hstack([features, embed([text])[0]])
        scores = fitted.weights @ features + fitted.bias
        odds = np.exp(scores - scores.max())
        return dict(zip(fitted.kinds, (odds / odds.sum()).tolist(), strict=True))
