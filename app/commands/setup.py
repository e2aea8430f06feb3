"""`warden setup`: fetches the speech models, tests the sound, and readies Ollama and a chat model."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from tqdm import tqdm

import resources
from app.commands import config
from app.commands.terminal import agrees, complain, settings_of
from app.errors import NotFoundError, UsageError, WardenError
from app.install import chat_model, cuda, menu, ollama_server
from app.install.download import Progress, Report, size_text
from app.install.library import Library
from app.install.sound_check import try_microphone, try_speaker
from app.install.speech import SpeechModels
from app.models import model_for, ollama_url
from app.paths import Home
from app.prompts import prompt_for
from app.reflexes import reflexes_for
from app.settings import Settings
from app.settings_file import SettingsFile
from app.terminal import is_interactive, tell
from voice import chimes
from voice.devices import Devices
from voice.errors import VoiceError

_IN_THE_MENU = "Warden is in the menu. To start it at login, run `warden config set app.start_at_login true`."
_WITHOUT = "Without a chat model Warden still handles everyday requests such as timers, the time and the volume."


def run(args: argparse.Namespace, home: Home) -> None:
    if args.model is not None and (args.speech_only or not args.model.strip()):
        raise UsageError("--model needs a name, and can't be used with --speech-only.")
    if args.menu_entry:
        menu.add_entry(home)
        tell(_IN_THE_MENU)
        return
    home.create()
    SettingsFile(home).ensure_exists()
    settings = settings_of(home)
    tell(f"What Warden can do on this computer:\n{resources.text('abilities.md')}")
    with progress_bars() as report:
        (models := SpeechModels(home.cache, settings.voice)).fetch(report)
    if models.lack_of_a_voice:
        tell(models.lack_of_a_voice)
    reflexes_for(settings.voice.language, home, complain)  # Fits the classifier now, and not at the first start.
    tell("The speech models are ready.")
    if args.speech_only:
        return
    if settings.voice.gpu and cuda.is_lacking(home.cache) and (args.yes or agrees(f"{cuda.OFFER} Download it?")):
        with progress_bars() as report:
            cuda.fetch(home.cache, report)
    if menu.lacks_entry(home) and agrees("Add Warden to the desktop's menu?"):
        menu.add_entry(home)
        tell(_IN_THE_MENU)
    _test_sound(settings)
    if _ready_ollama(args, home, ollama_url(settings)):
        _ready_model(args, home, settings)


@contextmanager
def progress_bars() -> Iterator[Report]:
    """Yields a function that shows progress: a bar for each piece of work at a terminal, or else a line each."""
    shown: tuple[str, int] | None = None
    bar: tqdm[NoReturn] | None = None

    def report(progress: Progress) -> None:
        nonlocal shown, bar
        if (progress.label, progress.total) != shown:
            shown = progress.label, progress.total
            if bar is not None:
                bar.close()
            bar = None
            if progress.total and sys.stderr.isatty():
                unit = "B" if progress.in_bytes else ""
                bar = tqdm(desc=progress.label, total=progress.total, unit=unit, unit_scale=True)
            else:
                size = f" ({size_text(progress.total)})" if progress.total and progress.in_bytes else ""
                tell(f"{progress.label}{size} ...")
        if bar is not None:
            bar.update(progress.done - bar.n)

    try:
        yield report
    finally:
        if bar is not None:
            bar.close()


def _test_sound(settings: Settings) -> None:
    devices = Devices()
    voice = settings.voice
    try:
        tell(f"Speaker: played a chime on {try_speaker(devices, voice.speaker, chimes.ring())}.")
    except VoiceError as error:
        tell(f"Speaker: {error}")
    try:
        if is_interactive():
            tell("Microphone: say a few words ...")
        name, level = try_microphone(devices, voice.microphone, 3 if is_interactive() else 0.5)
        result = (
            "hears sound" if level > 0.3 else "is open but heard nothing. If you spoke, check its mute and volume"
        )
        tell(f"Microphone: {name} {result}.")
    except VoiceError as error:
        tell(f"Microphone: {error}")


def _ready_ollama(args: argparse.Namespace, home: Home, url: str) -> bool:
    try:
        started = ollama_server.start(url, home)
    except NotFoundError:
        if not (args.yes or agrees(f"Ollama isn't installed. Download it (1 to 2 GB) into {home.programs}?")):
            advice = "Ollama isn't installed. `warden setup --yes` installs it for you."
            if args.model:
                raise WardenError(advice) from None
            tell(f"{advice} {_WITHOUT}")
            return False
        with progress_bars() as report:
            ollama_server.install(ollama_server.release(), home, report)
        started = ollama_server.start(url, home)
    tell(f"Ollama {'was started' if started else 'is running'} at {url}.")
    return True


def _ready_model(args: argparse.Namespace, home: Home, settings: Settings) -> None:
    library = Library(ollama_url(settings), home.cache)
    source = args.model or settings.models.seat
    if not args.model and not library.has(source):
        offer = chat_model.fitting(chat_model.memory())
        fits = f"{offer} suits this computer's {size_text(chat_model.memory())} of memory."
        if not (args.yes or library.has(offer.name) or agrees(f"{fits} Download it?")):
            tell(f"{fits} Get it with `warden setup --model {offer.name}`. {_WITHOUT}")
            return
        source = offer.name
    with progress_bars() as report:
        name = library.obtain(source, report)
    if name != settings.models.seat:
        config.store(home, "models.seat", name)
    tell(f"Timing {name} ...")
    settings = settings.changed("models.seat", name)
    timing = chat_model.timed(model_for(settings), prompt_for(settings))
    tell(chat_model.verdict(name, timing))
    tell("To see in two minutes whether it can do the job, run `warden bench tasks --quick`.")
