"""`warden wake train`: makes a wake word's model from its text alone."""

import argparse
import shlex
import time
from dataclasses import asdict, replace
from pathlib import Path

from app.commands.setup import progress_bars
from app.commands.terminal import put, settings_of
from app.install.download import Progress
from app.install.wake import trained_path
from app.install.wake_training import checked, train_word
from app.paths import Home
from app.terminal import tell


def train(args: argparse.Namespace, home: Home) -> None:
    phrase = checked(" ".join(args.phrase))
    started = time.monotonic()
    target = Path(args.output).absolute() if args.output else trained_path(home.cache, phrase)
    told = Progress("")
    with progress_bars() as bars:

        def report(progress: Progress) -> None:
            nonlocal told
            if not args.progress:
                bars(progress if progress.in_bytes else replace(progress, label=f"Training “{phrase}”"))
            elif progress != told:
                told = progress
                put(args, asdict(progress), "")

        train_word(phrase, settings_of(home).voice.language, home.cache, target, report)
    put(args, {"phrase": phrase, "file": str(target), "seconds": round(time.monotonic() - started, 1)}, str(target))
    tell(f"Use it with `warden config set voice.wake_word {shlex.quote(str(target) if args.output else phrase)}`.")
