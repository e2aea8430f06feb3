"""Reads the reflexes that come with Warden."""

import pkgutil
from functools import cache
from pathlib import Path

import yaml

import resources
from agents.reflex.phrases import Phrases, Refiner

_LANGUAGE = "en"
_COMMON = "common"
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def phrase_files() -> list[Path]:
    return sorted((resources.ROOT / "phrases" / _LANGUAGE).glob("*.yaml"))


@cache
def shipped_phrases(*, nouns: bool = True) -> Phrases:
    """Without `nouns`, only "stop" is understood."""
    files = {
        each.stem: yaml.load(each.read_bytes(), _LOADER) for each in phrase_files() if nouns or each.stem == _COMMON
    }
    return Phrases(_LANGUAGE, files, _refiner)


def _refiner(noun: str, name: str) -> Refiner:
    """Finds a function that a phrase file names. It is in `reflexes.py` of the feature that has the file's name."""
    refiner: Refiner = pkgutil.resolve_name(f"agents.features.{noun}.reflexes:{name}")
    return refiner
