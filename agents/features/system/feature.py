"""Joins the system feature to the rest of Warden."""

from collections.abc import Sequence
from typing import Any

from agents.contracts.feature import Ability, Feature
from agents.contracts.tool import Tool
from agents.features.system.power import Power
from agents.features.system.switches import Bluetooth, DarkMode, DoNotDisturb, Switch, WiFi
from agents.features.system.tool import SystemTool
from agents.platform.bus import Bus


class SystemFeature(Feature):
    """Looks after the computer's power, screen, radios and modes."""

    def __init__(self, *, session_bus: Bus, system_bus: Bus) -> None:
        switches: dict[str, Switch] = {
            "wifi": WiFi(system_bus),
            "bluetooth": Bluetooth(system_bus),
            "do_not_disturb": DoNotDisturb(session_bus),
            "dark_mode": DarkMode(session_bus),
        }
        self._tool = SystemTool(Power(session_bus, system_bus), switches)

    def tools(self) -> Sequence[Tool[Any]]:
        return [self._tool]

    async def abilities(self) -> Sequence[Ability]:
        return [Ability("control", "this computer")]
