"""Gets a chat model into Ollama: from its own library, from Hugging Face, or from files."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import httpx
import ollama

from agents.models.address import is_compatible, is_local
from app.errors import NotFoundError, WardenError
from app.install import hub
from app.install.download import Progress, Remote, Report, exclusively, fetch_all

_CHECKPOINT_FILE = re.compile(r".*\.safetensors|(?!all_results|eval_|train).*\.json|tokenizer\.model")
_SHARD = re.compile(r"-\d{5}-of-\d{5}$")
_USE_GGUF = "Give a GGUF build of the model instead. On Hugging Face, its name usually ends in -GGUF."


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
        if self.has(name := _name_for(source.rpartition("/")[2])) and hub.is_repository(source):
            return name
        files = {}
        with suppress(NotFoundError):  # Ollama's own library has names of the same shape.
            files = hub.list_files(source) if hub.is_repository(source) else {}
        if any(each.endswith(".gguf") for each in files):
            source = f"hf.co/{source}"
        elif files:
            return self._import_from_hub(source, name, list(files.values()), report)
        with self._explained(source):
            for step in self._client.pull(source, stream=True):
                report(Progress(source, step.completed or 0, step.total or 0))
        return source

    def _import_from_hub(self, repository: str, name: str, listed: list[Remote], report: Report) -> str:
        token = os.environ.get("HF_TOKEN", "")
        files = [replace(file, token=token) for file in listed if _CHECKPOINT_FILE.fullmatch(file.name)]
        if not any(file.name.endswith(".safetensors") for file in files):
            raise WardenError(f"{repository} has neither GGUF nor safetensors weights.")
        folder = self._cache / "chat" / repository.replace("/", "--")
        with exclusively(folder, repository, report):
            try:
                fetch_all(files, folder, repository, report)
            except NotFoundError as error:
                raise WardenError(
                    f"{repository} is gated. Accept its terms on Hugging Face, and put your token in HF_TOKEN."
                ) from error
            self._import(folder, name, report)
            shutil.rmtree(folder)
        return name

    def _import(self, path: Path, name: str, report: Report) -> str:
        files = model_files(path)
        report(Progress(f"Importing {name}"))
        with self._explained(name):
            digests = {file.name: self._client.create_blob(file) for file in files}
            try:
                for _ in self._client.create(name, files=digests, stream=True):
                    report(Progress(f"Importing {name}"))
            except ollama.ResponseError as error:
                if files[0].suffix == ".gguf":
                    raise
                raise WardenError(f"Ollama couldn't convert {path} ({error.error}). {_USE_GGUF}") from error
            # Newer Ollamas keep safetensors as they are, for a runner that most Linux computers lack.
            details = self._client.show(name).details
            if details and details.format not in (None, "", "gguf"):
                self._client.delete(name)
                raise WardenError(
                    f"This Ollama no longer converts safetensors, such as those in {path}. {_USE_GGUF}"
                )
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


def model_files(path: Path) -> list[Path]:
    """The files of the one model at `path`: its GGUF with every shard and its projector, or else a checkpoint."""
    if not path.exists():
        raise NotFoundError(f"There is no {path}.")
    beside = sorted((path if path.is_dir() else path.parent).iterdir())
    projectors = [each for each in beside if each.suffix == ".gguf" and "mmproj" in each.name.lower()]
    weights = [each for each in beside if each.suffix == ".gguf" and each not in projectors]
    models = {_SHARD.sub("", each.stem) for each in weights}
    if path in weights:
        chosen = [each for each in weights if _SHARD.sub("", each.stem) == _SHARD.sub("", path.stem)]
        # Among the files of several models, a projector may be another's.
        return chosen + (projectors[:1] if len(models) == 1 else [])
    if path.is_dir() and len(models) > 1:
        raise WardenError(f"{path} holds several models. Give the path of one, such as {weights[0].name}.")
    if path.is_dir() and weights:
        return weights + projectors[:1]
    if path.is_dir() and any(each.suffix == ".safetensors" for each in beside):
        return [each for each in beside if _CHECKPOINT_FILE.fullmatch(each.name)]
    raise NotFoundError(f"{path} is no model. Give a .gguf file, or a folder with GGUF or safetensors weights.")


def _name_for(folder: str) -> str:
    return re.sub(r"[^a-z0-9._-]+", "-", folder.lower().removesuffix(".gguf")).strip("-._")[:80] or "imported"
