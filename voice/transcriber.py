"""Whisper on a short window.

The encoder's cost follows the window, and Whisper's own is always 30 seconds. A shorter one is several
times quicker but now and then repeats itself or guesses, so an unsure result is decoded again with a beam,
and one that is still doubtful is done again in full.
"""

import logging
import math
import os
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens

from voice.errors import VoiceError
from voice.gpu import gpu_problem, load_libraries
from voice.last_word import LastWord
from voice.samples import RATE, Samples, silence
from voice.vocabulary import Vocabulary, has_name

SHORTEST_WINDOW = 10
FULL_WINDOW = 30
MARGIN = 3
_SURE = -0.4
_DOUBTFUL = -1.3
_HOPELESS = -1.1
_NO_SPEECH = 0.6
_MOST_WORDS_A_SECOND = 4
_A_HINT_MAY_COST = 0.05

# What Whisper makes of a cough: the sign-offs of the videos that it learned from, and sound captions.
_PHANTOM = re.compile(
    r"\W*(?:you|thanks? (?:you )?(?:so much |very much )?for (?:watching|listening).*|.*\bsubtitles by\b.*"
    r"|.*\bamara\.org\b.*|(?:please |like and )?subscribe|.*\bsee you in the next video\b.*|[\[(*].*[\])*])?\W*",
    re.IGNORECASE,
)
_LOOP = re.compile(r"\b((?:\w+ ){3,}?)\1|\b((?:\w+ ){1,2}?)\2{3}|^((?:\w+ ){2})\3$")

_AGAIN = r"\b([^\W\d]+(?:\W+\w+){1,7}?)(?:\W+\1\b)"
_STUCK = re.compile(_AGAIN + "{2,}", re.IGNORECASE)
_TWICE = re.compile(_AGAIN + "+", re.IGNORECASE)

log = logging.getLogger(__name__)


def repeats(text: str) -> bool:
    return _LOOP.search(" ".join(re.findall(r"\w+", text.lower())) + " ") is not None


def without_loops(text: str, *, ran_on: bool = False) -> str:
    """Removes the repeats of a Whisper that got stuck.

    Words count as stuck when they come three times in a row, or twice if Whisper `ran_on` over the same sound.
    """
    if not repeats(text):
        return text
    pattern = _TWICE if ran_on else _STUCK
    return pattern.sub(r"\1", text)


@dataclass(frozen=True)
class _Attempt:
    text: str
    confidence: float
    no_speech: float
    ran_on: bool
    leads_on: bool

    @property
    def broken(self) -> bool:
        return self.ran_on or repeats(self.text)


