"""The settings file. A mistake in it is reported and never overwritten."""

import contextlib
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

from agents.platform.files import decode, write_atomically
from app.errors import WardenError
from app.paths import Home
from app.settings import Settings, declared, split_key

MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class Loaded:
    settings: Settings
    problem: str = ""


class SettingsFile:
    def __init__(self, home: Home) -> None:
        self.path = home.settings
        # A typo must not quietly move the user to another server or microphone, so a broken file
        # falls back on what last worked rather than on the defaults.
        self._last_good = home.data / "settings.last-good.json"

    def load(self) -> Loaded:
        try:
            values = dict(_flatten(tomllib.loads(read_text(self.path, _template()))))
        except (tomllib.TOMLDecodeError, RecursionError, WardenError) as error:
            return Loaded(self._remembered(), f"{self._broken(error)} Until then, the last good settings apply.")
        settings, mistakes = Settings(), []
        for key, value in values.items():
            try:
                settings = settings.changed(key, value)
            except WardenError as error:
                mistakes.append(str(error))
                if key in declared():
                    settings = settings.changed(key, self._remembered().get(key))
        if mistakes:
            return Loaded(settings, f"In {self.path}: {' '.join(mistakes[:5])} The other settings apply.")
        self._remember(settings)
        return Loaded(settings)

    def ensure_exists(self) -> None:
        if not self.path.exists():
            write_atomically(self.path, _template().encode())

    def set(self, key: str, value: object) -> Loaded:
        """Change one value, keeping the user's comments and layout."""
        section, name = split_key(key)
        checked = Settings().changed(key, value).get(key)
        try:
            document = tomlkit.parse(read_text(self.path, _template()))
            document.setdefault(section, tomlkit.table())[name] = checked
        except (tomlkit.exceptions.TOMLKitError, RecursionError, TypeError, WardenError) as error:
            raise WardenError(f"{self._broken(error)} Nothing was changed.") from None
        try:
            write_atomically(self.path, tomlkit.dumps(document).encode())
        except OSError as error:
            raise WardenError(f"{self.path} can't be written: {error.strerror}.") from None
        return self.load()

    def _broken(self, error: Exception) -> str:
        return f"The settings file {self.path} can't be read: {error}. Correct it, or delete it to start afresh."

    def _remembered(self) -> Settings:
        try:
            return Settings.model_validate_json(self._last_good.read_bytes())
        except (OSError, ValueError):
            return Settings()

    def _remember(self, settings: Settings) -> None:
        if settings != self._remembered():
            with contextlib.suppress(OSError):
                write_atomically(self._last_good, settings.model_dump_json().encode())


def read_text(path: Path, absent: str) -> str:
    """A file that the user edits, or `absent` if there is none."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        return absent
    except OSError as error:
        raise WardenError(error.strerror) from None
    text = decode(data)
    if text is None or len(data) > MAX_BYTES:
        raise WardenError("it isn't a text file of at most 1 MB")
    return text


def stamp(path: Path) -> tuple[int, int] | None:
    """Differs after each save."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _flatten(document: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for section, table in document.items():
        if isinstance(table, dict):
            yield from ((f"{section}.{name}", value) for name, value in table.items())
        else:
            yield section, table


def _template() -> str:
    lines = ["# Warden's settings. A change applies as soon as you save."]
    current = ""
    for key, field in declared().items():
        section, name = split_key(key)
        if section != current:
            lines += ["", f"[{section}]"]
            current = section
        # A default that follows the desktop goes on following it.
        off = "# " if field.default_factory else ""
        lines += [f"# {field.description}", f"{off}{name} = {tomlkit.item(Settings().get(key)).as_string()}"]
    return "\n".join(lines) + "\n"
