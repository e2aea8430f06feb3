"""Gets the voices that training needs, trains, and puts the model in place."""

import json
import random
from pathlib import Path

from agents.platform.files import write_atomically
from app.errors import UsageError
from app.install.download import Progress, Report
from app.install.sentence_model import SentenceModel
from app.install.speech import VOICES, SpeechModels
from app.install.wake import phrase_of
from app.settings import VoiceSettings
from app.shipped_phrases import shipped_phrases

MAX_WORDS = 4
MAX_LENGTH = 30
MIN_LETTERS = 4
STEPS = 1000


def checked(text: str) -> str:
    phrase = phrase_of(text.replace(".onnx", ""))
    if sum(map(str.isalpha, phrase)) < MIN_LETTERS:
        raise UsageError(f"A wake word needs at least {MIN_LETTERS} letters. Three or four syllables work best.")
    if len(phrase.split()) > MAX_WORDS or len(phrase) > MAX_LENGTH:
        raise UsageError(f"A wake word may have {MAX_WORDS} words and {MAX_LENGTH} characters. Shorten it.")
    return phrase


def talk(cache: Path, seed: int, count: int) -> list[str]:
    """Texts that aren't the wake word, to train against: everyday requests, and as many strings of common words."""
    vocabulary = json.loads(SentenceModel(cache).tokenizer.read_bytes())["model"]["vocab"]
    words = [word for word in vocabulary if word.isascii() and word.isalpha() and len(word) > 2][:12000]
    chance = random.Random(seed)
    requests = chance.choices([text for text, _ in shipped_phrases().examples()], k=count // 2)
    return requests + [" ".join(chance.choices(words, k=5)) for _ in range(count - count // 2)]


def voices(cache: Path, report: Report) -> list[Path]:
    SentenceModel(cache).fetch(report)
    return [SpeechModels(cache, VoiceSettings(voice=name)).fetch_voice(report) for name in VOICES]


def train_word(phrase: str, language: str, cache: Path, target: Path, report: Report) -> None:
    from voice.training.train import Effort, train

    def progress(label: str, done: float) -> None:
        report(Progress(label, round(done * STEPS), STEPS, in_bytes=False))

    speakers = voices(cache, report)
    other_talk = talk(cache, seed=0, count=3000)
    model = train(phrase, voices=speakers, language=language, talk=other_talk, progress=progress, effort=Effort())
    write_atomically(target, model)
