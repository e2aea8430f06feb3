"""Joins the documents feature to the rest of Warden."""

from collections.abc import Sequence
from typing import Any

from agents.contracts.feature import Feature
from agents.contracts.tool import Tool
from agents.features.documents.tool import DocumentTool
from agents.gate.places import Places
from agents.models.advisers import Advisers
from agents.platform.disk.changes import Changes


class DocumentsFeature(Feature):
    """Reads, makes and converts documents."""

    def __init__(self, *, places: Places, changes: Changes, advisers: Advisers) -> None:
        self._places = places
        self._changes = changes
        self._advisers = advisers

    def tools(self) -> Sequence[Tool[Any]]:
        return [DocumentTool(self._places, self._changes, self._advisers)]
