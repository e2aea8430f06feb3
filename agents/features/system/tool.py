"""The `system` tool and its arguments."""

import asyncio
import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, Caller, Result, Tool, needed
from agents.features.system.power import Power
from agents.features.system.switches import Switch
from agents.language.wording import size_text
from agents.platform.bus import BusError
from agents.platform.waiting import comes_true

_STEP = 15
_SWITCHES_WITHIN = 4
_ENDINGS = {
    "suspend": ("Suspend", "suspend", "Warden can't listen or ring while it sleeps.", "Suspending."),
    "shut_down": ("PowerOff", "shut down", "Whatever isn't saved is lost.", "Shutting down."),
    "restart": ("Reboot", "restart", "Whatever isn't saved is lost.", "Restarting."),
}
"""For each action: logind's method, the verb, why it asks, and what is said once logind has agreed."""


class SystemArguments(Arguments):
    """The arguments of a call to the `system` tool."""

    action: Literal[
        "lock", "suspend", "shut_down", "restart", "battery", "disk", "memory", "brightness", "set_brightness",
        "brighter", "dimmer", "check", "turn_on", "turn_off",
    ]  # fmt: skip
    switch: Literal["wifi", "bluetooth", "do_not_disturb", "dark_mode"] | None = Field(
        default=None, description="check, turn_on, turn_off"
    )
    percent: int | None = Field(default=None, ge=0, le=100)


class SystemTool(Tool[SystemArguments]):
    """Reads and changes the computer's own state, and reads each change back."""

    name = "system"
    description = (
        "This computer: lock, suspend, shut down, brightness, battery, Wi-Fi, Bluetooth, modes, disk, memory."
    )
    cues = (
        r"\block|suspend|shut ?down|reboot|restart|bright|\bdim|battery"
        r"|wi-?fi|bluetooth|disturb|dark mode|disk|\bram\b"
    )
    time_limit = 70
    arguments = SystemArguments
    reads = ("battery", "disk", "memory", "brightness", "check")
    deletes = ("turn_off",)
    overtakes = True
    is_rarely_used = True

    def __init__(self, power: Power, switches: Mapping[str, Switch]) -> None:
        self._power = power
        self._switches = switches

    async def plan(self, args: SystemArguments, caller: Caller) -> Action:
        match args.action:
            case "lock":
                return Action(Tier.REVERSIBLE, "Lock the screen", self._lock, reaches=True)
            case "suspend" | "shut_down" | "restart":
                _, verb, reason, _ = _ENDINGS[args.action]
                return Action(
                    Tier.SENSITIVE, f"{verb.capitalize()} the computer", partial(self._end, args.action), reason
                )
            case "battery":
                return Action(Tier.READ, "Check the battery", self._power.battery)
            case "disk":
                return Action(Tier.READ, "Check the disk space", partial(asyncio.to_thread, _disk))
            case "memory":
                return Action(Tier.READ, "Check the memory", partial(asyncio.to_thread, _memory))
            case "brightness":
                return Action(Tier.READ, "Check the brightness", self._brightness)
            case "set_brightness" | "brighter" | "dimmer":
                if args.action == "set_brightness":
                    needed(args.percent, "Give percent: the brightness.")
                return Action(Tier.REVERSIBLE, "Change the brightness", partial(self._change_brightness, args))
        name = needed(args.switch, "Give switch: wifi, bluetooth, do_not_disturb or dark_mode.")
        switch = self._switches[name]
        if args.action == "check":
            return Action(Tier.READ, f"Check {switch.name}", partial(_state_of, switch))
        on = args.action == "turn_on"
        return Action(
            Tier.REVERSIBLE, f"Turn {switch.name} {_word(on)}", partial(self._turn, name, on), reaches=True
        )

    async def undo(self, data: Any) -> None:
        if "switch" in data:
            await self._turn(data["switch"], data["was"])
        else:
            await self._power.set_brightness(data["brightness"])

    async def _lock(self) -> Result:
        await self._power.lock()
        return Result("Locked.", undo=FOR_GOOD)

    async def _end(self, action: str) -> Result:
        method, verb, _, told = _ENDINGS[action]
        await self._power.tell_logind(method, verb)
        return Result(told, undo=FOR_GOOD)

    async def _brightness(self) -> str:
        return f"The brightness is at {self._power.brightness()}%."

    async def _change_brightness(self, args: SystemArguments) -> Result:
        was = self._power.brightness()
        step = args.percent or _STEP
        wanted = {"brighter": was + step, "dimmer": was - step}.get(args.action, args.percent or 0)
        now = await self._power.set_brightness(wanted)
        return Result(f"The brightness is at {now}%.", undo={"brightness": was} if now != was else None)

    async def _turn(self, name: str, on: bool) -> Result:
        switch = self._switches[name]

        async def has_turned() -> bool:
            return await switch.is_on() == on

        if await has_turned():
            return Result(f"{switch.name} is {_word(on)} already.")
        try:
            await switch.turn(on)
        except BusError as error:
            raise ToolError(f"{switch.name} wouldn't turn {_word(on)}: {error}") from error
        if not await comes_true(has_turned, _SWITCHES_WITHIN):
            raise ToolError(f"{switch.name} stayed {_word(not on)}. Use the desktop's own switch.")
        return Result(f"{switch.name} is {_word(on)}.", undo={"switch": name, "was": not on})


def _word(on: bool) -> str:
    return "on" if on else "off"


async def _state_of(switch: Switch) -> Result:
    on = await switch.is_on()
    detail = await switch.detail() if on else ""
    # Anyone nearby can name a network or a device.
    return Result(f"{switch.name} is {_word(on)}{detail}.", source=switch.name if "connected to" in detail else "")


def _disk() -> str:
    usage = shutil.disk_usage(Path.home())
    return f"{size_text(usage.free)} of {size_text(usage.total)} is free on the disk with your home folder."


def _memory() -> str:
    import psutil

    memory = psutil.virtual_memory()
    return f"{size_text(memory.available)} of {size_text(memory.total)} of memory is free."
