"""Joins the plans feature to the rest of Warden."""

from collections.abc import Sequence
from typing import Any

from agents.contracts.feature import Feature
from agents.contracts.tool import Tool
from agents.features.plans.tool import PlanTool
from agents.gate.places import Places
from agents.models.advisers import Advisers


class PlansFeature(Feature):
    """Lets the model do several steps under one approval."""

    def __init__(self, *, places: Places, advisers: Advisers) -> None:
        self._places = places
        self._advisers = advisers

    def tools(self) -> Sequence[Tool[Any]]:
        return [PlanTool(self._places, self._advisers.objection)]
