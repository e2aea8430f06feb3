"""The answer to "what can you do?", made from what works on this computer just now."""

import asyncio
import os

from agents.contracts.errors import ModelError
from agents.features.browser import chromium
from agents.language.wording import listed
from agents.models.served import ServedModel
from agents.platform import flatpak
from agents.platform.sandbox.runner import Runner
from agents.services.accounts.account import Accounts

_ALWAYS = (
    "I can set timers, alarms and reminders, keep your lists, calendar, contacts and notes, and remember things."
)


async def abilities(model: ServedModel, accounts: Accounts, runner: Runner, servers: int) -> str:
    """`servers` counts the MCP servers that are running."""
    try:
        profile = await model.profile(fresh=True)
    except ModelError:
        profile = None
    host, desktop = not flatpak.shut_in(), any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    browser = await asyncio.to_thread(chromium.program)
    # Each with what it lacks.
    simple = {
        "read your mail": "" if await accounts.all("mail") else "an account in Settings",
        "open applications": "a desktop" if not desktop else "" if host else "host commands",
    }
    harder = {
        "answer questions": "",
        "work with files": "",
        "search the web": "",
        "run commands" + ", asking each time" * bool(await runner.problem()): "",
        "use a browser": "" if browser else "Chromium" if host else "host commands",
    } | ({"use your MCP servers": ""} if servers else {})
    found = simple | (harder if profile else {})
    can = [name for name, lacking in found.items() if not lacking]
    needs = [
        f"To {listed([name for name in found if found[name] == lacking])}, I need {lacking}."
        for lacking in dict.fromkeys(filter(None, found.values()))
    ]
    without = ["For questions, files, commands and the web, I need a chat model: see Set-up."] * (not profile)
    return " ".join([_ALWAYS, *([f"I can also {listed(can)}."] if can else []), *needs, *without])
