"""Builds the reflexes from the shipped phrases, the classifier and the user's own phrases."""

import os
from collections.abc import Callable

import resources
from agents.features.apps.applications import Applications
from agents.language.plain import bare
from agents.language.zones import Zones
from agents.platform.user_folders import user_folder
from agents.reflex.phrases import Phrases
from agents.reflex.reflexes import Reflexes
from app.errors import WardenError
from app.install.sentence_model import SentenceModel
from app.languages import other_reflexes
from app.own_phrases import OwnPhrases
from app.paths import Home
from app.shipped_phrases import shipped_phrases

Complain = Callable[[str, str], None]
"""Is called with a part's name and what is wrong with it. An empty text means that nothing is wrong."""


def zones() -> Zones:
    return Zones(resources.text("places.toml"))


def templates_for(
    phrases: Phrases, *, language: str, home: Home, places: Zones, applications: Applications
) -> Reflexes:
    def can_open(name: str) -> bool:
        if name.casefold().removesuffix(" folder") == "workspace" or name.startswith(("/", "~/")):
            return True
        in_workspace = "." in name and os.path.exists(home.workspace / name)  # noqa: PTH110
        return bool(in_workspace or user_folder(name) or applications.called(name))

    def is_place(name: str) -> bool:
        return bool(places.of(name))

    return Reflexes(phrases, language, is_place, can_open, lambda code: other_reflexes(code, is_place))


def complete(reflexes: Reflexes, home: Home, sentence_model: SentenceModel, complain: Complain) -> Reflexes:
    """Add the parts that may be missing or broken, and are slow to load."""
    try:
        reflexes.own = {bare(phrase): request for phrase, request in OwnPhrases(home).load().items()}
        complain("phrases", "")
    except WardenError as error:
        reflexes.own = {}
        complain("phrases", str(error))
    if reflexes.other:
        reflexes.other.warm()
    try:
        if reflexes.understands and reflexes.classifier is None:
            reflexes.classifier = sentence_model.classifier(reflexes)
        complain("classifier", "")
    except WardenError as error:
        complain("classifier", str(error))
    return reflexes


def reflexes_for(language: str, home: Home, complain: Complain) -> Reflexes:
    reflexes = templates_for(
        shipped_phrases(), language=language, home=home, places=zones(), applications=Applications()
    )
    return complete(reflexes, home, SentenceModel(home.cache), complain)
