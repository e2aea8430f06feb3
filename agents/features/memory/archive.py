"""All of memory as one JSON file, and back. Importing adds to what is there, and adds nothing the second time."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from agents.contracts.errors import ToolError
from agents.features.memory.entries import Database, Kind, Standing
from agents.platform.files import decode, write_atomically
from agents.platform.shared_file import SharedFile

MOST_BYTES = 200_000_000
MOST_LENGTH = 100_000
_COLUMNS = "kind, text, at, source, standing, stranger, lineage, relations"


def _moment(text: str) -> str:
    datetime.fromisoformat(text)
    return text


def _line(text: str) -> str:
    return re.sub(r"[\0\r\n]", " ", text)


class _Memory(BaseModel):
    kind: Kind
    text: str = Field(min_length=1)
    at: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d"), AfterValidator(_moment)]
    source: str
    standing: Standing
    stranger: str = ""
    lineage: str | None = None
    """The same for all versions of one fact."""
    relations: list[tuple[str, str, str]] | None = None


class _Star(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    key: str
    name: str
    x: float = Field(gt=-1e6, lt=1e6)
    y: float = Field(gt=-1e6, lt=1e6)
    z: float = Field(gt=-1e6, lt=1e6)
    cluster: int = Field(ge=0, lt=1_000_000)


class Archive(BaseModel):
    """An export of memory: its files, its entries, and the places of the galaxy's stars."""

    warden_memory: Literal[1]
    """The version of the format."""
    files: dict[str, list[Annotated[str, AfterValidator(_line)]]]
    memories: list[_Memory]
    stars: list[_Star]


def gathered(db: Database, files: Sequence[SharedFile]) -> Archive:
    rows = db.execute(f"SELECT {_COLUMNS} FROM memories ORDER BY id")
    return Archive(
        warden_memory=1,
        files={file.path.name: file.lines() or [] for file in files},
        memories=[_Memory(**dict(row) | {"relations": json.loads(row["relations"] or "null")}) for row in rows],
        stars=[_Star(**row) for row in db.execute("SELECT * FROM concepts WHERE x IS NOT NULL ORDER BY id")],
    )


def write(archive: Archive, path: Path) -> None:
    try:
        if path.exists() and (not path.is_file() or (path.stat().st_size and not _is_export(path))):
            raise ToolError(f"{path} is there already, and isn't an export of memory. Choose another name.")
        path.touch(0o600)
        write_atomically(path, archive.model_dump_json(indent=1).encode())
    except OSError as error:
        raise ToolError(f"{path} can't be written: {error.strerror}. Choose another place.") from error


def _is_export(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"warden_memory"' in file.read(100)


def read(path: Path) -> Archive:
    try:
        if path.stat().st_size > MOST_BYTES or not path.is_file():
            raise ToolError(f"{path} must be a file of at most 200 MB.")
        return Archive.model_validate_json(decode(path.read_bytes()) or "")
    except OSError as error:
        raise ToolError(f"{path} can't be read: {error.strerror}.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("warden_memory",) and isinstance(fault["input"], int):
            raise ToolError(f"{path} was written by a newer Warden. Update Warden to import it.") from None
        cause = f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".lstrip(": ")[:200]
        raise ToolError(f"{path} isn't a whole export of memory ({cause}). Export it again.") from None


def merge(db: Database, archive: Archive, files: Sequence[SharedFile]) -> int:
    """Adds the archive's contents to memory, and returns how many memories were new."""

    def identity(kind: str, text: str, at: str) -> tuple[str, str, str]:
        return kind, text, "" if kind == Kind.FACT else at

    rows = db.execute("SELECT kind, text, at, standing FROM memories").fetchall()
    there = Counter(identity(*row[:3]) for row in rows)
    new = []
    for each in archive.memories:
        known = identity(each.kind, each.text, each.at)
        there[known] -= 1
        if there[known] < 0:
            new.append(
                each.model_dump() | {"relations": None if each.relations is None else json.dumps(each.relations)}
            )
    # A line for a fact that has been replaced or filed away here would make it current again.
    retired = tuple(f"- {text} (" for kind, text, _, standing in rows if kind == Kind.FACT and standing != "listed")
    for file in files:
        lines = [line for line in archive.files.get(file.path.name, ()) if not line.startswith(retired)]
        file.edit(lambda old, lines=lines: _merged(old, lines))  # type: ignore[misc]
    if not db.execute("SELECT 1 FROM concepts").fetchone():
        sql = "INSERT OR IGNORE INTO concepts VALUES (NULL, :key, :name, :x, :y, :z, :cluster, 1)"
        db.executemany(sql, [each.model_dump() for each in archive.stars])
    db.executemany(f"INSERT INTO memories ({_COLUMNS}) VALUES (:{_COLUMNS.replace(', ', ', :')})", new)
    return len(new)


def _merged(old: list[str], given: list[str]) -> list[str]:
    """The lines that `old` lacks are added, under their headings."""
    if not any(old):
        return given or old
    there = set(old)
    added = []
    sections = itertools.accumulate(given, lambda last, line: line if line.startswith("## ") else last, initial="")
    missing = [(heading, line) for heading, line in zip(sections, given, strict=False) if line not in there]
    for heading, lines in itertools.groupby(missing, lambda each: each[0]):
        if body := [line for _, line in lines if line.strip() and not line.startswith("#")]:
            if heading:
                added += ["", heading, ""]
            added += body
    return [*old, *added]
