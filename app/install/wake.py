"""Finds the model for the wake word that the settings name."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import resources
from app.errors import NotFoundError
from voice.wake import pretrained


@dataclass(frozen=True)
class WakeModel:
    """A wake word's ONNX file, and the phrase that it listens for."""

    path: Path
    phrase: str
    phrase_is_known: bool = True
    """The phrase of a user's own file is only a guess from its name."""


def phrase_of(setting: str) -> str:
    name = re.sub(r"_v[\d.]+$", "", Path(setting).stem) if setting.endswith(".onnx") else setting
    return " ".join(re.findall(r"[^\W_]+(?:'\w+)?", name.casefold()))


def wake_model(cache: Path, setting: str) -> WakeModel:
    phrase = phrase_of(setting)
    if setting.endswith(".onnx"):
        path = Path(setting).expanduser()
        if not path.is_file():
            raise NotFoundError(f"There is no wake model at {path}. Correct voice.wake_word.")
        return WakeModel(path, phrase, phrase_is_known=False)
    known = known_words(cache)
    if phrase not in known:
        raise NotFoundError(
            f"There is no model for the wake word “{phrase}” yet. Train it in Settings, or with "
            f"`warden wake train {shlex.quote(phrase)}`."
        )
    return WakeModel(known[phrase], phrase)


def trained_path(cache: Path, phrase: str) -> Path:
    return cache / "wake" / f"{phrase.replace(' ', '_')}.onnx"


def known_words(cache: Path) -> dict[str, Path]:
    """Each phrase that has a model. One trained here comes before one that was shipped."""
    files = (*(resources.ROOT / "wake").glob("*.onnx"), *sorted((cache / "wake").glob("*.onnx")))
    return pretrained() | {file.stem.replace("_", " "): file for file in files}
