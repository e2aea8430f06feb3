"""Chooses a chat model that fits the computer, gets it into Ollama, and times its first word."""

import asyncio
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import aclosing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import ollama

from agents.contracts.errors import ModelError
from agents.contracts.messages import Message
from agents.models.address import is_compatible, is_local
from agents.models.served import ServedModel
from app.errors import NotFoundError, WardenError
from app.install import hub
from app.install.download import Progress, Report, exclusively, fetch_all, size_text

SLOW_SECONDS = 3.0
_TOO_QUICK_TO_TELL = 1.0
_SPARE_MEMORY = 5e9
"""The bytes of memory that are left for the desktop, the speech models and the model's context."""
_CHECKPOINT_FILE = re.compile(r".*\.safetensors|(?!all_results|eval_|train).*\.json|tokenizer\.model")


@dataclass(frozen=True)
class Offer:
    """A chat model that set-up can suggest, with its size in bytes."""

    name: str
    size: float
    score: float = 0
    """The share of Home Assistant's published assist tasks that it gets right. 0 where none is published."""

    def __str__(self) -> str:
        score = f", {self.score:.0%} on a tool-use test" if self.score else ""
        return f"{self.name} (about {size_text(self.size)}{score})"


OFFERS = (
    Offer("qwen3.5:4b", 3.4e9, 0.811),
    Offer("gemma4:e4b", 9.6e9, 0.670),
    Offer("qwen3.5:2b", 2.7e9),
    Offer("gemma4:e2b", 7.2e9, 0.452),
)
"""The best first. gemma4:e2b is last, since it scores far below a model of half its size."""


@dataclass(frozen=True)
class Timing:
    """How quickly a chat model begins to answer."""

    first_word: float
    """Seconds, with the model loaded and the system prompt read, as it is in everyday use."""
    caches: bool
    """Whether a second request was spared reading the same prompt again."""


def memory() -> int:
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def fitting(total: float) -> Offer:
    smallest = min(OFFERS, key=lambda offer: offer.size)
    return next((offer for offer in OFFERS if offer.size + _SPARE_MEMORY <= total), smallest)


def verdict(name: str, timing: Timing) -> str:
    timed = f"{name} gives its first word in {timing.first_word:.1f} s."
    if not timing.caches:
        other = next(offer for offer in OFFERS if offer.name[:4] != name[:4])
        return (
            f"{timed} The server reads its whole prompt again for each request, so answers will be slow: "
            f"update the server, or try another model, such as {other.name}."
        )
    if timing.first_word <= SLOW_SECONDS:
        return timed
    size = next((offer.size for offer in OFFERS if offer.name == name), OFFERS[0].size)
    smaller = next((offer for offer in OFFERS if offer.size < size), None)
    choice = f"a smaller model, such as {smaller.name}, or " if smaller else ""
    return f"{timed} That is slow for a conversation: try {choice}Ollama on a faster computer (models.server)."


def timed(model: ServedModel, prompt: str) -> Timing:
    async def first_word(system: Message, request: str) -> float:
        started = time.monotonic()
        async with aclosing(model.chat([system, Message("user", request)], ())) as stream:
            async for piece in stream:
                if isinstance(piece, str):
                    break
        return time.monotonic() - started

    async def measure() -> Timing:
        # The prompt's first line is random, so that none of the prompt is cached to begin with.
        system = Message("system", f"{secrets.token_hex(4)}\n{prompt}")
        try:
            await model.warm([Message("system", "Load.")], ())
            started = time.monotonic()
            await model.warm([system], ())
            whole = time.monotonic() - started
            second = await first_word(system, "Name three colours.")
            return Timing(second, caches=second < max(whole / 2, _TOO_QUICK_TO_TELL))
        except ModelError as error:
            raise WardenError(str(error)) from error
        finally:
            await model.close()

    return asyncio.run(measure())


class Library:
    """The models that one Ollama server has."""

    def __init__(self, url: str, cache: Path) -> None:
        self._url = url
        self._cache = cache
        self._client = ollama.Client(url, timeout=httpx.Timeout(900, connect=3), trust_env=not is_local(url))

    def names(self) -> list[str]:
        with self._explained():
            if is_compatible(self._url):
                reply = httpx.get(f"{self._url}/models", timeout=10, trust_env=not is_local(self._url))
                return re.findall(r'"id": ?"([^"]+)"', reply.text) if reply.is_success else []
            return [str(each.model).removesuffix(":latest") for each in self._client.list().models]

    def has(self, name: str) -> bool:
        return name.removesuffix(":latest").casefold() in map(str.casefold, self.names())

    def obtain(self, source: str, report: Report) -> str:
        """Get a model by its Ollama name, its Hugging Face name, or its folder. Returns its name in Ollama."""
        if is_compatible(self._url):  # Such a server has what it was started with.
            return source
        path = Path(source).expanduser()
        if source.startswith(("/", "~", ".")) or ("/" in source and os.path.isdir(path)):  # noqa: PTH112
            return self._import(path, _name_for(path.resolve().name), report)
        if self.has(source):
            return source
        if hub.is_repository(source):
            try:
                return self._import_from_hub(source, report)
            except NotFoundError:
                pass  # Ollama's own library has names of the same shape.
        with self._explained(source):
            for step in self._client.pull(source, stream=True):
                report(Progress(source, step.completed or 0, step.total or 0))
        return source

    def _import_from_hub(self, repository: str, report: Report) -> str:
        name = _name_for(repository.rpartition("/")[2])
        if self.has(name):
            return name
        files = [file for file in hub.list_files(repository).values() if _CHECKPOINT_FILE.fullmatch(file.name)]
        if not any(file.name.endswith(".safetensors") for file in files):
            raise WardenError(f"{repository} has no safetensors weights. For GGUF, give hf.co/{repository}.")
        folder = self._cache / "chat" / repository.replace("/", "--")
        with exclusively(folder, repository, report):
            fetch_all(files, folder, repository, report)
            self._import(folder, name, report)
            shutil.rmtree(folder)
        return name

    def _import(self, path: Path, name: str, report: Report) -> str:
        if not path.exists():
            raise NotFoundError(f"There is no {path}.")
        found = sorted(path.iterdir()) if path.is_dir() else [path]
        files = [file for file in found if file.suffix == ".gguf"][:1]
        if any(file.suffix == ".safetensors" for file in found):
            files = [file for file in found if _CHECKPOINT_FILE.fullmatch(file.name)]
        if not files:
            raise NotFoundError(f"{path} holds no model. It needs .safetensors weights, or a .gguf file.")
        report(Progress(f"Importing {name}"))
        with self._explained(name):
            digests = {file.name: self._client.create_blob(file) for file in files}
            for _ in self._client.create(name, files=digests, stream=True):
                report(Progress(f"Importing {name}"))
        return name

    @contextmanager
    def _explained(self, name: str = "") -> Iterator[None]:
        try:
            yield
        except ollama.ResponseError as error:
            if "file does not exist" in error.error or "invalid model name" in error.error:
                raise NotFoundError(f"There is no model called {name}. Check the spelling.") from error
            raise WardenError(f"Ollama couldn't get {name or 'its list of models'}: {error.error}") from error
        except (ConnectionError, httpx.HTTPError) as error:
            raise WardenError(f"Ollama at {self._url} stopped answering. Start it and try again.") from error


def _name_for(folder: str) -> str:
    return re.sub(r"[^a-z0-9._-]+", "-", folder.lower().removesuffix(".gguf")).strip("-._")[:80] or "imported"
