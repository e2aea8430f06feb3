"""Warden's few sounds, made from sine waves."""

import numpy as np

from voice.samples import Clip

_RATE = 44100


def _bell(pitches: tuple[float, ...], apart: float, fades: float, volume: float) -> Clip:
    time = np.arange(round(fades * _RATE)) / _RATE
    envelope = np.minimum(time / 0.004, 1) * np.exp(-6 * time / fades)
    samples = np.zeros(round(apart * _RATE) * len(pitches) + len(time), np.float32)
    for index, pitch in enumerate(pitches):
        start = index * round(apart * _RATE)
        tone = np.sin(2 * np.pi * pitch * time) + 0.25 * np.sin(4 * np.pi * pitch * time)
        samples[start : start + len(time)] += tone * envelope
    return Clip(samples * (volume / np.abs(samples).max()), _RATE)


def prompt() -> Clip:
    return _bell((659.3, 987.8), 0.06, 0.14, 0.25)


def done() -> Clip:
    return _bell((987.8, 659.3), 0.06, 0.14, 0.25)


def ring() -> Clip:
    return _bell((784.0, 987.8, 1174.7, 1568.0), 0.14, 0.7, 0.6)
