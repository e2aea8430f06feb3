import contextlib
import gc
import json
import os
import re
import subprocess
import sys
from datetime import datetime
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import settings

from agents.contracts.approval import Decision
from agents.contracts.calls import Call
from agents.contracts.channel import Channel
from agents.contracts.events import Origin
from agents.features.accounts.feature import AccountsFeature
from agents.features.crew.feature import CrewFeature
from agents.features.mcp.feature import McpFeature
from agents.features.memory.feature import MemoryFeature
from agents.features.timers.feature import TimersFeature
from agents.models.embedder import Embedder
from agents.seat.turn import Turn
from app.bench.room import Room
from app.paths import Home
from app.settings import Settings
from app.wiring.opening import opened_core
from tests.support import fetch
from tests.support.outside import SETTINGS, Outside
from tests.support.scripted import ScriptedModel, call
from tests.support.servers import Provider, Servers, start_keyring
from voice.samples import RATE

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
_OF_THE_DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_CURRENT_DESKTOP", "KDE_SESSION_VERSION", "XDG_RUNTIME_DIR")


def pytest_collection_finish():
    """The garbage collector would walk through every imported library again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _apart_from_the_desktop(tmp_path, monkeypatch):
    """No test reaches the user's own settings, trash, bus, sound or Ollama."""
    for name, value in {
        "WARDEN_HOME": tmp_path / "home",
        "OLLAMA_HOST": fetch.free_address(),
        "DBUS_SESSION_BUS_ADDRESS": f"unix:path={tmp_path}/no-bus",
        "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={tmp_path}/no-bus",
        "PULSE_SERVER": f"unix:{tmp_path}/no-sound",
        "LANG": "C.UTF-8",
        "XDG_DATA_HOME": tmp_path / "share",
    }.items():
        monkeypatch.setenv(name, str(value))
    for name in (*_OF_THE_DESKTOP, "LC_ALL", "LC_MESSAGES", "LANGUAGE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True, scope="session")
def _one_sentence_model():
    """Hundreds of tests would each load the real model, and have it read the same descriptions of tools."""

    class Remembering(Embedder):
        _one = cache(Embedder._one)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("agents.models.embedder.Embedder", cache(Remembering))
        yield


@pytest.fixture
def home(_apart_from_the_desktop):
    return Home.from_environment()


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public measuring data isn't beside the checkout")
    return folder


@pytest.fixture(scope="session")
def models():
    return fetch.speech_models()


@pytest.fixture(scope="session")
def speak(models):
    """Speech without Piper's randomness, so that a test hears the same thing each time."""
    from piper import SynthesisConfig

    from voice.samples import Clip
    from voice.synthesizer import load_voice

    voice, steady = load_voice(models.voice(), 2), SynthesisConfig(noise_scale=0, noise_w_scale=0, volume=0.7)

    def speak(text):
        sentences = voice.synthesize(text, steady)
        return np.concatenate([Clip(each.audio_float_array, each.sample_rate).at(RATE) for each in sentences])

    return speak


@pytest.fixture(scope="session")
def transcriber(models):
    from voice.transcriber import Transcriber

    return Transcriber(models.whisper(), "en")


@pytest.fixture
def ollama(monkeypatch):
    with fetch.Ollama() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        yield server


@pytest.fixture
def model(monkeypatch):
    with ScriptedModel() as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        yield server


@pytest.fixture
def room(model, monkeypatch, request):
    """This process joins the room too."""
    with getattr(request, "param", Room)() as room:
        for name in ("PULSE_SERVER", "DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"):
            monkeypatch.setenv(name, room.env[name])
        yield room
        lines = (room.folder / "log").read_text(errors="replace").splitlines()
        print(*[line for line in lines if not re.search("pulseaudio|tint2|dbus-daemon", line)][-60:], sep="\n")


@pytest.fixture(scope="session")
def servers():
    with Servers() as servers:
        yield servers


@pytest.fixture
def keyring(room):
    return start_keyring(room)


@pytest.fixture
def provider(servers, keyring):
    with contextlib.closing(Provider(servers)) as provider:
        yield provider


class Clock:
    def __init__(self):
        self.moment = datetime(2027, 3, 10, 9, 30, tzinfo=ZoneInfo("Europe/Berlin"))

    def __call__(self):
        return self.moment

    def advance(self, seconds):
        self.moment = datetime.fromtimestamp(self.moment.timestamp() + seconds, self.moment.tzinfo)


@pytest.fixture
def clock(monkeypatch):
    """Stands at half past nine on a Wednesday."""
    monkeypatch.setattr("app.local_time.now", clock := Clock())
    return clock


class Screen(Channel):
    """The channel of a test's user."""

    origin = Origin.CHAT
    is_at_screen = True

    def __init__(self, user):
        self._user = user

    async def ask(self, question):
        return await self._user.approve(question)

    def deliver(self, event):
        self._user.events.append(event)


class User:
    """Makes requests, and answers approvals with `decision`."""

    def __init__(self, model):
        self._model = model
        self.decision = Decision.NO
        self.questions = []
        self.events = []
        self.settings = Settings()
        self.channel = Screen(self)

    @property
    def memory(self):
        return self.core.features.of(MemoryFeature).memory

    @property
    def timers(self):
        return self.core.features.of(TimersFeature).timers

    @property
    def crew(self):
        return self.core.features.of(CrewFeature).crew

    @property
    def hub(self):
        return self.core.features.of(McpFeature).hub

    async def approve(self, question):
        self.questions.append(question)
        return await self.decision() if callable(self.decision) else self.decision

    def opened(self, home):
        return opened_core(home, self.settings, self.channel)

    async def ask(self, text):
        return await self.core.seat.submit(text, self.channel).answer()

    async def reply(self, text):
        return (await self.ask(text)).reply

    async def calls(self, tool, **arguments):
        """The receipt of a call that the model makes."""
        self._model.replies.clear()
        self._model.will(call(tool, **arguments), "Sorry.")
        return (await self.ask("Go on with it")).calls[-1]

    async def directly(self, tool, **arguments):
        """As `calls`, without a model or a conversation."""
        return await self.core.gate.run(Call(tool, arguments), Turn(0, "Go on", self.channel, self.events.append))

    async def connects(self, account, password):
        await self.core.services.accounts.add(account, password)
        await self.syncs()

    async def syncs(self):
        for account in await self.core.services.accounts.all():
            await self.core.features.of(AccountsFeature).sync(account)

    async def configure(self, key, value):
        self.settings = self.settings.changed(key, value)
        await self.core.apply(self.settings)


@pytest.fixture
def new_user(model):
    return User(model)


@pytest.fixture
async def user(home, model, clock, new_user):
    async with new_user.opened(home) as new_user.core:
        yield new_user


@pytest.fixture
async def outside(user, clock):
    """Stands in for the weather, the rates, and the directories of stations and podcasts."""
    with Outside(clock) as outside:
        for key, path in SETTINGS.items():
            await user.configure(key, outside.url + path)
        yield outside


@pytest.fixture
def warden():
    """Runs the real command."""

    def run(*arguments, stdin=b"", code=0):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(
            [sys.executable, "-P", "-m", "app", *map(str, arguments)], input=data, capture_output=True
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        done.records = [json.loads(line) for line in done.stdout.splitlines()] if "--json" in arguments else []
        return done

    return run
