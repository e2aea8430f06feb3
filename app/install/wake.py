"""Finds the model for the wake word that the settings name."""

import re
from dataclasses import dataclass
from pathlib import Path

from app.errors import NotFoundError
from voice.wake import pretrained


@dataclass(frozen=True)
class WakeModel:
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
    if phrase not in pretrained():
        raise NotFoundError(f"There is no model for the wake word “{phrase}”. Use {', '.join(pretrained())}.")
    return WakeModel(pretrained()[phrase], phrase)
