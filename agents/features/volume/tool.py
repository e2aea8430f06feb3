"""The `volume` tool, which reads and sets the volume through PulseAudio or PipeWire."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import ToolError
from agents.contracts.tool import Action, Arguments, Caller, Result, Tool, needed
from agents.language.translation import tr

STEP = 10


class VolumeArguments(Arguments):
    """The arguments of the `volume` tool."""

    action: Literal["get", "set", "up", "down", "mute", "unmute"]
    percent: int | None = Field(default=None, ge=0, le=100, description="0 to 100: the level, or the step")
    device: Literal["speaker", "microphone"] = "speaker"


class VolumeTool(Tool[VolumeArguments]):
    """Reads, changes and mutes the volume of the default speaker or microphone."""

    name = "volume"
    description = "The volume of the speaker or the microphone."
    cues = r"volume|loud|quiet|soft|mute|unmute|sound|mic\b|microphone|speaker|turn it"
    arguments = VolumeArguments
    translated = True
    works_while_locked = True
    reads = ("get",)
    overtakes = True

    async def plan(self, args: VolumeArguments, caller: Caller) -> Action:
        if args.action == "set":
            needed(args.percent, "Give percent, from 0 to 100.")
        device = tr("speaker") if args.device == "speaker" else tr("microphone")
        summary = {
            "get": tr("Check the {device} volume", device=device),
            "set": tr("Set the {device} volume to {percent}%", device=device, percent=args.percent),
            "up": tr("Turn the {device} up", device=device),
            "down": tr("Turn the {device} down", device=device),
            "mute": tr("Mute the {device}", device=device),
            "unmute": tr("Unmute the {device}", device=device),
        }[args.action]
        tier = Tier.READ if args.action == "get" else Tier.REVERSIBLE
        return Action(tier, summary, partial(asyncio.to_thread, _apply, args))

    async def undo(self, data: Any) -> None:
        await asyncio.to_thread(_restore, *data)


async def is_silent() -> bool:
    """Whether the speaker is known to be muted or at zero."""

    def look() -> bool:
        with _opened("speaker") as (_, find):
            return bool(find().mute or not _percent(find()))

    try:
        return await asyncio.to_thread(look)
    except ToolError:
        return False


@contextmanager
def _opened(kind: str) -> Iterator[tuple[Any, Callable[[], Any]]]:
    """Yields a connection to the sound server, and a function that reads the default device.

    PipeWire serves PulseAudio's protocol too.
    """
    try:
        import pulsectl
    except OSError as error:
        raise ToolError("I can't change the volume, because the libpulse library isn't installed.") from error
    try:
        with pulsectl.Pulse("Warden", connect=False) as pulse:
            pulse.connect(autospawn=False)
            yield pulse, pulse.sink_default_get if kind == "speaker" else pulse.source_default_get
    except pulsectl.PulseIndexError as error:
        raise ToolError(f"There is no {kind}. Is it plugged in?") from error
    except (pulsectl.PulseError, pulsectl.PulseDisconnected) as error:
        raise ToolError(tr("I can't reach the sound server. Is PulseAudio or PipeWire running?")) from error


def _percent(device: Any) -> int:
    return int(round(device.volume.value_flat * 100))  # noqa: RUF046


def _state(device: Any) -> list[Any]:
    return [device.name, bool(device.mute), [round(value, 3) for value in device.volume.values]]


def _apply(args: VolumeArguments) -> Result:
    """Makes the change, and reports the volume as it is then read back from the server."""
    with _opened(args.device) as (pulse, find):
        device = find()
        before = _state(device)
        level = _percent(device)
        step = args.percent or STEP
        target = {"set": args.percent, "up": max(level, min(level + step, 100)), "down": max(level - step, 0)}
        if (percent := target.get(args.action)) is not None:
            pulse.volume_set_all_chans(device, percent / 100)
        if args.action in ("mute", "unmute"):
            pulse.mute(device, args.action == "mute")
        elif percent and args.action != "down" and args.device == "speaker":
            pulse.mute(device, False)
        device = find()
    if device.mute:
        text = tr("The speaker is muted.") if args.device == "speaker" else tr("The microphone is muted.")
    elif args.device == "speaker":
        text = tr("Volume is {percent}%.", percent=_percent(device))
    else:
        text = tr("Microphone volume is {percent}%.", percent=_percent(device))
    return Result(text, undo=None if args.action == "get" else [args.device, before, _state(device)])


def _restore(kind: str, before: list[Any], after: list[Any]) -> None:
    with _opened(kind) as (pulse, find):
        device = find()
        if _state(device) != after:
            raise ToolError("The volume has been changed since, so I left it as it is.")
        _, muted, device.volume.values = before
        pulse.volume_set(device, device.volume)
        pulse.mute(device, muted)
