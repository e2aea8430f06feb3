"""Reads a guided reply as it streams, so that its words can be spoken before the object closes."""

import json
import re
from typing import Any

from agents.seat.guided.offer import SAY

GARBLED = "The model's reply was garbled. Ask again, or choose another model."
_SAY = re.compile(r'\s*\{\s*"say"\s*:\s*"((?:[^"\\]|\\u[0-9a-fA-F]{4}|\\[^u])*)')
_MOST_BLANK = 40


class Reader:
    """Collects one JSON reply, and gives out the text of its "say" field as that arrives."""

    def __init__(self) -> None:
        self.raw = ""
        self._given = 0

    @property
    def is_stuck(self) -> bool:
        """Whether the model has gone on to write only blank space.

        A grammar allows that without end, and a model that can't write what it wants writes it.
        """
        written = self.raw.rstrip()
        allowed = 2 if written.endswith("}") else _MOST_BLANK
        return len(self.raw) - len(written) > allowed

    def feed(self, piece: str) -> str:
        """Returns the new words for the user."""
        self.raw += piece
        said = self._said()
        fresh = said[self._given :]
        self._given = len(said)
        return fresh

    def reply(self) -> dict[str, Any]:
        """Returns the whole reply as an object, which is empty if the reply makes no sense."""
        if self._given:
            return {SAY: self._said()}
        unfenced = self.raw.strip().strip("`").removeprefix("json").strip()
        try:
            found, _ = json.JSONDecoder(strict=False).raw_decode(unfenced)
        except (ValueError, RecursionError):
            return {}
        return found if isinstance(found, dict) else {}

    def _said(self) -> str:
        if match := _SAY.match(self.raw):
            try:
                # Half of a surrogate pair waits for its other half.
                return re.sub("[\ud800-\udbff]$", "", json.loads(f'"{match[1]}"', strict=False))
            except ValueError:
                return match[1]
        # Some servers ignore the schema for some models.
        return "" if self.raw.lstrip()[:1] in ("", "{", "`") else self.raw