class Transcriber:
    """Turns speech into text with Whisper, on the GPU if that is wanted and works, or else on the CPU."""

    def __init__(
        self, folder: Path, language: str, *, gpu_libraries: Path | None = None, leading_on: Iterable[str] = ()
    ) -> None:
        """Given `gpu_libraries`, it tries the GPU. `leading_on` are the words after which a sentence must go on."""
        self._folder = folder
        self._language = language
        self.vocabulary = Vocabulary()
        self.pace = 0.0
        """Seconds that the shortest window has lately taken to encode."""
        self.device = "cpu"
        if gpu_libraries and not gpu_problem(folder, gpu_libraries):
            load_libraries(gpu_libraries)
            self.device = "cuda"
        self.sounded_unfinished = False
        """Whether the last word of the latest speech, however it was written, may have been one that leads on."""
        self._load()
        self._last_word = LastWord(self._tokenizer, leading_on)

    def __call__(
        self,
        samples: Samples,
        hint: str = "",
        will_do: Callable[[str], bool] = lambda _: False,
        outdated: Callable[[], bool] = lambda: False,
        *,
        may_repeat: bool = False,
    ) -> str:
        """The words in `samples`; empty if there are none.

        `hint` shows Whisper how to spell a name. Words that `will_do` get no second look.
        If the speech is `outdated` by the time that it is encoded, it isn't decoded.
        With `may_repeat`, as in dictation, words that come twice are kept if there was time to say them twice.
        """
        try:
            return self.vocabulary.respelled(self._transcribe(samples, hint, will_do, outdated, may_repeat))
        except RuntimeError as error:
            if self.device == "cpu":
                raise VoiceError(f"Whisper failed: {error}") from error
            log.warning("Whisper failed on the GPU and moves to the CPU: %s", error)
            self.device = "cpu"
            self._load()
            return self(samples, hint, will_do, outdated, may_repeat=may_repeat)

    def learn(self, names: Iterable[str], wake_phrase: str) -> None:
        """Takes the names of the user's things. Whisper needs no help with a word that is one of its tokens."""
        self.vocabulary = Vocabulary(names, lambda word: len(self._tokenizer.encode(f" {word}")) == 1, wake_phrase)

    def warm(self) -> None:
        self._attempt(self._encoded(silence(1), SHORTEST_WINDOW), 1, "", beams=1)

    def _load(self) -> None:
        if not (self._folder / "tokenizer.json").is_file():  # faster-whisper would fetch one unasked.
            raise VoiceError(f"The Whisper model in {self._folder} lacks its tokenizer.json. Copy it there.")
        try:
            self._whisper = WhisperModel(
                str(self._folder),
                device=self.device,
                compute_type="int8" if self.device == "cpu" else "auto",
                cpu_threads=min(len(os.sched_getaffinity(0)), 4),
            )
        except Exception as error:  # The tokenizer raises nothing more specific.
            raise VoiceError(
                f"The Whisper model in {self._folder} can't be loaded ({error}). Delete it and run `warden setup`."
            ) from error
        multilingual = self._whisper.model.is_multilingual
        if not multilingual and self._language != "en":
            raise VoiceError("This Whisper model knows only English. Change voice.whisper_model.")
        self._tokenizer = Tokenizer(self._whisper.hf_tokenizer, multilingual, "transcribe", self._language)
        self._suppressed = list(get_suppressed_tokens(self._tokenizer, [-1]))

    def _transcribe(
        self,
        samples: Samples,
        hint: str,
        will_do: Callable[[str], bool],
        outdated: Callable[[], bool],
        may_repeat: bool,
    ) -> str:
        seconds = len(samples) / RATE
        self.sounded_unfinished = False
        if not seconds:
            return ""
        if seconds > FULL_WINDOW - MARGIN:
            return self._thoroughly(samples)
        window = self._encoded(samples, max(SHORTEST_WINDOW, math.ceil(seconds) + MARGIN))
        if outdated():
            return ""
        attempt = first = self._attempt(window, seconds, hint, beams=1)
        self.sounded_unfinished = first.leads_on
        had_time = len(first.text.split()) <= _MOST_WORDS_A_SECOND * seconds
        if may_repeat and repeats(first.text) and had_time and not first.ran_on and first.confidence >= _SURE:
            return first.text
        if attempt.broken or (attempt.confidence < _SURE and not will_do(attempt.text)):
            attempt = self._attempt(window, seconds, hint, beams=2)
            if attempt.broken or (attempt.confidence < _DOUBTFUL and not will_do(attempt.text)):
                attempt = self._attempt(self._encoded(samples, FULL_WINDOW), seconds, hint, beams=5)
                if attempt.ran_on:
                    return without_loops(self._thoroughly(samples))
        unlikely = attempt.no_speech > _NO_SPEECH and attempt.confidence < _HOPELESS
        if unlikely or _PHANTOM.fullmatch(attempt.text):
            return ""
        return without_loops(self._with_names(attempt, window, seconds, hint).text, ran_on=first.ran_on)

    def _with_names(
        self, attempt: _Attempt, window: ctranslate2.StorageView, seconds: float, hint: str
    ) -> _Attempt:
        """Decodes again if some words sound like one of the user's names, and shows Whisper those names.

        Shown all of them beforehand, Whisper would be slower at every request, and hear them where they aren't.
        """
        if not (names := self.vocabulary.hints_for(attempt.text)):
            return attempt
        second = self._attempt(window, seconds, f"{', '.join(names)}. {hint}".strip(), beams=1)
        is_as_sure = second.confidence >= attempt.confidence - _A_HINT_MAY_COST
        has_one = any(has_name(second.text, each) for each in names)
        return second if has_one and is_as_sure and not second.broken else attempt

    def _encoded(self, samples: Samples, window: int) -> ctranslate2.StorageView:
        features = self._whisper.feature_extractor(np.pad(samples, (0, window * RATE - len(samples))), padding=0)
        started = time.monotonic()
        encoded = self._whisper.encode(np.ascontiguousarray(features, np.float32))
        if window == SHORTEST_WINDOW:
            took = time.monotonic() - started
            self.pace = min(took, 1.2 * self.pace) if self.pace else took
        return encoded

    def _attempt(self, window: ctranslate2.StorageView, seconds: float, hint: str, *, beams: int) -> _Attempt:
        # Other languages take up to three times the tokens that English does.
        most = min(224, round(14 + (7 if self._language == "en" else 16) * seconds))
        before = [self._tokenizer.sot_prev, *self._tokenizer.encode(f" {hint}")] if hint else []
        (result,) = self._whisper.model.generate(
            window,
            [[*before, *self._tokenizer.sot_sequence, self._tokenizer.no_timestamps]],
            beam_size=beams,
            max_length=2 * max(most, len(before) + 4),  # CTranslate2 writes at most half of it.
            return_scores=True,
            return_no_speech_prob=True,
            return_logits_vocab=beams == 1,
            suppress_tokens=self._suppressed,
        )
        tokens = result.sequences_ids[0]
        text = self._tokenizer.decode(tokens).strip()
        leads_on = beams == 1 and bool(tokens) and self._last_word.may_lead_on(tokens, result.logits[0])
        return _Attempt(text, result.scores[0], result.no_speech_prob, len(tokens) >= most, leads_on)

    def _thoroughly(self, samples: Samples) -> str:
        segments, _ = self._whisper.transcribe(
            samples, language=self._language, vad_filter=True, condition_on_previous_text=False
        )
        return " ".join(text for segment in segments if not _PHANTOM.fullmatch(text := segment.text.strip()))
