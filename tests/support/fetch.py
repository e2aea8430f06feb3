"""Gets the real parts that the tests use: the speech models, Ollama and a tiny chat model."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

from app.bench.room import end, free_address, wait_for
from app.commands.setup import progress_bars
from app.install import ollama_server
from app.install.library import Library
from app.install.speech import SpeechModels
from app.paths import Home
from app.settings import VoiceSettings

TOOLS = Path(__file__).parents[2] / ".tools"
TINY_SOURCE, TINY = "HuggingFaceTB/SmolLM2-135M-Instruct", "smollm2-135m-instruct"
CACHE = Home.from_environment().cache


def _from_conda_forge(wanted, folder):
    import rattler

    async def install():
        packages = await rattler.solve(["conda-forge"], [wanted], virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(packages, folder, show_progress=False)

    asyncio.run(install())


def ollama_program():
    own = TOOLS / "ollama" / "bin" / "ollama"
    if not own.exists() and not shutil.which("ollama"):
        _from_conda_forge("ollama * cpu*", TOOLS / "ollama")
    return str(own) if own.exists() else shutil.which("ollama")


def llama_server():
    if not (program := TOOLS / "llama.cpp" / "bin" / "llama-server").exists():
        _from_conda_forge("llama.cpp * cpu*", TOOLS / "llama.cpp")
    return str(program)


class Ollama:
    """A real server, on a port of its own, that has the tiny model."""

    def __init__(self):
        self.url = free_address()
        self.env = {"OLLAMA_MODELS": str(TOOLS / "models"), "OLLAMA_NO_CLOUD": "1", "OLLAMA_HOST": self.url}

    def __enter__(self):
        self.start()
        with progress_bars() as report:
            Library(self.url, CACHE).obtain(TINY_SOURCE, report)
        return self

    def __exit__(self, *_):
        end(self.process)

    def start(self):
        self.process = subprocess.Popen(
            [ollama_program(), "serve"],
            env=os.environ | self.env | {"HOME": str(TOOLS)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        wait_for(lambda: ollama_server.version(self.url), "Ollama")

    def kill(self):
        os.killpg(self.process.pid, 9)
        self.process.wait()


def node_program(name):
    """The reference filesystem server, or Playwright's."""
    if not (program := TOOLS / "node" / "node_modules" / ".bin" / name).exists():
        packages = ["@modelcontextprotocol/server-filesystem@2026.8.31", "@playwright/mcp@0.0.86"]
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", TOOLS / "node", *packages], check=True
        )
    return str(program)


def _program_apart(name, package, program, python=sys.executable):
    """A Python program in an environment of its own."""
    if not (path := TOOLS / name / "bin" / program).exists():
        uv = shutil.which("uv") or TOOLS / "uv" / "bin" / "uv"
        subprocess.run([uv, "venv", "--quiet", "--clear", "--python", python, TOOLS / name], check=True)
        subprocess.run([uv, "pip", "install", "--quiet", "--python", TOOLS / name, package], check=True, cwd=TOOLS)
    return str(path)


def marm_program():
    """It needs an older mcp."""
    return _program_apart("marm", "marm-mcp-server==2.60.1", "marm-mcp-stdio")


def trafilatura_program():
    """Its urllib3 would overwrite the one that caldav brings."""
    return _program_apart("trafilatura", "trafilatura==2.4.0", "trafilatura")


def home_assistant_python():
    """It needs a newer Python than Warden runs on."""
    if not (python := TOOLS / "python3.14" / "bin" / "python").exists():
        _from_conda_forge("python 3.14.* *_cp314", TOOLS / "python3.14")
    return Path(_program_apart("home-assistant", "homeassistant==2026.12.3", "hass", python)).with_name("python")


def speech_models():
    models = SpeechModels(CACHE, VoiceSettings())
    with progress_bars() as report:
        models.fetch(report)
    return models


if __name__ == "__main__":
    TOOLS.mkdir(exist_ok=True)
    speech_models()
    with progress_bars() as bars:
        SpeechModels(CACHE, VoiceSettings(language="de")).fetch_whisper(bars)
    node_program("playwright-mcp")
    marm_program()
    trafilatura_program()
    home_assistant_python()
    with Ollama():
        pass
