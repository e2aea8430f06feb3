"""What happens to speech on its way into a microphone: another throat, a room, noise and music."""

import numpy as np
import soxr
from scipy.signal import fftconvolve

from voice.samples import RATE, Samples

Random = np.random.Generator


def another_throat(samples: Samples, factor: float) -> Samples:
    """Makes the speech higher and quicker by `factor`, as if another person said it."""
    return np.asarray(soxr.resample(samples, RATE * factor, RATE, "MQ"), np.float32)


def _coloured(samples: Samples, random: Random, tilt: float, depth: float) -> Samples:
    size = 1 << len(samples).bit_length()
    octaves = np.log2(np.maximum(np.fft.rfftfreq(size, 1 / RATE), 60) / 1000)
    decibels = np.interp(octaves, np.linspace(-4, 3, 9), random.normal(0, depth, 9)) + tilt * octaves
    return np.fft.irfft(np.fft.rfft(samples, size) * 10 ** (decibels / 20))[: len(samples)].astype(np.float32)


def _level(samples: Samples) -> float:
    return float(np.sqrt(np.mean(samples**2))) + 1e-9


def music(length: int, random: Random) -> Samples:
    """Random notes and beats, as background noise."""
    samples = np.zeros(length + RATE, np.float32)
    beat = int(RATE * random.uniform(0.12, 0.5))
    time = np.arange(int(RATE * random.uniform(0.2, 1)), dtype=np.float32) / RATE
    overtones = random.random(6) / np.arange(1, 7)
    fading = np.exp(-time * random.uniform(1, 10))
    for start in range(0, length, beat):
        pitch = 65 * 2 ** (int(random.integers(48)) / 12)
        note = sum(float(size) * np.sin(2 * np.pi * pitch * n * time) for n, size in enumerate(overtones, 1))
        drum = random.normal(size=len(time)) * np.exp(-40 * time) * random.random()
        samples[start : start + len(time)] += note * fading + drum
    return samples[:length]


def in_a_room(samples: Samples, random: Random) -> Samples:
    if random.random() < 0.6:
        time = np.arange(RATE // 2) / RATE
        echoes = random.normal(size=len(time)) * np.exp(-7 * time / random.uniform(0.1, 0.7))
        echoes *= random.uniform(0.1, 1.2) / np.linalg.norm(echoes)
        echoes[0] = 1
        samples = fftconvolve(samples, echoes.astype(np.float32))[: len(samples)]
    samples = _coloured(samples, random, random.normal(0, 1.5), 4)
    samples /= np.abs(samples).max() + 1e-6
    if random.random() < 0.9:
        hiss = _coloured(random.normal(size=len(samples)).astype(np.float32), random, random.uniform(-6, 0), 4)
        samples += hiss * (0.12 * 10 ** (-random.uniform(5, 45) / 20) / _level(hiss))
    if random.random() < 0.3:
        tune = music(len(samples), random)
        samples += tune * (0.12 * 10 ** (-random.uniform(0, 20) / 20) / _level(tune))
    return np.asarray(np.clip(samples * 10 ** (random.uniform(-32, 2) / 20), -1, 1), np.float32)
