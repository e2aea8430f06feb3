"""The baseline: the same libraries, each used the ordinary way. It runs as a process of its own.

openWakeWord hears every frame, 0.7 s of silence ends the turn, faster-whisper transcribes at its
defaults, and Piper speaks the first sentence. The reply comes on standard input, so it costs no time.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel

from voice.samples import FRAME, RATE, Samples, frames_in, to_pcm
from voice.vad import VoiceActivity
from voice.wake import STEP, pretrained

PHRASE = "hey jarvis"
WHISPER = "openai/whisper-base"
STOCK_SILENCE = 0.7
_SILENCE = frames_in(STOCK_SILENCE)


class StockWhisper:
    """Transcribes with faster-whisper at its defaults."""

    def __init__(self, folder: Path) -> None:
        self._model = WhisperModel(str(folder), device="cpu", compute_type="int8")

    def __call__(self, samples: Samples) -> str:
        return "".join(segment.text for segment in self._model.transcribe(samples, language="en")[0]).strip()


def main(whisper_folder: str, voice_file: str) -> None:
    import openwakeword
    import sounddevice
    from piper import PiperVoice

    transcribe = StockWhisper(Path(whisper_folder))
    voice = PiperVoice.load(voice_file)
    wake = openwakeword.Model(wakeword_model_paths=[str(pretrained()[PHRASE])])
    is_speech = VoiceActivity()
    transcribe(np.zeros(RATE, np.float32))
    list(voice.synthesize("Ready."))
    print("{}", flush=True)
    for reply in sys.stdin:
        with sounddevice.InputStream(RATE, channels=1, dtype="float32", latency="low") as microphone:
            for _ in range(20):  # The last wake word is still in its buffers.
                wake.predict(np.zeros(STEP, np.int16))
            while max(wake.predict(to_pcm(microphone.read(STEP)[0][:, 0])).values()) < 0.5:
                pass
            frames = []
            quiet = 0
            while quiet < _SILENCE:
                frames.append(microphone.read(FRAME)[0][:, 0])
                quiet = 0 if is_speech(frames[-1]) else quiet + 1
            started = time.monotonic()
            transcribe(np.concatenate(frames))
            heard_at = time.monotonic()
            sentence = next(iter(voice.synthesize(reply)))
            sounddevice.play(sentence.audio_float_array, sentence.sample_rate, latency="low", blocking=True)
        timing = {"heard_at": heard_at, "transcription": heard_at - started, "first_clause_at": heard_at}
        print(json.dumps(timing), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
