import json
import re
import sqlite3
import time
from contextlib import closing

import pytest
from rapidfuzz import fuzz

from app.bench.room import RunningApp, wait_for
from app.install.wake import phrase_of
from app.paths import Home
from app.settings import VoiceSettings
from app.settings_file import SettingsFile
from tests.support.screen import Screen
from voice.vad import speech_in

# Piper never says a word the same way twice, and unprompted Whisper mishears one in twenty of these.
_EASILY_MISHEARD = "Timer, timers, plan, Paris."


class Heard(str):
    """What Whisper made of the speaker. Words are `in` it even with a sound misheard, as in "hancelled"."""

    def __contains__(self, words):
        return super().__contains__(words) or (
            not re.search(r"\d", words) and len(self) >= len(words) and fuzz.partial_ratio(words, str(self)) >= 80
        )


class Person:
    """Sits in the room with the real app: speaks to it, and listens to what comes out of the speaker."""

    name = phrase_of(VoiceSettings().wake_word).title()

    def __init__(self, room, app, speak, transcriber):
        self._room, self._app, self._speak, self._transcriber = room, app, speak, transcriber

    def says(self, text):
        return self._room.say(self._speak(text))[1]

    def hears(self, since):
        """All that is said from `since` until the speaker has been quiet for a while."""
        speaker = self._room.speaker
        wait_for(lambda: speaker.first_sound(since), "an answer")
        wait_for(lambda: self._app.status()["state"] not in ("thinking", "speaking"), "the answer to end", 90)
        time.sleep(0.3)
        return self._words(since)

    def waits_for_quiet(self, since, seconds=0.8):
        speaker = self._room.speaker
        wait_for(lambda: speaker.first_sound(since), "a sound")
        wait_for(lambda: not len(speaker.sounds(time.monotonic() - seconds)), "quiet")

    def hears_out(self, since):
        """As `hears`, in a turn that goes on."""
        self.waits_for_quiet(since)
        return self._words(since)

    def _words(self, since):
        return Heard(self._transcriber(speech_in(self._room.speaker.since(since)[0]), _EASILY_MISHEARD).lower())

    def asks(self, text):
        return self.hears(self.says(f"{self.name}, {text}"))


@pytest.fixture
def settings(room):
    file = SettingsFile(Home.from_environment(room.env))
    file.ensure_exists()
    return file


@pytest.fixture
def screen(room):
    return Screen(room)


@pytest.fixture
def app(room, models, settings):
    app = RunningApp(room)
    yield app
    assert "Traceback" not in (room.folder / "log").read_text(errors="replace")


@pytest.fixture
def history(room):
    def history(role):
        with closing(sqlite3.connect(Home.from_environment(room.env).database)) as db:
            messages = [json.loads(row[0]) for row in db.execute("SELECT message FROM messages ORDER BY turn, id")]
        return [message["text"] for message in messages if message["role"] == role]

    return history


@pytest.fixture
def person(room, app, speak, transcriber):
    return Person(room, app, speak, transcriber)
