"""`warden doctor`: tries each part for real.

A problem reported as `fail` stops Warden from doing its job, and one reported as `warn` costs one feature.
"""

import argparse
import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from agents.contracts.errors import AgentError
from agents.platform import flatpak
from app.commands.checks.desktop import DesktopParts
from app.commands.checks.own_parts import OwnParts
from app.commands.checks.servers import Servers
from app.commands.terminal import put
from app.errors import WardenError
from app.paths import Home
from voice.errors import VoiceError

Check = Callable[[], str | Coroutine[Any, Any, str]]


def run(args: argparse.Namespace, home: Home) -> int:
    failed = False
    for name, check, severity in _plan(home):
        try:
            found = check()
            detail = found if isinstance(found, str) else asyncio.run(found)
            status = "ok"
        except (WardenError, AgentError, VoiceError, OSError) as error:
            status = severity
            detail = str(error)
        failed |= status == "fail"
        put(args, {"check": name, "status": status, "detail": detail}, f"{status:5} {name:14} {detail}")
    return int(failed)


def _plan(home: Home) -> list[tuple[str, Check, str]]:
    own, desktop, servers = OwnParts(home), DesktopParts(home), Servers(home)
    plan: list[tuple[str, Check, str]] = [
        ("settings", own.settings_file, "fail"),
        ("database", own.database, "fail"),
        ("wake word", own.wake_word, "fail"),
        ("whisper", own.whisper, "fail"),
        ("gpu", own.gpu, "warn"),
        ("voice", own.voice, "fail"),
        ("reflexes", own.reflexes, "warn"),
        ("microphone", own.microphone, "fail"),
        ("speaker", own.speaker, "fail"),
        ("ollama", own.ollama, "fail"),
        ("chat model", own.chat_model, "fail"),
        ("vision", own.vision, "warn"),
        ("sandbox", own.sandbox, "warn"),
        ("display", desktop.display, "warn"),
        ("session bus", desktop.session_bus, "warn"),
        ("notifications", desktop.notifications, "warn"),
        ("tray", desktop.tray, "warn"),
        ("talk shortcut", desktop.shortcut, "warn"),
        ("screen lock", desktop.screen_lock, "warn"),
        ("other windows", desktop.other_windows, "warn"),
        ("screenshots", desktop.screenshots, "warn"),
        ("typing", desktop.typing, "warn"),
        ("waking", desktop.waking, "warn"),
        ("keyring", desktop.keyring, "warn"),
        ("browser", desktop.browser, "warn"),
        ("accounts", servers.accounts, "warn"),
        ("mcp servers", servers.mcp_servers, "warn"),
        ("home assistant", servers.home_assistant, "warn"),
        ("searxng", servers.searxng, "warn"),
    ]
    if flatpak.inside():
        plan.append(("host commands", desktop.host_commands, "warn"))
    return plan
