"""Says which forms a request is likely to want. It is a linear classifier, trained on the forms' own examples."""

import asyncio
import contextlib
import hashlib
import io
import itertools
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from agents.files import write_atomically
from agents.guided import parts, spans
from agents.guided.forms import CANNOT, TALK, Catalogue
from agents.mail.addresses import ADDRESS
from agents.memory import words
from agents.reflex.classifier import Embed
from agents.reflex.wording import plain
from agents.schedule.days import WEEKDAY
from agents.schedule.durations import DURATION
from agents.schedule.wording import MONTHS

_LONGEST = 400
_METHOD = 1
"""Raise it when `gist` or the features change, so that weights from before are fitted again."""
_NO_VERB = re.compile(r"all|every\w*|new|sam|maya|leo|nina|omar|ruth|oops|instead|one|got")
"""Of the words that the examples begin with."""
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


def _terms(text: str) -> set[str]:
    general = plain(text)
    for pattern, word in _GENERALISED:
        general = pattern.sub(word, general)
    stems = [words.stem(word) for word in words.words(general)]
    marks = [f"^{parts.opening(text)}", "?" if parts.is_question(text) else "!"]
    return {*stems, *map(" ".join, itertools.pairwise(stems)), *marks}


@dataclass(frozen=True)
class _Fitted:
    kinds: list[str]
    terms: dict[str, int]
    weights: NDArray[np.float32]
    bias: NDArray[np.float32]


def _features(texts: Sequence[str], terms: dict[str, int], embed: Embed | None) -> NDArray[np.float32]:
    counts = np.zeros((len(texts), len(terms)), np.float32)
    for row, text in enumerate(texts):
        own = _terms(text)
        counts[row, [terms[each] for each in own if each in terms]] = len(own) ** -0.5
    return np.hstack([counts, embed(texts)]) if embed else counts


def _fit(examples: Sequence[tuple[str, str]], embed: Embed | None) -> bytes:
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    texts, kinds = [gist(text) for text, _ in examples], [kind for _, kind in examples]
    terms = sorted({term for text in texts for term in _terms(text)})
    features = csr_matrix(_features(texts, {term: at for at, term in enumerate(terms)}, embed))
    model = LogisticRegression(C=100, max_iter=300, class_weight="balanced").fit(features, kinds)
    data = io.BytesIO()
    np.savez(data, kinds=model.classes_, terms=terms, weights=model.coef_.astype(np.float32), bias=model.intercept_)
    return data.getvalue()


@lru_cache(2)
def _read(data: bytes) -> _Fitted:
    with np.load(io.BytesIO(data)) as saved:
        terms = {term: at for at, term in enumerate(saved["terms"].tolist())}
        return _Fitted(saved["kinds"].tolist(), terms, saved["weights"], saved["bias"])


class Router:
    def __init__(self, catalogue: Catalogue, embedder: Callable[[], Embed | None], folder: Path) -> None:
        """The weights are kept in `folder`. Without the sentence model it goes by words alone."""
        self.catalogue = catalogue
        self._embedder = embedder
        self._folder = folder
        self._fitted: dict[bool, _Fitted] = {}
        self._fitting = threading.Lock()
        orders = [text for text, kind in catalogue.examples if kind != TALK and not parts.is_question(text)]
        self.verbs = frozenset(each for each in map(parts.opening, orders) if _could_be_a_verb(each))
        """The words that an order can begin with."""

    async def chances(self, text: str) -> dict[str, float]:
        """For each form, and for TALK and CANNOT. Fitting takes some seconds, the first time that it is needed."""
        return await asyncio.to_thread(self._chances, gist(text))

    async def is_english(self, text: str) -> bool:
        """Whether the examples have enough of its words for the chances to mean anything."""
        fitted = await asyncio.to_thread(lambda: self._weights(self._embedder()))
        said = [word for word in words.words(gist(text)) if word.isalpha()]
        known = [word for word in said if words.stem(word) in fitted.terms]
        opens_plainly = len(first := parts.opening(text)) > 3 and f"^{first}" in fitted.terms
        return len(known) >= 0.4 * len(said) or opens_plainly or (len(said) < 3 and text.isascii())

    def _chances(self, text: str) -> dict[str, float]:
        fitted = self._weights(embed := self._embedder())
        scores = fitted.weights @ _features([text], fitted.terms, embed)[0] + fitted.bias
        odds = np.exp(scores - scores.max())
        return {TALK: 0, CANNOT: 0} | dict(zip(fitted.kinds, (odds / odds.sum()).tolist(), strict=True))

    def _weights(self, embed: Embed | None) -> _Fitted:
        with self._fitting:
            if bool(embed) not in self._fitted:
                digest = hashlib.sha256(repr((_METHOD, bool(embed), self.catalogue.examples)).encode())
                file = self._folder / f"router-{digest.hexdigest()[:16]}.npz"
                try:
                    self._fitted[bool(embed)] = _read(file.read_bytes())
                except (OSError, ValueError, KeyError, EOFError, BadZipFile):
                    self._fitted[bool(embed)] = _read(data := _fit(self.catalogue.examples, embed))
                    with contextlib.suppress(OSError):  # It is fitted again at the next start.
                        write_atomically(file, data)
            return self._fitted[bool(embed)]


def _could_be_a_verb(word: str) -> bool:
    """An order that is put as a statement begins with a pronoun, an article or a name."""
    return word.isalpha() and word not in words.STOP and not _NO_VERB.fullmatch(word)
