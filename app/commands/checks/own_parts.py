"""Checks of Warden's own parts: its files, its hearing and its voice, its models and its sandbox."""

import asyncio
import contextlib

from agents.models.advisers import Advisers
from agents.platform.sandbox.runner import Runner
from app.errors import WardenError
from app.hearing import transcriber_for
from app.install import cuda, ollama_server
from app.install.sound_check import try_microphone, try_speaker
from app.install.speech import SpeechModels
from app.install.wake import wake_model
from app.models import model_for, ollama_url
from app.paths import Home
from app.reflexes import reflexes_for
from app.settings_file import SettingsFile
from app.storage import opened_store
from app.wiring.services import places_for
from voice.devices import Devices
from voice.gpu import NO_GPU, gpu_problem
from voice.samples import RATE, Clip, silence
from voice.synthesizer import Synthesizer
from voice.wake import WakeWord


class OwnParts:
    """Each method checks one part."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._loaded = SettingsFile(home).load()
        self._voice = self._loaded.settings.voice
        self._models = SpeechModels(home.cache, self._voice)
        self._devices = Devices()

    def settings_file(self) -> str:
        if self._loaded.problem:
            raise WardenError(self._loaded.problem)
        return str(self._home.settings)

    def database(self) -> str:
        with opened_store(self._home) as store:
            result = asyncio.run(store.rows("PRAGMA quick_check"))[0][0]
        if result != "ok":
            raise WardenError(f"{self._home.database} is damaged. Restart Warden, which mends it.")
        return str(self._home.database)

    def wake_word(self) -> str:
        model = wake_model(self._home.cache, self._voice.wake_word)
        WakeWord(model.path, self._voice.wake_threshold)
        return model.phrase

    def whisper(self) -> str:
        return f"{self._voice.whisper_model}, on the {transcriber_for(self._home.cache, self._voice).device}"

    def gpu(self) -> str:
        problem = gpu_problem(self._models.whisper(), cuda.folder_in(self._home.cache)) if self._voice.gpu else ""
        if problem and problem != NO_GPU:
            raise WardenError(problem)
        return problem or ("CUDA works." if self._voice.gpu else "Switched off in the settings.")

    def voice(self) -> str:
        Synthesizer(self._models.voice())("Ready.")
        return self._models.voice_name

    def reflexes(self) -> str:
        problems: list[str] = []
        reflexes = reflexes_for(self._voice.language, self._home, lambda _, problem: problems.append(problem))
        if any(problems):
            raise WardenError(" ".join(filter(None, problems)))
        shipped = "On" if reflexes.understands or reflexes.other else "Off, since your language has none"
        return f"{shipped}, with {len(reflexes.own)} of your own phrases."

    def microphone(self) -> str:
        return try_microphone(self._devices, self._voice.microphone, 0.2)[0]

    def speaker(self) -> str:
        return try_speaker(self._devices, self._voice.speaker, Clip(silence(0.1), RATE))

    def ollama(self) -> str:
        url = ollama_url(self._loaded.settings)
        if version := ollama_server.version(url):
            return f"{version} at {url}"
        fix = "starts it" if ollama_server.program(self._home) else "can install it"
        raise WardenError(f"Ollama doesn't answer at {url}. `warden setup` {fix}.")

    def chat_model(self) -> str:
        async def describe() -> str:
            model = model_for(self._loaded.settings)
            try:
                profile = await model.profile()
                await model.try_out()
            finally:
                await model.close()
            tools = "its own tool calls" if profile.tools else "tool calls through a schema"
            where = "; requests leave this computer" if profile.remote else ""
            return f"{model.choice.name}: {profile.context} tokens, {tools}{where}"

        return asyncio.run(describe())

    def vision(self) -> str:
        async def describe() -> str:
            model = model_for(self._loaded.settings)
            advisers = Advisers(lambda: model, "")
            advisers.vision = self._loaded.settings.models.vision
            try:
                where = "; pictures leave this computer" if await advisers.sees_remotely() else ""
            finally:
                await model.close()
            return f"{advisers.vision or model.choice.name}{where}"

        return asyncio.run(describe())

    def sandbox(self) -> str:
        with contextlib.closing(Runner(places_for(self._home).secrets)) as runner:
            if problem := asyncio.run(runner.problem()):
                raise WardenError(
                    f"Every command will ask. It needs Landlock (Linux 5.13) and libseccomp: {problem}."
                )
        return "Landlock and seccomp confine commands."
