"""Tries the microphone and the speaker, for set-up and the doctor."""

import time

import numpy as np

from voice.devices import Devices
from voice.errors import VoiceError
from voice.samples import Clip, Samples, loudness
from voice.speaker import Speaker


def try_microphone(devices: Devices, wanted: str, seconds: float) -> tuple[str, float]:
    """The device's name, and the loudest level that it gave, from 0 to 1."""
    choice = devices.choose("microphone", wanted)
    blocks: list[Samples] = []
    stream = devices.open("microphone", choice, lambda block: blocks.append(block.copy()))
    devices.start(stream)
    deadline = time.monotonic() + seconds + 3
    while len(blocks) * stream.blocksize < seconds * stream.samplerate and time.monotonic() < deadline:
        time.sleep(0.05)
    devices.close(stream)
    if not blocks:
        raise VoiceError(f"The microphone {choice.label} gives no sound. Reconnect it.")
    return choice.label, float(np.max([loudness(block) for block in blocks]))


def try_speaker(devices: Devices, wanted: str, clip: Clip) -> str:
    """Plays `clip`, and returns the device's name."""
    label = devices.choose("speaker", wanted).label
    speaker = Speaker(devices, lambda _: None)
    try:
        speaker.open(wanted)
        speaker.play(speaker.track(clip))
        while speaker.waiting:
            if speaker.stalled:
                raise VoiceError(f"The speaker {label} takes no sound. Reconnect it.")
            time.sleep(0.05)
        time.sleep(0.2)
    finally:
        speaker.close()
    return label
