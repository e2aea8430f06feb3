"""Sway and the compositors like it have no portal for input. They take keys from wtype."""

import asyncio
import json
import os
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import Iterator, Sequence
from typing import Any

from agents.contracts.errors import ToolError
from agents.platform import desktop, flatpak
from agents.services.screen import keys
from agents.services.screen.windows import Window

_DESKTOPS = ("sway", "hyprland", "wlroots", "river", "wayfire", "labwc", "niri")
_WTYPES_NAMES = {"super": "logo"}


def is_in_use() -> bool:
    return "SWAYSOCK" in os.environ or desktop.is_one_of(*_DESKTOPS)


async def active() -> Window | None:
    """The window with the keyboard, if the compositor is one that tells."""
    if "SWAYSOCK" in os.environ:
        node: Any = next(
            (each for each in _nodes(await _json_of("swaymsg", "-t", "get_tree")) if each["focused"]), {}
        )
        program = node.get("app_id") or node.get("window_properties", {}).get("class", "")
        return Window(node["name"] or "", program, node["pid"], True, node["id"]) if "pid" in node else None
    if "HYPRLAND_INSTANCE_SIGNATURE" in os.environ and (node := await _json_of("hyprctl", "-j", "activewindow")):
        return Window(node["title"], node["class"], node["pid"], True, int(node["address"], 16))
    return None


async def send(chords: Sequence[Sequence[int]]) -> None:
    """The chords are all characters, or none. Text goes through a pipe, since anyone can read a command line."""
    flatpak.require_host("Typing on this desktop")
    if not await asyncio.to_thread(flatpak.which, "wtype"):
        raise ToolError("Typing on this desktop needs wtype. Install it.")
    text = "".join(map(keys.character_of, chords))
    arguments = ["-"] if text else [part for chord in chords for part in _arguments_for(chord)]
    # A program drops the keys that come before it has noticed the new keyboard. And GTK 3 overlooks a keyboard's
    # last key in shortcuts, so a key that does nothing is put after the real ones.
    command = flatpak.on_host(["wtype", "-s", "60", *arguments, "-p", "VoidSymbol"], ["LC_ALL"])
    process = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=DEVNULL, stderr=PIPE, env={**os.environ, "LC_ALL": "C.UTF-8"}
    )
    _, problem = await process.communicate(text.encode())
    if process.returncode:
        raise ToolError(f"The desktop took no keys from wtype: {problem.decode(errors='replace').strip()[:200]}")


def _arguments_for(chord: Sequence[int]) -> Iterator[str]:
    held = [_WTYPES_NAMES.get(name, name) for name in map(keys.name_of_modifier, chord[:-1])]
    for option, names in (("-M", held), ("-k", [hex(chord[-1])]), ("-m", held)):
        for name in names:
            yield from (option, name)


async def _json_of(*command: str) -> Any:
    return json.loads(await asyncio.to_thread(flatpak.ask_host, *command) or "{}")


def _nodes(node: Any) -> Iterator[Any]:
    for each in (*node.get("nodes", ()), *node.get("floating_nodes", ())):
        yield each
        yield from _nodes(each)
