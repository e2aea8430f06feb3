import asyncio
from functools import partial
from typing import Literal

from pydantic import Field

from agents.calls import Tier
from agents.errors import ToolError
from agents.tools.tool import Action, Arguments, Tool, needed

STEP = 10
_MUTED = "The {} is muted."


class VolumeArguments(Arguments):
    action: Literal["get", "set", "up", "down", "mute", "unmute"]
    percent: int | None = Field(default=None, ge=0, le=100, description="0 to 100: the level, or the step")
    device: Literal["speaker", "microphone"] = "speaker"


class VolumeTool(Tool[VolumeArguments]):
    name = "volume"
    description = "The volume of the speaker or the microphone."
    cues = r"volume|loud|quiet|soft|mute|unmute|sound|mic\b|microphone|speaker|turn it"
    arguments = VolumeArguments

    async def plan(self, args: VolumeArguments) -> Action:
        if args.action == "set":
            needed(args.percent, "Give percent, from 0 to 100.")
        summary = {
            "get": f"Check the {args.device} volume",
            "set": f"Set the {args.device} volume to {args.percent}%",
            "up": f"Turn the {args.device} up",
            "down": f"Turn the {args.device} down",
        }.get(args.action, f"{args.action.title()} the {args.device}")
        tier = Tier.READ if args.action == "get" else Tier.REVERSIBLE
        return Action(tier, summary, partial(asyncio.to_thread, _apply, args))


async def is_silent() -> bool:
    """Whether the speaker is known to be muted or at zero."""
    try:
        return await asyncio.to_thread(_apply, VolumeArguments(action="get")) in (
            _MUTED.format("speaker"),
            "Volume is 0%.",
        )
    except ToolError:
        return False


def _apply(args: VolumeArguments) -> str:
    """Works through PulseAudio's protocol, which PipeWire serves too. The answer is read back from the server."""
    try:
        import pulsectl
    except OSError as error:
        raise ToolError("I can't change the volume, because the libpulse library isn't installed.") from error
    try:
        with pulsectl.Pulse("Warden", connect=False) as pulse:
            pulse.connect(autospawn=False)
            find = pulse.sink_default_get if args.device == "speaker" else pulse.source_default_get
            device = find()
            level, step = round(device.volume.value_flat * 100), args.percent or STEP
            target = {"set": args.percent, "up": max(level, min(level + step, 100)), "down": max(level - step, 0)}
            if (percent := target.get(args.action)) is not None:
                pulse.volume_set_all_chans(device, percent / 100)
            if args.action in ("mute", "unmute"):
                pulse.mute(device, args.action == "mute")
            elif percent and args.action != "down" and args.device == "speaker":
                pulse.mute(device, False)
            device = find()
    except pulsectl.PulseIndexError as error:
        raise ToolError(f"There is no {args.device}. Is it plugged in?") from error
    except (pulsectl.PulseError, pulsectl.PulseDisconnected) as error:
        raise ToolError("I can't reach the sound server. Is PulseAudio or PipeWire running?") from error
    if device.mute:
        return _MUTED.format(args.device)
    subject = "Volume" if args.device == "speaker" else "Microphone volume"
    return f"{subject} is {round(device.volume.value_flat * 100)}%."
