"""Asks Whisper what else the last word might have been.

Whisper learned from whole sentences, so it likes to write one: "how big is my" becomes "How big is mine?".
Its second thoughts still show that the sound was of a word that leads on.
"""

from collections.abc import Iterable, Sequence

import ctranslate2
import numpy as np
from faster_whisper.tokenizer import Tokenizer

_LIKELY_ENOUGH = 0.02


class LastWord:
    """Knows the words, such as "the" and "of", after which a sentence must go on."""

    def __init__(self, tokenizer: Tokenizer, leading_on: Iterable[str]) -> None:
        self._tokenizer = tokenizer
        spellings = (tokenizer.encode(f" {word}") for word in leading_on)
        self._leading_on = {tokens[0] for tokens in spellings if len(tokens) == 1}

    def may_lead_on(self, tokens: Sequence[int], logits: Sequence[ctranslate2.StorageView]) -> bool:
        """Whether the last word may have been a word that leads on, other than the one that was written."""
        starts = [at for at, token in enumerate(tokens) if self._tokenizer.decode([token]).startswith(" ")]
        if not starts:
            return False
        scores = np.ravel(logits[starts[-1]].to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu))
        odds = np.exp(scores - scores.max())
        return bool(odds[list(self._leading_on - {tokens[starts[-1]]})].sum() > _LIKELY_ENOUGH * odds.sum())
