"""Standing instructions that run every hour, and say nothing unless there is something to say."""

import asyncio
import re
from pathlib import Path

from agents.language.cron import Cron
from agents.platform.shared_file import SharedFile
from agents.services.schedule.entries import Entries

HEARTBEAT = "HEARTBEAT.md"
NOTHING = "NOTHING"
_HOURLY = Cron("45 * * * *")
_TEMPLATE = [
    "# Heartbeat",
    "",
    "<!-- Warden follows what you write below every hour at a quarter to, and speaks only if it has news.",
    "     For example: Tell me if the disk is over 90% full. -->",
]
_NO_NEWS = re.compile(
    r"\W*(?:nothing(?: new| else)?(?: to \w+(?: you)?)?|no (?:news|changes?)|all (?:clear|good)|)\W*"
)


def is_silence(reply: str) -> bool:
    return _NO_NEWS.fullmatch(reply.casefold()) is not None or re.search(rf"\b{NOTHING}\W*$", reply) is not None


class Heartbeat:
    """Reads the standing instructions in HEARTBEAT.md, and switches their hourly run on and off."""

    def __init__(self, entries: Entries, workspace: Path) -> None:
        self._entries = entries
        self._file = SharedFile(workspace / HEARTBEAT)

    async def instructions(self) -> str:
        """The text of the instructions. Empty if the file has only headings and comments."""
        lines = await asyncio.to_thread(self._file.lines)
        text = "\n".join(lines or ())
        text = re.sub(r"(?s)<!--.*?(?:-->|$)|^# Heartbeat\n", "", text).strip()
        return text if re.search(r"(?m)^(?!#).*\w", text) else ""

    async def switch(self, on: bool) -> str:
        running = await self._entries.all("heartbeat")
        if not on:
            for entry in running:
                await self._entries.remove(entry)
            return "The heartbeat is paused."
        await asyncio.to_thread(self._file.edit, lambda lines: lines or _TEMPLATE)
        if not running:
            now = self._entries.now()
            await self._entries.add("heartbeat", "", _HOURLY.after(now, now), _HOURLY)
        empty = "" if await self.instructions() else f" It has no instructions yet: write them in {HEARTBEAT}."
        return f"The heartbeat is on, every hour at a quarter to.{empty}"
