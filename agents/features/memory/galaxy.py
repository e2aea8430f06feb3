"""The concept graph with a place for each concept. Places are worked out in a child process, and stored."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.features.memory import graph
from agents.features.memory.entries import Database
from agents.features.memory.index import DIMENSIONS
from agents.features.memory.phrases import YOU
from agents.platform.child import apart
from agents.platform.store import Store, set_state, state

MOST_STARS = 8000
_LAID_OUT = "galaxy.laid_out"


@dataclass(frozen=True, eq=False)
class Galaxy:
    """The concepts as stars to draw, the most important first, with the links between them."""

    ids: tuple[int, ...]
    names: tuple[str, ...]
    places: NDArray[np.float32]
    clusters: NDArray[np.int32]
    weights: NDArray[np.float32]
    links: NDArray[np.int32]
    """Pairs of positions in `ids`."""
    memories: int
    """How many facts and notes there are."""

    @classmethod
    def empty(cls) -> "Galaxy":
        none = np.zeros((0, 3), np.float32)
        return cls(
            ids=(),
            names=(),
            places=none,
            clusters=np.zeros(0, np.int32),
            weights=none[:, 0],
            links=np.zeros((0, 2), np.int32),
            memories=0,
        )


def stored(db: Database) -> Galaxy:
    rows = db.execute(
        "SELECT id, name, x, y, z, cluster, weight FROM concepts WHERE x IS NOT NULL"
        " AND EXISTS (SELECT 1 FROM mentions WHERE concept = id) ORDER BY weight DESC, id LIMIT ?",
        (MOST_STARS,),
    ).fetchall()
    at = {row[0]: index for index, row in enumerate(rows)}
    links = [(at[a], at[b]) for a, b in db.execute("SELECT a, b FROM links") if a in at and b in at]
    table = np.array([row[2:] for row in rows], np.float32).reshape(-1, 5)
    arrays = table[:, :3], table[:, 3].astype(np.int32), table[:, 4], np.array(links, np.int32).reshape(-1, 2)
    for array in arrays:
        array.flags.writeable = False
    counted = "SELECT count(*) FROM memories WHERE kind IN ('fact', 'note') AND standing != 'superseded'"
    return Galaxy(tuple(at), tuple(row[1] for row in rows), *arrays, db.execute(counted).fetchone()[0])


async def lay_out(store: Store, *, afresh: bool = False) -> bool:
    """Gives new stars a place, and moves no other unless `afresh`. False if the graph hasn't changed."""
    while await store.run(graph.chart):
        pass
    mark = await store.run(_graph_fingerprint)
    if not afresh and mark == await store.run(lambda db: state(db, _LAID_OUT) or "0 0 0"):
        return False
    ids, question = await store.run(lambda db: _layout_input(db, afresh=afresh))
    stars, links = await apart("agents.features.memory.layout:arrange", *question) if ids else ([], [])

    def keep(db: Database) -> None:
        db.execute("UPDATE concepts SET x = NULL")
        sql = "UPDATE concepts SET x = ?, y = ?, z = ?, cluster = ?, weight = ? WHERE id = ?"
        db.executemany(sql, [(*star, number) for star, number in zip(stars, ids, strict=True)])
        db.execute("DELETE FROM links")
        db.executemany("INSERT INTO links VALUES (?, ?)", [(ids[a], ids[b]) for a, b in links])
        graph.prune(db)
        set_state(db, _LAID_OUT, mark)

    await store.run(keep)
    return True


def _graph_fingerprint(db: Database) -> str:
    sql = "SELECT count(*), coalesce(sum(memory), 0), coalesce(sum(concept), 0) FROM mentions"
    return " ".join(map(str, db.execute(sql).fetchone()))


def _layout_input(db: Database, *, afresh: bool) -> tuple[list[int], tuple[Any, ...]]:
    rows = db.execute(
        "SELECT concepts.id, key, x, y, z, cluster, (SELECT vector FROM memories WHERE id = newest) AS vector FROM"
        " (SELECT concept, count(*) AS times, max(memory) AS newest FROM mentions GROUP BY concept"
        " ORDER BY times DESC, newest DESC LIMIT ?) JOIN concepts ON concepts.id = concept ORDER BY concepts.id",
        (MOST_STARS,),
    ).fetchall()
    at = {row["id"]: index for index, row in enumerate(rows)}
    mentions = [(at[concept], memory) for concept, memory in db.execute("SELECT * FROM mentions") if concept in at]
    placed = [None if afresh or row["x"] is None else tuple(row[2:6]) for row in rows]
    vectors = b"".join(row["vector"] or bytes(DIMENSIONS) for row in rows)
    return list(at), (mentions, placed, vectors, [at[row["id"]] for row in rows if row["key"] == YOU])
