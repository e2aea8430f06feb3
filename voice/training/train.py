"""Synthesizes the phrase and much other speech, plays it in imagined rooms, and fits a wake model on that."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from voice.samples import RATE, Samples, silence
from voice.training import network, rooms
from voice.training.features import FIRST_STEP_ENDS, WINDOW, Features
from voice.training.speakers import Speakers
from voice.wake import STEP

T = TypeVar("T")
Progress = Callable[[str, float], None]
"""Hears what is being done, and how much of all the work is behind, from 0 to 1."""

_BEFORE = 2 * RATE


@dataclass(frozen=True)
class Effort:
    """How many examples the training makes: of the phrase, of other speech, and of scenes in a room."""

    phrases: int = 400
    others: int = 450
    scenes: int = 2500
    """How many scenes are made with the phrase, and how many without it."""


@dataclass(frozen=True)
class _Scene:
    steps: Samples
    yes: network.Places
    no: network.Places


def train(
    phrase: str, voices: Sequence[Path], language: str, talk: Sequence[str], progress: Progress, effort: Effort
) -> bytes:
    """Returns an ONNX wake model for `phrase`.

    `talk` is what else people say: sentences, and strings of any words.
    """
    speakers = Speakers(voices, language)
    features = Features()
    *opening, last = phrase.split()
    talk = [text for text in talk if last not in text.lower()]

    def many(label: str, span: tuple[float, float], count: int, make: Callable[[rooms.Random], T]) -> list[T]:
        made = []
        pool = ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 8))
        try:
            for each in pool.map(
                lambda seed: make(np.random.default_rng([seed, round(span[0] * 100)])), range(count)
            ):
                made.append(each)
                progress(label, span[0] + (span[1] - span[0]) * len(made) / count)
        finally:
            pool.shutdown(cancel_futures=True)
        return made

    def say_phrase(random: rooms.Random) -> Samples:
        spoken = phrase.replace(" ", ", ", 1) if random.random() < 0.15 else phrase
        return speakers.say(spoken + str(random.choice([".", ",", ",", "!", "?", ""])), random)

    def say_other(random: rooms.Random) -> Samples:
        words = talk[random.integers(len(talk))].split()
        if random.random() < 0.4:  # As short as the phrase, and with its first words: "hey you" mustn't do.
            words = [*opening, str(random.choice(words))]
        return speakers.say(" ".join(words) + str(random.choice([".", ",", "?"])), random)

    names = many("Saying the phrase", (0, 0.2), effort.phrases, say_phrase)
    others = many("Saying other things", (0.2, 0.5), effort.others, say_other)
    scenes = many(
        "Trying out rooms",
        (0.5, 0.7),
        effort.scenes,
        lambda random: _scene_with_phrase(names, others, features, random),
    )
    scenes += many(
        "Trying out rooms",
        (0.7, 0.9),
        effort.scenes,
        lambda random: _scene_without_phrase(others, features, random),
    )
    starts = np.cumsum([0, *(len(scene.steps) for scene in scenes[:-1])])
    yes = np.concatenate([scene.yes + start for scene, start in zip(scenes, starts, strict=True)])
    no = np.concatenate([scene.no + start for scene, start in zip(scenes, starts, strict=True)])
    steps = np.concatenate([scene.steps for scene in scenes])
    return network.fit(steps, yes, no, lambda done: progress("Learning", 0.9 + 0.1 * done))


def _random_clip(clips: list[Samples], random: rooms.Random, pitch: float) -> Samples:
    return rooms.another_throat(clips[random.integers(len(clips))], pitch)


def _random_pitch(random: rooms.Random) -> float:
    return float(np.exp(random.uniform(-0.22, 0.22)))


def _scene_with_phrase(
    names: list[Samples], others: list[Samples], features: Features, random: rooms.Random
) -> _Scene:
    pitch = _random_pitch(random)
    name = _random_clip(names, random, pitch)
    before = [_random_clip(others, random, pitch) * random.random()] if random.random() < 0.25 else []
    lead = np.concatenate([silence(2), *before, silence(random.uniform(0.05, 0.4)), name])
    lead = lead[-max(_BEFORE + int(random.integers(STEP)), len(name)) :]
    after = [silence(random.uniform(0, 0.15)), _random_clip(others, random, pitch)] if random.random() < 0.5 else []
    steps = features(rooms.in_a_room(np.concatenate([lead, *after, silence(1)])[: len(lead) + RATE // 2], random))
    places = np.arange(WINDOW - 1, len(steps))
    past = (FIRST_STEP_ENDS + places * STEP - len(lead)) / RATE
    return _Scene(steps, yes=places[(past > -0.02) & (past < 0.35)], no=places[:0])


def _scene_without_phrase(others: list[Samples], features: Features, random: rooms.Random) -> _Scene:
    pitch = _random_pitch(random)
    pieces = [silence(random.choice([0, 1.6, 2]) + random.uniform(0, 0.1))]
    while sum(map(len, pieces)) < 4 * RATE:
        # Speech played backward has the sound of words that no example holds.
        piece = _random_clip(others, random, pitch)
        if random.random() < 0.15:
            piece = piece[::-1]
        pieces += [piece, silence(float(random.choice([0, 0.1, 0.4, 1.5])))]
    sound = rooms.music(4 * RATE, random) if random.random() < 0.05 else np.concatenate(pieces)[: 4 * RATE]
    steps = features(rooms.in_a_room(sound, random))
    places = np.arange(WINDOW - 1, len(steps))
    return _Scene(steps, yes=places[:0], no=places)
