"""Fits the router to its examples. `packaging/train-router` runs this, and the weights are committed."""

import hashlib
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from agents.contracts.embedding import Embed
from agents.seat.guided.forms import TALK
from agents.seat.guided.router import gist, terms_of, word_features

_TALK_WEIGHT = 12
"""Each kind counts the same, however many examples it has, but far more requests need only words."""
_LEAST_SEEN = 2
_SMALLEST_WEIGHT = 0.05
"""Nearly all weights are smaller, and leaving them out makes the file small."""


def examples(folder: Path) -> Iterator[tuple[str, str]]:
    """Requests, each with the name of its form, or with TALK or CANNOT."""
    for file in sorted(folder.glob("*.txt")):
        yield from _examples_in(file.read_text(encoding="utf-8"))


def _examples_in(text: str) -> Iterator[tuple[str, str]]:
    """Yields each example with its kind.

    A line such as [timer] names the kind of those below it, and " | " separates the examples on one line.
    """
    kind = ""
    for line in text.splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif line and not line.startswith("#"):
            yield from ((each.strip(), kind) for each in line.split(" | "))


def digest(labelled: Sequence[tuple[str, str]]) -> str:
    """A hash that changes with the examples, and with the way in which they are read."""
    read = [(sorted(terms_of(gist(text))), kind) for text, kind in labelled]
    return hashlib.sha256(repr(read).encode()).hexdigest()


def fit(labelled: Sequence[tuple[str, str]], embed: Embed) -> bytes:
    """Two classifiers: one by words and meaning, and one by words alone, for when the sentence model is missing."""
    from scipy import sparse
    from sklearn.linear_model import LogisticRegression

    texts = [gist(text) for text, _ in labelled]
    kinds = [kind for _, kind in labelled]
    seen = Counter(term for text in texts for term in terms_of(text))
    terms = {term: at for at, term in enumerate(sorted(each for each in seen if seen[each] >= _LEAST_SEEN))}
    by_words = sparse.vstack([sparse.csr_matrix(word_features(text, terms)) for text in texts])
    saved = {
        "kinds": np.array(sorted(set(kinds))),
        "terms": np.array([*terms]),
        "digest": np.array(digest(labelled)),
    }
    weights = {kind: len(kinds) / len(set(kinds)) / count for kind, count in Counter(kinds).items()}
    weights[TALK] *= _TALK_WEIGHT
    for name, features in (("words", by_words), ("both", sparse.hstack([by_words, embed(texts)], "csr"))):
        model = LogisticRegression(C=60, max_iter=300, class_weight=weights).fit(features, kinds)
        saved[f"{name}_weights"] = np.where(abs(model.coef_) < _SMALLEST_WEIGHT, 0, model.coef_).astype(np.float16)
        saved[f"{name}_bias"] = model.intercept_
    data = io.BytesIO()
    np.savez_compressed(data, allow_pickle=False, **saved)
    return data.getvalue()
