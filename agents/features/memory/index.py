"""Ranks every memory against a query, by its words and by its meaning. Used on the database's thread alone.

A memory scores for each keyword that it has, the rarer the more. What was said just before or after it lends part
of that, because an answer seldom repeats the words of its question.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from agents.features.memory import entries
from agents.features.memory.entries import Database, Entry, Kind, Standing
from agents.language import words

Vector = NDArray[np.float32]
DIMENSIONS = 384
_SCALE = 400
"""Stretches a unit vector over the range of a byte."""
_MOST_KEYWORDS = 24
_MEANING = 15
_LENT = 0.7
_FADING = 0.85
_REACH = 8
_SAME_SITTING = 3600
_MOST_LENDERS = 2000
_RELEVANT = 0.42
_KEYWORD_BONUS = 0.1
_RELEVANT_BY_WORDS = 0.6
_CHUNK = 1024
_KINDS = {kind.value: code for code, kind in enumerate(Kind, 1)}
_ROW = np.dtype([("kind", "i1"), ("live", "?"), ("embedded", "?"), ("turn", "i8"), ("time", "f8")])
_COLUMNS = "id, kind, standing, coalesce(turn, -1), coalesce(strftime('%s', at), 0), vector"
_WATCH = """
    CREATE TEMP TABLE IF NOT EXISTS changed (id INTEGER PRIMARY KEY);
    CREATE TEMP TRIGGER IF NOT EXISTS on_insert AFTER INSERT ON memories
        BEGIN INSERT OR IGNORE INTO changed VALUES (new.id); END;
    CREATE TEMP TRIGGER IF NOT EXISTS on_delete AFTER DELETE ON memories
        BEGIN INSERT OR IGNORE INTO changed VALUES (old.id); END;
    CREATE TEMP TRIGGER IF NOT EXISTS on_update AFTER UPDATE OF standing, vector ON memories
        BEGIN INSERT OR IGNORE INTO changed VALUES (old.id); END;
"""


def packed(vector: Vector) -> bytes:
    return np.clip(np.rint(vector * _SCALE), -127, 127).astype(np.int8).tobytes()


@dataclass(frozen=True)
class Hit:
    """A memory that a search found, with its score."""

    entry: Entry
    score: float
    closeness: float
    """The cosine of the two meanings; 0 where either has no vector."""


@dataclass(frozen=True)
class Query:
    """What a search of memory looks for, and which memories it may return."""

    text: str
    limit: int
    only_relevant: bool = False
    with_superseded: bool = False
    before_turn: int | None = None
    """Later turns are left out."""


class Index:
    """Holds each memory's vector and a few of its columns in arrays, so that all can be scored at once."""

    def __init__(self) -> None:
        self._rows = np.zeros(0, _ROW)
        """A memory's id is its index here, and in the vectors."""
        self._vectors = np.zeros((0, DIMENSIONS), np.int8)
        self._loaded = False

    def refresh(self, db: Database) -> None:
        if not self._loaded:
            db.executescript(_WATCH)
        which = "WHERE id IN (SELECT id FROM changed)" if self._loaded else ""
        (last,) = db.execute("SELECT coalesce(max(id), 0) FROM memories").fetchone()
        if (more := last + _REACH + 1 - len(self._rows)) > 0:
            self._rows = np.concatenate([self._rows, np.zeros(more + _CHUNK, _ROW)])
            self._vectors = np.concatenate([self._vectors, np.zeros((more + _CHUNK, DIMENSIONS), np.int8)])
        changed = [each for (each,) in db.execute("SELECT id FROM changed WHERE id < ?", (len(self._rows),))]
        self._rows["kind"][changed] = 0
        for at, kind, standing, turn, time, vector in db.execute(f"SELECT {_COLUMNS} FROM memories {which}"):
            self._rows[at] = (_KINDS[kind], standing != Standing.SUPERSEDED, bool(vector), turn, int(time))
            self._vectors[at] = np.frombuffer(vector, np.int8) if vector else 0
        db.execute("DELETE FROM changed")
        self._loaded = True

    def search(self, db: Database, query: Query, vector: Vector | None) -> list[Hit]:
        self.refresh(db)
        rows = self._rows
        wanted = (rows["kind"] > 0) & (rows["live"] | query.with_superseded)
        closeness = self._closeness(vector)
        keyword, coverage = self._keywords(db, query.text, int(wanted.sum()))
        if query.before_turn is not None:
            wanted &= (rows["kind"] != _KINDS[Kind.TURN]) | (rows["turn"] < query.before_turn)
        if query.only_relevant:
            by_words = (coverage >= _RELEVANT_BY_WORDS) & (~rows["embedded"] | (vector is None))
            wanted &= by_words | (closeness + _KEYWORD_BONUS * coverage >= _RELEVANT)
        ids = np.flatnonzero(wanted)
        scores = (keyword + _MEANING * closeness)[ids]
        best = np.argpartition(-scores, query.limit)[: query.limit] if len(ids) > query.limit else range(len(ids))
        ranked = {int(ids[at]): float(scores[at]) for at in sorted(best, key=lambda at: (-scores[at], -ids[at]))}
        return [Hit(each, ranked[each.id], float(closeness[each.id])) for each in entries.numbered(db, ranked)]

    def _closeness(self, vector: Vector | None) -> Vector:
        closeness = np.zeros(len(self._rows), np.float32)
        if vector is not None:
            for start in range(0, len(closeness), _CHUNK):
                chunk = self._vectors[start : start + _CHUNK].astype(np.float32)
                closeness[start : start + _CHUNK] = np.einsum("ij,j->i", chunk, vector)
        closeness /= _SCALE
        return closeness

    def _keywords(self, db: Database, text: str, count: int) -> tuple[Vector, Vector]:
        """Each memory's score, and the share of the query's weight that its own words hold."""
        score, own = np.zeros((2, len(self._rows)), np.float32)
        total = 1e-6
        asked = words.keywords(text[:2000]) or words.words(text[:200])
        for word in list({words.stem(each): each for each in asked}.values())[:_MOST_KEYWORDS]:
            sql = "SELECT group_concat(rowid) FROM memory_words WHERE memory_words MATCH ?"
            ids = np.fromstring(db.execute(sql, (entries.quoted(word),)).fetchone()[0] or "", np.int64, sep=",")
            weight = max(math.log((count + 20) / (len(ids) + 0.5)), 0)
            share = self._lent(ids) if len(ids) <= _MOST_LENDERS else np.zeros_like(score)
            share[ids] = 1
            score += weight * share
            own[ids] += weight
            total += weight
        return score, own / total

    def _lent(self, ids: NDArray[np.int64]) -> Vector:
        """For each memory, the share of a keyword's score that its neighbours among `ids` lend it."""
        kinds = self._rows["kind"]
        times = self._rows["time"]
        share = np.zeros(len(kinds), np.float32)
        ids = ids[(kinds[ids] == _KINDS[Kind.TURN]) | (kinds[ids] == _KINDS[Kind.NOTE])]
        for distance in range(_REACH, 0, -1):  # The nearest lender comes last, and overwrites the others.
            for near in (ids + distance, np.maximum(ids - distance, 0)):
                together = (kinds[near] == kinds[ids]) & (np.abs(times[near] - times[ids]) < _SAME_SITTING)
                share[near[together]] = _LENT * _FADING ** (distance - 1)
        return share
