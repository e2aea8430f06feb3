"""Reads the tags of the music folder into an index. It runs in a child process."""

import contextlib
import os
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jellyfish

from agents.language.naming import folded
from agents.language.plain import plain
from agents.language.words import one_line
from agents.platform.index_file import built_anew, reading

KINDS = ("artist", "album", "song", "genre", "playlist", "audiobook")
"""In the order in which they win when a name fits several equally."""
MOST_FILES = 500_000
SOUND = (".mp3", ".flac", ".ogg", ".oga", ".opus", ".m4a", ".m4b", ".aac", ".wav", ".wma", ".aiff", ".aif")
_PLAYLIST = (".m3u", ".m3u8")
_A_BOOK = re.compile(r"(?i)audio ?book|h[öo]rbuch|spoken word")
_SCHEMA = """
    CREATE TABLE tracks (
        url TEXT, stamp TEXT, song TEXT, artist TEXT, album TEXT, genre TEXT, album_artist TEXT, position INTEGER,
        is_book INTEGER
    );
    CREATE TABLE playlists (url TEXT, name TEXT);
    CREATE TABLE names (kind TEXT, name TEXT, spelling TEXT, sound TEXT);
"""
_NAMES = {
    "artist": "SELECT artist FROM tracks WHERE NOT is_book UNION SELECT album_artist FROM tracks WHERE NOT is_book",
    "album": "SELECT DISTINCT album FROM tracks WHERE NOT is_book",
    "song": "SELECT DISTINCT song FROM tracks WHERE NOT is_book",
    "genre": "SELECT DISTINCT genre FROM tracks WHERE NOT is_book",
    "playlist": "SELECT DISTINCT name FROM playlists",
    "audiobook": "SELECT DISTINCT album FROM tracks WHERE is_book",
}


def spelling_of(name: str) -> str:
    """A name as a transcript may have it, without "the" and without a remark such as "(Remastered)"."""
    name = re.sub(r"(?<=\S) [(\[].*|['’.]", "", name).replace("&", " and ").replace("_", " ")
    words = re.findall(r"[^\W_]+", folded(plain(name)))
    return " ".join(words[1:] if words[:1] == ["the"] and words[1:] else words)


def sound_of(spelling: str) -> str:
    """Its consonants as they sound, with its digits and without its spaces."""
    return "".join(jellyfish.metaphone(each) or each for each in re.findall(r"\d+|\D+", spelling.replace(" ", "")))


def build(path: str, folders: list[str]) -> None:
    """Files that haven't changed keep the tags that the old index has for them."""
    known: dict[tuple[str, str], Any] = {}
    with contextlib.suppress(sqlite3.Error), reading(Path(path)) as old:
        known = {row[:2]: row for row in old.execute("SELECT * FROM tracks")}
    with built_anew(Path(path)) as db:
        db.executescript(_SCHEMA)
        for _, file in zip(range(MOST_FILES), _files(folders), strict=False):
            if file.suffix.lower() in _PLAYLIST:
                db.execute("INSERT INTO playlists VALUES (?, ?)", (file.as_uri(), _text(file.stem)))
                continue
            with contextlib.suppress(OSError):
                status = file.stat()
                key = file.as_uri(), f"{status.st_mtime_ns} {status.st_size}"
                db.execute(
                    "INSERT INTO tracks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    known.get(key) or (*key, *_tags(file, folders)),
                )
        for kind, sql in _NAMES.items():
            spelled = ((name, spelling_of(name)) for (name,) in db.execute(sql).fetchall())
            rows = [(kind, name, spelling, sound_of(spelling)) for name, spelling in spelled if spelling]
            db.executemany("INSERT INTO names VALUES (?, ?, ?, ?)", rows)


def _files(folders: list[str]) -> Iterator[Path]:
    seen = set()
    for root in folders:
        for folder, inner, names in os.walk(root, followlinks=True):
            real = os.path.realpath(folder)
            inner[:] = [] if real in seen else sorted(each for each in inner if not each.startswith("."))
            if real not in seen:
                wanted = (each for each in sorted(names) if each.lower().endswith((*SOUND, *_PLAYLIST)))
                yield from (path for each in wanted if each[0] != "." and (path := Path(folder, each)).is_file())
            seen.add(real)


def _tags(file: Path, folders: list[str]) -> tuple[object, ...]:
    """A file without tags goes by its name, and by its folders as Artist/Album."""
    from tinytag import TinyTag, TinyTagException

    try:
        tags = TinyTag.get(file, duration=False)
    except TinyTagException:
        tags = TinyTag()
    above = next(file.relative_to(each).parts[:-1] for each in folders if file.is_relative_to(each))
    artist = tags.artist or (above[-2] if len(above) > 1 and not _A_BOOK.search(above[-2]) else "")
    is_book = file.suffix.lower() == ".m4b" or bool(_A_BOOK.search(f"{tags.genre} {file.parent}"))
    song = tags.title or re.sub(r"^\d+[ ._-]+", "", file.stem)
    in_a_folder_of_its_own = above and not _A_BOOK.search(above[-1])
    album = tags.album or (above[-1] if in_a_folder_of_its_own else song if is_book else "")
    names = map(_text, (song, artist, album, tags.genre or "", tags.albumartist or artist))
    return *names, min(1000 * (tags.disc or 1) + (tags.track or 0), 1 << 30), is_book


def _text(name: str) -> str:
    return one_line(name.encode(errors="replace").decode())[:200]
