"""`warden say`: speaks a text, or prints the words that would be spoken."""

import argparse

from app.commands.terminal import put, settings_of
from app.paths import Home
from app.settings import VoiceSettings
from voice.spoken import spoken


def run(args: argparse.Namespace, home: Home) -> None:
    voice = settings_of(home).voice
    text = " ".join(args.text)
    words = spoken(text, english=voice.language == "en")
    if not args.print:
        _speak(text, voice, home)
    if args.print or args.json:
        put(args, {"spoken": words}, words)


def _speak(text: str, voice: VoiceSettings, home: Home) -> None:
    from app.install.sound_check import try_speaker
    from app.install.speech import SpeechModels
    from voice.devices import Devices
    from voice.synthesizer import Synthesizer

    if clip := Synthesizer(SpeechModels(home.cache, voice).voice(), voice.speed)(text):
        try_speaker(Devices(), voice.speaker, clip)
