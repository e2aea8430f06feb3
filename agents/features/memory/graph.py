"""Concepts, their relations, and the memories that each comes from. Used on the database's thread alone."""

import json
from dataclasses import dataclass

from agents.features.memory import entries
from agents.features.memory.entries import Database, Entry
from agents.features.memory.phrases import YOU, concept_key, concept_name, key_phrases
from agents.language import words
from agents.platform.store import set_state, state

MOST_SHOWN = 30
_AT_ONCE = 100
_LONGEST_PREDICATE = 40
_RULES = "galaxy.rules"
_RULES_NOW = "1"
"""Raise it when `key_phrases` finds more than it did, and every memory is charted again."""


@dataclass(frozen=True)
class Relation:
    """A tie from one concept to another, whose id is `other`."""

    words: str
    """Such as "Ana lives in Porto", or the other's name where the two only occur together."""
    other: int


@dataclass(frozen=True)
class Concept:
    """A person, place or thing that memories mention, with those memories and its ties to other concepts."""

    id: int
    name: str
    memories: tuple[Entry, ...]
    """The newest of the memories that mention it. `count` is how many there are in all."""
    count: int
    relations: tuple[Relation, ...]
    neighbours: tuple[Relation, ...]


def chart(db: Database) -> bool:
    """Takes some new or changed memories into the graph. False if there were none."""
    if state(db, _RULES) != _RULES_NOW:
        db.execute("UPDATE memories SET charted = 0 WHERE kind IN ('fact', 'note')")
        set_state(db, _RULES, _RULES_NOW)
    sql = "SELECT id, kind, standing, text, relations FROM memories WHERE NOT charted LIMIT ?"
    rows = db.execute(sql, (_AT_ONCE,)).fetchall()
    for memory, kind, standing, text, relations in rows:
        for table in ("mentions", "relations"):
            db.execute(f"DELETE FROM {table} WHERE memory = ?", (memory,))
        if kind in ("fact", "note") and standing != "superseded":
            _chart(db, memory, text, json.loads(relations or "[]"))
        db.execute("UPDATE memories SET charted = 1 WHERE id = ?", (memory,))
    return bool(rows)


def _chart(db: Database, memory: int, text: str, triples: list[list[str]]) -> None:
    def mention(phrase: str) -> int:
        name = concept_name(phrase)
        db.execute(
            "INSERT INTO concepts (key, name) SELECT :key, :name WHERE :key NOT IN (SELECT key FROM concepts)",
            {"key": concept_key(phrase), "name": name[:1].upper() + name[1:]},
        )
        (concept,) = db.execute("SELECT id FROM concepts WHERE key = ?", (concept_key(phrase),)).fetchone()
        db.execute("INSERT OR IGNORE INTO mentions VALUES (?, ?)", (concept, memory))
        return int(concept)

    for subject, predicate, thing in triples:
        if _is_borne_out(subject, predicate, thing, text):
            values = (memory, mention(subject), predicate.replace("_", " "), mention(thing))
            db.execute("INSERT OR IGNORE INTO relations VALUES (?, ?, ?, ?)", values)
    for phrase in key_phrases(text):
        if concept_key(phrase):
            mention(phrase)


def _is_borne_out(subject: str, predicate: str, thing: str, text: str) -> bool:
    """A model's relation counts only if the fact has both its ends, and isn't turned into its opposite."""
    keys = {concept_key(subject), concept_key(thing)}
    there = words.content(text)
    if {"i", "my", "me", "we", "our", "user"} & {*words.words(text)}:
        there = there | {YOU}
    return (
        len(keys) == 2
        and all(0 < len(key.split()) <= 4 and set(key.split()) <= there for key in keys)
        and 0 < len(predicate) <= _LONGEST_PREDICATE
        and words.is_negative(predicate) == words.is_negative(text)
    )


def prune(db: Database) -> None:
    """Removes what no memory bears out any longer."""
    db.execute("DELETE FROM concepts WHERE NOT EXISTS (SELECT 1 FROM mentions WHERE concept = concepts.id)")
    db.execute(
        "DELETE FROM links WHERE NOT EXISTS (SELECT 1 FROM mentions AS one CROSS JOIN mentions AS other"
        " WHERE one.concept = a AND other.concept = b AND other.memory = one.memory)"
    )


def concepts_of(db: Database, memories: tuple[int, ...]) -> tuple[int, ...]:
    sql = "SELECT concept FROM mentions WHERE memory = ?"
    return tuple(dict.fromkeys(concept for each in memories for (concept,) in db.execute(sql, (each,))))


def concept(db: Database, number: int) -> Concept | None:
    named = db.execute("SELECT name FROM concepts WHERE id = ?", (number,)).fetchone()
    sql = "SELECT memory FROM mentions WHERE concept = ? ORDER BY memory DESC"
    ids = [memory for (memory,) in db.execute(sql, (number,))]
    if not (named and ids):
        return None
    values = {"it": number, "most": MOST_SHOWN}
    relations = db.execute(
        "SELECT DISTINCT s.name || ' ' || predicate || ' ' || o.name, iif(subject = :it, object, subject)"
        " FROM mentions JOIN relations USING (memory) JOIN concepts s ON s.id = subject"
        " JOIN concepts o ON o.id = object WHERE concept = :it AND :it IN (subject, object) LIMIT :most",
        values,
    )
    related = tuple(Relation(*row) for row in relations)
    neighbours = db.execute(
        "SELECT name, id FROM mentions one JOIN mentions other USING (memory) JOIN concepts ON id = other.concept"
        " WHERE one.concept = :it AND id != :it GROUP BY id ORDER BY count(*) DESC, weight DESC LIMIT :most",
        values,
    )
    others = tuple(Relation(*row) for row in neighbours if row[1] not in {each.other for each in related})
    return Concept(
        id=number,
        name=named[0],
        memories=tuple(entries.numbered(db, ids[:MOST_SHOWN])),
        count=len(ids),
        relations=related,
        neighbours=others,
    )
