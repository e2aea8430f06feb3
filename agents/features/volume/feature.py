"""Joins the volume feature to the rest of Warden."""

from collections.abc import Sequence
from typing import Any

from agents.contracts.feature import Feature
from agents.contracts.tool import Tool
from agents.features.volume.tool import VolumeTool


class VolumeFeature(Feature):
    """Changes and mutes the volume."""

    def tools(self) -> Sequence[Tool[Any]]:
        return [VolumeTool()]
