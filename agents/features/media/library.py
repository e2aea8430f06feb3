"""Finds what the user has named in the index of their music, by its spelling or by its sound."""

import contextlib
import re
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote_to_bytes

from rapidfuzz import fuzz, process

from agents.features.media.indexing import KINDS, SOUND, sound_of, spelling_of
from agents.features.media.programme import MOST_TRACKS, Programme, Track
from agents.language.translation import tr
from agents.platform.files import decode

SOURCE = "your music"
_EXACT = 100
_SOUNDS_THE_SAME = 90
_IS_PART = 80
_SPELLED_ALIKE = 84
_LEAST_LIKENESS = 60
"""How alike two names that sound the same must also be spelled. Without its vowels, "Queen" is "cane"."""
_LARGEST_PLAYLIST = 5_000_000
_SELECT = "SELECT url, song, artist FROM tracks"
_IN_ORDER = "ORDER BY album_artist, album, position, url"
_WHERE = {
    "artist": "NOT is_book AND ?1 IN (artist, album_artist)",
    "album": "NOT is_book AND album = ?1",
    "song": "NOT is_book AND song = ?1",
    "genre": "NOT is_book AND genre = ?1",
    "audiobook": "is_book AND album = ?1",
}


@dataclass(frozen=True)
class _Fit:
    score: float
    kind: str
    name: str


def anything(db: sqlite3.Connection) -> Programme | None:
    rows = db.execute(f"{_SELECT} WHERE NOT is_book ORDER BY random() LIMIT ?", (MOST_TRACKS,)).fetchall()
    return Programme(tr("your music, shuffled"), _tracks(rows), SOURCE) if rows else None


def names_of(kind: str, db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM names WHERE kind = ?", (kind,))]


def find(query: str, kind: str, db: sqlite3.Connection) -> Programme | None:
    """A name that fits as a whole wins, so "Stand by Me" is no song by someone called Me."""
    fits = _fits(query, [kind] if kind else list(KINDS), db)
    if not (fits and fits[0].score == _EXACT) and (found := _by_an_artist(query, kind, db)):
        return found
    if not fits:
        return None
    best = fits[0]
    if best.kind == "playlist":
        return _playlist(best.name, db)
    # "Rock" is also "Hard Rock", and an artist's name may be tagged in several ways.
    alike = [
        each.name for each in fits if each.kind == best.kind and (best.kind == "genre" or each.score == best.score)
    ]
    names = alike if best.kind in ("genre", "artist") else [best.name]
    rows = [
        row
        for name in names[:50]
        for row in db.execute(f"{_SELECT} WHERE {_WHERE[best.kind]} {_IN_ORDER}", (name,))
    ]
    return _programme(best, list(dict.fromkeys(rows)))


def _by_an_artist(query: str, kind: str, db: sqlite3.Connection) -> Programme | None:
    for joint in list(re.finditer(r"(?i) (?:by|from) |['’]s ", query))[:3]:
        sides = query[: joint.start()], query[joint.end() :]
        title, artist = sides if joint[0].startswith(" ") else reversed(sides)
        for performer in _fits(artist, ["artist"], db)[:3]:
            kinds = [kind] if kind in ("song", "album") else ["song", "album"]
            theirs = {
                each: {
                    name
                    for (name,) in db.execute(
                        f"SELECT {each} FROM tracks WHERE {_WHERE['artist']}", (performer.name,)
                    )
                }
                for each in kinds
            }
            named = [(each, name, spelling_of(name)) for each in kinds for name in theirs[each]]
            for fit in _ranked(title, [(*each, sound_of(each[2])) for each in named], kinds):
                sql = f"{_SELECT} WHERE {_WHERE[fit.kind]} AND ?2 IN (artist, album_artist) {_IN_ORDER}"
                return _programme(fit, db.execute(sql, (fit.name, performer.name)).fetchall())
    return None


def _fits(query: str, kinds: list[str], db: sqlite3.Connection) -> list[_Fit]:
    marks = ", ".join("?" * len(kinds))
    return _ranked(query, db.execute(f"SELECT * FROM names WHERE kind IN ({marks})", kinds).fetchall(), kinds)


def _ranked(query: str, names: list[tuple[str, str, str, str]], kinds: list[str]) -> list[_Fit]:
    """`names` are rows of the index. The best fit comes first, and of equal ones the shortest name."""
    if not (spelling := spelling_of(query)):
        return []
    sound = sound_of(spelling)
    joined = spelling.replace(" ", "")
    spellings = [each[2] for each in names]
    near = process.extract(spelling, spellings, scorer=fuzz.ratio, score_cutoff=_SPELLED_ALIKE, limit=50)
    digits = re.findall(r"\d+", spelling)
    scores = {
        at: min(score, _SOUNDS_THE_SAME - 1) for each, score, at in near if re.findall(r"\d+", each) == digits
    }
    for at, (_, _, own_spelling, own_sound) in enumerate(names):
        if (
            own_sound == sound
            and (likeness := fuzz.ratio(joined, own_spelling.replace(" ", ""))) >= _LEAST_LIKENESS
        ):
            scores[at] = _EXACT if likeness == 100 else _SOUNDS_THE_SAME + likeness / 100
        elif spelling in own_spelling and f" {spelling} " in f" {own_spelling} ":
            scores.setdefault(at, _IS_PART)
    fits = [_Fit(score, *names[at][:2]) for at, score in scores.items()]
    return sorted(fits, key=lambda each: (-each.score, kinds.index(each.kind), len(each.name)))


def _programme(fit: _Fit, rows: list[tuple[str, str, str]]) -> Programme:
    tracks = _tracks(rows)
    match fit.kind:
        case "song":
            return Programme(tracks[0].title, tracks[:1], SOURCE)
        case "album":
            return Programme(tr("the album {name}", name=fit.name), tracks, SOURCE)
        case "audiobook":
            return Programme(fit.name, tracks, SOURCE, bookmark=f"audiobook {fit.name}")
    return Programme(
        tr("songs by {name}", name=fit.name) if fit.kind == "artist" else fit.name, tracks, SOURCE
    ).shuffled()


def _tracks(rows: list[tuple[str, str, str]]) -> tuple[Track, ...]:
    return tuple(Track(url, f"{song} by {artist}" if artist else song) for url, song, artist in rows)


def path_of(url: str) -> Path:
    return Path(unquote_to_bytes(url.removeprefix("file://")).decode(errors="surrogateescape"))


def _playlist(name: str, db: sqlite3.Connection) -> Programme | None:
    """Only the files that are there are played. An address in a playlist could lead anywhere."""
    (url,) = db.execute("SELECT url FROM playlists WHERE name = ?", (name,)).fetchone()
    file = path_of(url)
    tracks = []
    with contextlib.suppress(OSError, ValueError), file.open("rb") as opened:
        for line in map(str.strip, (decode(opened.read(_LARGEST_PLAYLIST)) or "").splitlines()):
            path = path_of(line) if line.startswith("file://") else file.parent / line.replace("\\", "/")
            if not line.startswith("#") and path.suffix.lower() in SOUND and path.is_file():
                tracks.append(Track(path.resolve().as_uri(), path.stem.encode(errors="replace").decode()))
    return Programme(tr("the playlist {name}", name=name), tuple(tracks), SOURCE) if tracks else None
