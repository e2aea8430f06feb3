"""`warden bench soak`: mixed turns in the real app, while the servers around it are killed."""

import argparse
import contextlib
import json
import os
import random
import signal
import sqlite3
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import psutil

from app.bench.report import Report
from app.bench.room import Room, RunningApp, free_address, wait_for
from app.bench.scratch import word
from app.bench.voice import speaker_of, started_app
from app.commands.terminal import settings_of
from app.errors import WardenError
from app.install.speech import SpeechModels
from app.paths import Home
from app.settings import VoiceSettings
from app.terminal import tell

_SETTLED_AFTER = 100
_REST_SECONDS = 35
_MODEL_SECONDS = 20
_SERVER = (
    "from mcp.server.mcpserver import MCPServer as S; s = S('soak'); s.tool('echo')(lambda text: text); s.run()"
)
_KEPT = {"Add {} to my shopping list": "todos", "Remember that {} is a word": "memories"}
_EVERYDAY = (
    "What time is it?", "Set a timer for 50 minutes", "Cancel the timer", "What's on tomorrow?", "List my alarms",
    "Set the volume to 90 percent", "What can you do?", "Take a note: buy {}", "What's the date?", "List my jobs",
)  # fmt: skip
_SHARES = {"spoken": 3, "model": 4, "kept": 23, "everyday": 70}


class _Soak:
    def __init__(self, room: Room, app: RunningApp, home: Home) -> None:
        self.acknowledged: list[tuple[str, str]] = []
        self.counts: Counter[str] = Counter()
        self._room = room
        self._app = app
        self._chance = random.Random(1)
        self._process = psutil.Process(app.process.pid)
        speak = speaker_of(SpeechModels(home.cache, VoiceSettings(language="en")).voice())
        self._spoken = speak("Hey Warden, what time is it?")

    def turn(self, number: int) -> None:
        (kind,) = self._chance.choices(list(_SHARES), list(_SHARES.values()))
        self.counts[kind] += 1
        if kind == "spoken":
            self.counts["spoken, answered"] += self._is_answered_aloud()
            return
        text = self._chance.choice({"model": ("What is {}?",), "kept": tuple(_KEPT)}.get(kind, _EVERYDAY))
        answer = self._app.ask(text.format(word(number)), _MODEL_SECONDS)
        if kind == "kept" and [each["outcome"] for each in answer["calls"]] == ["ok"]:
            self.acknowledged.append((_KEPT[text], word(number)))

    def kill(self, part: str) -> Callable[[], object]:
        """Kills one of the servers, and returns a function that checks whether it works again."""
        if part == "sound":
            self._room.sound_server.kill()
            self._room.sound_server.wait()
            self._app.wait_until("muted")
            (self._room.folder / "sound").unlink(missing_ok=True)
            self._room.start_sound()
            return self._is_answered_aloud
        for each in wait_for(lambda: self._children(part), f"{part} to run", 90):
            for process in (*each.children(), each):
                os.kill(process.pid, signal.SIGKILL)
        if part == "ollama":
            return lambda: "error" not in self._app.ask("What is salt?", _MODEL_SECONDS)
        return lambda: self._children(part)

    def memory(self) -> float:
        """The app's resident memory in megabytes, after it has been left alone for a while."""
        time.sleep(_REST_SECONDS)
        return self._process.memory_info().rss / 1e6

    def _children(self, part: str) -> list[psutil.Process]:
        found = []
        for each in self._process.children():
            with contextlib.suppress(psutil.Error):
                last_argument = "serve" if part == "ollama" else _SERVER
                if each.cmdline()[-1:] == [last_argument]:
                    found.append(each)
        return found

    def _is_answered_aloud(self) -> bool:
        self._app.command("stop")
        self._app.wait_until("idle", 60)
        ended = self._room.say(self._spoken)[1]
        try:
            return bool(wait_for(lambda: self._room.speaker.first_sound(ended), "an answer", 15))
        except WardenError:
            return False


def _lost(database: Path, acknowledged: list[tuple[str, str]]) -> int:
    with contextlib.closing(sqlite3.connect(database)) as db:
        if db.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
            return len(acknowledged)
        queries = {"todos": "SELECT * FROM todos", "memories": "SELECT text FROM memories WHERE kind != 'turn'"}
        stored = {table: repr(db.execute(sql).fetchall()).lower() for table, sql in queries.items()}
    return sum(text not in stored[table] for table, text in acknowledged)


def run(args: argparse.Namespace, home: Home) -> None:
    """Warden starts an Ollama of its own, which must have the user's chat model."""
    report = Report(args, "at 100")
    parts = ("ollama", "sound", "mcp") * 2
    kills = {args.runs * (at + 2) // (len(parts) + 3): part for at, part in enumerate(parts)}
    with Room() as room:
        room.start_screen()
        place = Home.from_environment(room.env)
        place.create()
        server = {"soak": {"command": sys.executable, "args": ["-P", "-c", _SERVER]}}
        (place.config / "mcp.json").write_text(json.dumps({"mcpServers": server}))
        app = started_app(room, settings_of(home).changed("models.server", free_address()))
        soak = _Soak(room, app, home)
        early = 0.0
        recovered = 0
        for number in range(1, args.runs + 1):
            soak.turn(number)
            if number == min(_SETTLED_AFTER, args.runs):
                early = soak.memory()
            if part := kills.get(number):
                tell(f"Turn {number}: killing {part}.")
                try:
                    recovered += bool(wait_for(soak.kill(part), f"{part} to work again", 120))
                except WardenError as error:
                    tell(str(error))
        late = soak.memory()
        app.quit()
        faults = (room.folder / "log").read_text(errors="replace").count("Traceback") + bool(app.process.returncode)
        lost = _lost(place.database, soak.acknowledged)
    report.heading(f"{args.runs} turns: {', '.join(f'{soak.counts[kind]} {kind}' for kind in _SHARES)}")
    report.row("crashes and internal errors", faults, target="none", met=not faults)
    report.share("acknowledged items and facts lost", lost, len(soak.acknowledged), most=0)
    report.share("killed servers that worked again", recovered, len(kills), least=100)
    report.share("spoken requests answered", soak.counts["spoken, answered"], soak.counts["spoken"])
    report.row("memory at the end", late, "MB", stock=early, target="within 10%", met=late <= 1.1 * early)
