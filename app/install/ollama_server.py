"""Finds Ollama, starts it, or installs it in the user's own folders."""

import contextlib
import os
import platform
import shutil
import signal
import subprocess
import tarfile
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import zstandard

from agents.models.address import is_compatible, is_local
from app.errors import NotFoundError, WardenError
from app.install.download import Progress, Remote, Report, exclusively, fetch_all, get
from app.paths import Home

RELEASES = "https://github.com/ollama/ollama/releases/latest/download"
_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
_START_WITHIN = 30


def version(url: str) -> str | None:
    """The version of the Ollama that answers at `url`, if one does."""
    try:
        if is_compatible(url):
            httpx.get(f"{url}/models", timeout=3, trust_env=not is_local(url))
            return "An OpenAI-compatible server"
        return str(httpx.get(f"{url}/api/version", timeout=3, trust_env=not is_local(url)).json()["version"])
    except (httpx.HTTPError, ValueError, KeyError, TypeError):
        return None


def program(home: Home) -> Path | None:
    found = shutil.which("ollama") or shutil.which("ollama", path=home.programs / "ollama" / "bin")
    return Path(found) if found else None


def start(url: str, home: Home) -> subprocess.Popen[bytes] | None:
    """Starts Ollama. Returns the new process, or None if Ollama was running already."""
    if version(url):
        return None
    if not is_local(url) or is_compatible(url):
        raise WardenError(f"Ollama doesn't answer at {url}. Start it there, or correct models.server.")
    if (executable := program(home)) is None:
        raise NotFoundError("Ollama isn't installed. `warden setup` can install it for you.")
    home.create()
    log = home.data / "ollama.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [executable, "serve"],
            env=os.environ | {"OLLAMA_HOST": urlsplit(url).netloc},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            # In Warden's session, so that Linux hangs it up if Warden should crash while it is paused.
            process_group=0,
        )
    deadline = time.monotonic() + _START_WITHIN
    while not version(url):
        if server.poll() is not None or time.monotonic() > deadline:
            end(server)
            raise WardenError(f"Ollama didn't start. {log} says why.")
        time.sleep(0.1)
    return server


def end(server: subprocess.Popen[bytes]) -> None:
    server.terminate()
    try:
        server.wait(5)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()


class OwnServers:
    """The Ollamas that the app has started, which end with it. Every method may be called from any thread."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._started: dict[str, subprocess.Popen[bytes]] = {}
        self._closed = False
        self._lock = threading.Lock()

    def start(self, url: str) -> None:
        with self._lock:
            if self._closed or (url in self._started and not self.has_died(url)):
                return
            if server := start(url, self._home):
                self._started[url] = server
            else:
                self._started.pop(url, None)  # An Ollama that Warden didn't start answers there now.

    def has_died(self, url: str) -> bool:
        server = self._started.get(url)
        return server is not None and server.poll() is not None

    def pause(self, paused: bool) -> None:
        """Freezes the servers, or lets them go on. Nothing else interrupts their reading of a prompt."""
        for server in list(self._started.values()):
            if server.poll() is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(server.pid, signal.SIGSTOP if paused else signal.SIGCONT)

    def close(self) -> None:
        self.pause(False)
        with self._lock:
            self._closed = True
            for server in self._started.values():
                end(server)


def release(releases: str = RELEASES) -> Remote:
    """The newest build for this computer, with its size and its makers' checksum."""
    if platform.machine() not in _ARCHITECTURES:
        raise NotFoundError(f"Ollama has no build for {platform.machine()}. Use a server on another computer.")
    name = f"ollama-linux-{_ARCHITECTURES[platform.machine()]}.tar.zst"
    rows = (line.split() for line in get(f"{releases}/sha256sum.txt").text.splitlines())
    digest = next((row[0] for row in rows if len(row) == 2 and Path(row[1]).name == name), None)
    size = get(f"{releases}/{name}", "HEAD").headers.get("content-length", "")
    if digest is None or not size.isdecimal():
        raise NotFoundError(f"Ollama's newest release has no {name}. Install it from ollama.com instead.")
    return Remote(f"{releases}/{name}", name, int(size), digest)


def install(archive: Remote, home: Home, report: Report) -> None:
    folder = home.programs / "ollama"
    download = home.programs / "ollama.download"
    scratch = home.programs / "ollama.unpacking"
    with exclusively(folder, "Ollama", report):
        fetch_all([archive], download, "Ollama", report)
        report(Progress("Unpacking Ollama"))
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            with zstandard.open(download / archive.name) as data, tarfile.open(fileobj=data, mode="r|") as tar:
                tar.extractall(scratch, filter="data")
        except (tarfile.TarError, zstandard.ZstdError) as error:
            raise WardenError(
                f"Ollama's archive can't be unpacked ({error}). Install it from ollama.com."
            ) from error
        shutil.rmtree(folder, ignore_errors=True)
        scratch.rename(folder)
        shutil.rmtree(download)
