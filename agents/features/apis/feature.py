"""Joins the apis feature to the rest of Warden."""

from collections.abc import Sequence
from typing import Any

from agents.contracts.feature import Feature
from agents.contracts.tool import Tool
from agents.features.apis.apis import Apis
from agents.features.apis.tool import ApiTool
from agents.platform.choices import Choices
from agents.platform.store import Store


class ApisFeature(Feature):
    """Calls the web services that the user has added on the Keys page."""

    def __init__(self, *, store: Store, keyring_name: str) -> None:
        self.services = Apis(Choices(store, "api"), keyring_name)

    def tools(self) -> Sequence[Tool[Any]]:
        return [ApiTool(self.services)]
