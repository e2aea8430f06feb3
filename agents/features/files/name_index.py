"""The index of the names of the user's files, which finds one among hundreds of thousands at once."""

import os
import sqlite3
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from agents.features.files.finding import Walk
from agents.language import words
from agents.platform.index_file import built_anew
from agents.platform.secrets import Secrets

MOST_FILES = 1_000_000
_MOST_SECONDS = 3600
_MOST_FOUND = 200


def build(path: str, roots: list[str], vaults: list[str], workspace: str) -> None:
    """In a child process. Hidden and secret files are left out."""
    with built_anew(Path(path)) as db:
        db.execute("CREATE VIRTUAL TABLE names USING fts5 (stems, path UNINDEXED, detail = none)")
        found = islice(Walk(roots, Secrets(vaults, workspace), _MOST_SECONDS), MOST_FILES)
        db.executemany(
            "INSERT INTO names VALUES (?, ?)", ((_stems(each.name), os.fsencode(each)) for each in found)
        )


def having(wanted: str, db: sqlite3.Connection) -> Sequence[Path]:
    """The files whose names have all the words, the shallow ones first. Those that have gone since are left out."""
    if not (query := " ".join(f'"{each}"' for each in _stems(wanted).split())):
        return []
    rows = db.execute("SELECT path FROM names WHERE names MATCH ? LIMIT ?", (query, _MOST_FOUND))
    return [path for (name,) in rows if os.path.lexists(path := Path(os.fsdecode(name)))]


def _stems(name: str) -> str:
    return " ".join(words.content(name.encode(errors="replace").decode()))
