"""Jobs and their logs, as they are stored."""

import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from pydantic import TypeAdapter

KEPT = 200
_MOST_LOGGED = 2000


class Status(StrEnum):
    """Where a job stands. `STOPPED` is on request, and `CUT_OFF` is by Warden's closing."""

    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    STOPPED = "stopped"
    CUT_OFF = "cut_off"


@dataclass(frozen=True)
class Job:
    """One piece of work for a specialist: its brief, its state and its result."""

    role: str
    brief: str
    request: str = ""
    """What the user asked for. The specialist never sees it."""
    turn: int = 0
    sources: tuple[str, ...] = ()
    urgent: bool = False
    earlier: tuple[int, ...] = ()
    """The jobs of the same request that led to it."""
    material: str = ""
    """What those found, or how its last attempt failed."""
    faults: tuple[str, ...] = ()
    """The kind of failure of each attempt, its own too once it has ended."""
    status: Status = Status.QUEUED
    began: float = 0
    ended: float = 0
    report: str = ""
    problem: str = ""
    deeds: tuple[str, ...] = ()
    """Its calls, in the gate's words."""
    told: bool = False
    id: int = 0

    @property
    def name(self) -> str:
        return self.role.title()

    @property
    def live(self) -> bool:
        return self.status in (Status.QUEUED, Status.RUNNING)


_CODEC = TypeAdapter(Job)


def select(db: sqlite3.Connection, where: str = "1", *values: object) -> list[Job]:
    rows = db.execute(f"SELECT id, told, job FROM jobs WHERE {where} ORDER BY id", values)
    return [replace(_CODEC.validate_json(text), id=number, told=bool(told)) for number, told, text in rows]


def insert(job: Job, db: sqlite3.Connection) -> Job:
    values = job.role, job.status, job.told, job.turn, _CODEC.dump_json(job).decode()
    number = db.execute("INSERT INTO jobs VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid or 0
    db.execute("DELETE FROM jobs WHERE id <= ? AND told", (number - KEPT,))
    return replace(job, id=number)


def update(job: Job, db: sqlite3.Connection) -> None:
    values = job.status, job.told, _CODEC.dump_json(job).decode(), job.id
    db.execute("UPDATE jobs SET status = ?, told = ?, job = ? WHERE id = ?", values)


def note(job: int, text: str, db: sqlite3.Connection) -> None:
    db.execute("INSERT INTO job_log (job, text) SELECT id, ? FROM jobs WHERE id = ?", (text[:_MOST_LOGGED], job))


def log(job: int, most: int, db: sqlite3.Connection) -> list[str]:
    rows = db.execute("SELECT text FROM job_log WHERE job = ? ORDER BY id DESC LIMIT ?", (job, most)).fetchall()
    return [text for (text,) in reversed(rows)]


def erase(db: sqlite3.Connection, turns: frozenset[int], touches: Callable[[str], bool] | None) -> frozenset[int]:
    """Deletes the jobs of `turns`, and those with a text for which `touches` is true.

    Returns their turn numbers in the audit trail, which are the negatives of their ids.
    """
    logged = db.execute("SELECT job, text FROM job_log").fetchall()
    gone = {number for number, text in logged if touches and touches(text)}
    for job in select(db):
        texts = json.dumps([job.brief, job.request, job.material, job.report, *job.deeds], ensure_ascii=False)
        if job.turn in turns or (touches and touches(texts.replace("\\n", " "))):
            gone.add(job.id)
    db.executemany("DELETE FROM jobs WHERE id = ?", [(each,) for each in gone])
    return frozenset(-each for each in gone)
