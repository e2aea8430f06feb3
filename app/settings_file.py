"""The settings file. A mistake in it is reported and never overwritten."""

import contextlib
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit

import resources
from agents.platform.files import decode, write_atomically
from app.errors import WardenError
from app.paths import Home
from app.settings import Settings, declared, split_key

MAX_BYTES = 1_000_000
_FIRST_LINE = (
    "# Warden's settings. To change one, take the # from the start of its line. It applies as soon as you save."
)
_FIRST_LINE_OF_0_1 = "# Warden's settings. A change applies as soon as you save."


@dataclass(frozen=True)
class Loaded:
    """The settings that apply, and a message about any mistake in the file."""

    settings: Settings
    problem: str = ""


class SettingsFile:
    """Reads and edits `settings.toml`, and remembers the last settings that had no mistake."""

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
        settings = Settings()
        mistakes = []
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
        """Writes the file if there is none, and brings one from version 0.1 to today's form."""
        if not self.path.exists():
            write_atomically(self.path, _template().encode())
            return
        with contextlib.suppress(WardenError, tomllib.TOMLDecodeError, RecursionError):  # `load` reports these.
            text = read_text(self.path, "")
            if text.startswith(_FIRST_LINE_OF_0_1):
                write_atomically(self.path, _without_unchanged_defaults(text).encode())

    def set(self, key: str, value: object) -> Loaded:
        """Change one value, keeping the user's comments and layout."""
        section, name = split_key(key)
        checked = Settings().changed(key, value).get(key)
        try:
            document = tomlkit.parse(_uncommented(read_text(self.path, _template()), section, name))
            document.setdefault(section, tomlkit.table())[name] = checked
        except (
            tomlkit.exceptions.TOMLKitError,
            tomllib.TOMLDecodeError,
            RecursionError,
            TypeError,
            WardenError,
        ) as error:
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
                write_atomically(self._last_good, settings.model_dump_json(exclude_defaults=True).encode())


def read_text(path: Path, absent: str) -> str:
    """The text of a file that the user edits, or `absent` if there is no such file."""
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


def _flatten(document: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for section, table in document.items():
        if isinstance(table, dict):
            yield from ((f"{section}.{name}", value) for name, value in table.items())
        else:
            yield section, table


def _template() -> str:
    """The text of a new settings file.

    Each default stands in a comment, so that a better default reaches whoever hasn't chosen a value.
    """
    lines = [_FIRST_LINE]
    defaults = Settings()
    current = ""
    for key, field in declared().items():
        section, name = split_key(key)
        if section != current:
            lines += ["", f"[{section}]"]
            current = section
        lines += [f"# {line}" for line in str(field.description).splitlines()]
        lines.append(f"# {name} = {tomlkit.item(defaults.get(key)).as_string()}")
    return "\n".join(lines) + "\n"


def _lines_by_section(text: str) -> Iterator[tuple[str, str]]:
    section = ""
    for line in text.splitlines(keepends=True):
        if header := re.fullmatch(r"\[(\w+)]\s*", line):
            section = header[1]
        yield section, line


def _uncommented(text: str, section: str, name: str) -> str:
    """Takes the # from the setting's line, so that its new value stands under its description."""
    if f"{section}.{name}" in dict(_flatten(tomllib.loads(text))):
        return text
    lines = list(_lines_by_section(text))
    for at, (table, line) in enumerate(lines):
        if table == section and line.startswith(f"# {name} = "):
            lines[at] = table, f'{name} = ""' + line[len(line.rstrip()) :]
            break
    return "".join(line for _, line in lines)


def _without_unchanged_defaults(text: str) -> str:
    """Version 0.1 wrote every default as a value. Each line that is still as it was written becomes a comment."""
    tomllib.loads(text)  # A broken file is left as it is.
    written = {(section, line.strip()) for section, line in _lines_by_section(resources.text("defaults-0.1.toml"))}
    lines = [
        f"# {line}" if " = " in line and (section, line.strip()) in written else line
        for section, line in _lines_by_section(text)
    ]
    return "".join(lines).replace(_FIRST_LINE_OF_0_1, _FIRST_LINE, 1)
