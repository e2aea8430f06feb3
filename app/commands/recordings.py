"""`warden listen` and `warden transcribe`. A file that can't be read is reported, and the others are still done."""

import argparse
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from app import local_time
from app.commands.ask import conversation
from app.commands.terminal import complain, put, settings_of
from app.errors import NotFoundError
from app.hearing import hearing_for, transcriber_for
from app.install.wake import wake_model
from app.paths import Home
from app.reflexes import reflexes_for
from app.terminal import tell
from voice.errors import VoiceError
from voice.samples import Samples, read_audio
from voice.vad import speech_in


class _Recordings:
    def __init__(self, names: list[str]) -> None:
        self.exit_code = 0
        self._names = names

    def __iter__(self) -> Iterator[tuple[str, Samples]]:
        for name in self._names:
            try:
                samples = read_audio(Path(name))
            except VoiceError as error:
                missing = isinstance(error.__cause__, FileNotFoundError)
                self.exit_code = NotFoundError.exit_code if missing and self.exit_code != 1 else 1
                tell(f"warden: {error}")
            else:
                yield name, samples


def transcribe(args: argparse.Namespace, home: Home) -> int:
    transcriber = transcriber_for(home.cache, settings_of(home).voice)
    recordings = _Recordings(args.files)
    for name, samples in recordings:
        started = time.monotonic()
        text = transcriber(speech_in(samples))
        record = {"file": name, "text": text, "seconds": round(time.monotonic() - started, 3)}
        put(args, record, f"{name}: {text}" if len(args.files) > 1 else text)
    return recordings.exit_code


def listen(args: argparse.Namespace, home: Home) -> int:
    settings = settings_of(home)
    recordings = _Recordings(args.files)
    wake = wake_model(home.cache, settings.voice.wake_word)
    reflexes = reflexes_for(settings.voice.language, home, complain)
    transcriber = transcriber_for(home.cache, settings.voice)
    hearing = hearing_for(wake, settings.voice, transcriber, lambda text: reflexes.match(text, local_time.now()))
    with ExitStack() as stack:
        ask = None if args.wake_only else stack.enter_context(conversation(home))
        for name, samples in recordings:
            woke, requests = hearing.listen_to(samples)
            answers = [ask(heard.text) for heard in requests] if ask else []
            for error in filter(None, (answer.get("error") for answer in answers)):
                recordings.exit_code = 1
                tell(f"warden: {name}: {error}")
            transcript = " ".join(heard.text for heard in requests) if ask and woke else None
            reply = " ".join(answer["reply"] for answer in answers) if answers else None
            text = " → ".join(filter(None, (transcript, reply))) or ("woke" if woke else "didn't wake")
            put(args, {"file": name, "woke": woke, "transcript": transcript, "reply": reply}, f"{name}: {text}")
    return recordings.exit_code
