"""Kills Warden while it writes to memory, and checks that nothing it acknowledged is lost."""

import contextlib
import itertools
import json
import os
import random
import re
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator

from agents.features.memory.facts import FACTS, JOURNAL, SUMMARIES
from app.bench.report import Report
from app.bench.room import wait_for
from app.bench.scratch import WARDEN, Scratch, scratch, word

KILLS = 100
_WHOLE_LINE = {
    FACTS: r"- .*\. \(you told me, \d{4}-\d\d-\d\d\)",
    JOURNAL: r"- \d\d:\d\d .*\.",
    SUMMARIES: r"- User: .*",
    "TODO.md": r"- \[ \] \w+",
}


def measure(report: Report, kills: int = KILLS) -> None:
    chance = random.Random(1)
    names = map(word, itertools.count())
    kept: set[str] = set()
    forgotten: set[str] = set()
    broken = 0
    lost = set()
    with scratch() as own:
        for run in range(kills):
            lines = list(itertools.islice(_requests(names, chance) if run % 3 else _notes(names), 3000))
            command = ("ask",) if run % 3 else ("memory", "add")
            done = _killed(own, command, [text for _, _, text in lines], chance.uniform(0, 0.5 if run % 3 else 0.1))
            for (kind, name, _), answer in zip(lines, done, strict=False):
                if all(call["outcome"] == "ok" for call in answer.get("calls", ())) and "error" not in answer:
                    if kind == "forget":
                        forgotten.add(name)
                    else:
                        kept.add(name)
            # A memory that was being forgotten at the moment of the kill may be there or not.
            kept -= forgotten | {name for kind, name, _ in lines[len(done) :][:1] if kind == "forget"}
            broken += not _is_whole(own)
            lost |= kept - _remembered(own)
        export = own.home.data.parent / "export.json"
        own.command("memory", "export", str(export))
        lost |= kept - _remembered(own)
        back = forgotten & set(re.findall(r"\w+", export.read_text()))
    report.heading(f"{kills} kills at random moments; {len(kept):,} acknowledged memories")
    report.row("memories lost", len(lost), target="none", met=not lost)
    report.row("kills that left a broken file or database", broken, target="none", met=not broken)
    report.row(f"of {len(forgotten)} forgotten things, back again", len(back), target="none", met=not back)


def _notes(names: Iterator[str]) -> Iterator[tuple[str, str, str]]:
    return (("keep", name, f"A note on {name}") for name in names)


def _requests(names: Iterator[str], chance: random.Random) -> Iterator[tuple[str, str, str]]:
    """Requests that store and forget things. They also make facts supersede, the file compact and the chat fold."""
    for name in names:
        match chance.randrange(6):
            case 0:
                yield "keep", name, f"remember that my locker name is {name}"
            case 1:
                yield "keep", name, f"add {name} to my shopping list"
            case _:
                yield "keep", name, f"remember that I once saw a {name}"
                if chance.random() < 0.2:
                    yield "forget", name, f"forget {name}"


def _killed(
    own: Scratch, command: tuple[str, ...], lines: list[str], delay: float
) -> list[dict[str, list[dict[str, str]]]]:
    """Runs a command on `lines`, kills it `delay` seconds after its first answer, and returns its answers."""
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as answers:
        given.write("".join(f"{line}\n" for line in lines))
        given.seek(0)
        arguments = [*WARDEN, *command, "--json"]
        with subprocess.Popen(
            arguments, env=own.env, stdin=given, stdout=answers, stderr=subprocess.DEVNULL
        ) as process:
            try:
                wait_for(lambda: os.fstat(answers.fileno()).st_size, "Warden's first answer", 120)
                time.sleep(delay)
            finally:
                process.kill()
        answers.seek(0)
        return [json.loads(line) for line in answers if line.endswith("\n")]


def _is_whole(own: Scratch) -> bool:
    with contextlib.closing(sqlite3.connect(own.home.database)) as db:
        try:
            db.execute("INSERT INTO memory_words (memory_words, rank) VALUES ('integrity-check', 1)")
            sound = db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        except sqlite3.DatabaseError:
            return False
    files = ((own.home.workspace / name, pattern) for name, pattern in _WHOLE_LINE.items())
    return sound and all(
        re.fullmatch(rf"(?:{pattern}|#.*|<!--.*-->|)\n", line)
        for path, pattern in files
        if path.exists()
        for line in path.read_text().splitlines(keepends=True)
    )


def _remembered(own: Scratch) -> set[str]:
    with contextlib.closing(sqlite3.connect(own.home.database)) as db:
        texts = [text for (text,) in db.execute("SELECT text FROM memories UNION ALL SELECT item FROM todos")]
    return set(re.findall(r"\w+", " ".join(texts)))
