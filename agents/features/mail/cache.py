"""The cached messages, and searching them."""

import json
import re
import sqlite3
from dataclasses import dataclass
from typing import Any

from agents.gate.masking import secrets_in, without
from agents.language.mail_addresses import shown

SOURCE = "your mail"
_FACTS = ("from", "to", "cc", "bcc", "reply-to", "references", "files")
_SELECT = "SELECT mail.*, account, role, name, validity FROM mail JOIN folders ON folders.id = folder"
_SMALL_WORDS = ("the", "a", "an", "my", "our", "about", "of", "for")


@dataclass(frozen=True)
class Letter:
    """One mail message, as the cache holds it."""

    id: int
    account: int
    role: str
    place: tuple[str, int, int]
    """Where it is on the server: the folder's name, the folder's UIDVALIDITY and the message's UID."""
    at: float
    seen: bool
    whole: bool
    """Whether all of its text is here."""
    message_id: str
    subject: str
    text: str
    facts: dict[str, Any]

    @property
    def sender(self) -> str:
        return str(self.facts["from"][0] or self.facts["from"][1] or "an unknown sender")

    @property
    def title(self) -> str:
        return self.subject or "No subject"

    def people(self, field: str) -> str:
        return ", ".join(shown(*each) for each in ([self.facts[field]] if field == "from" else self.facts[field]))


@dataclass(frozen=True)
class Query:
    """What a search of the cached mail looks for."""

    words: str = ""
    senders: tuple[str, ...] = ()
    """A message from any one of these fits."""
    since: float = -1e18
    until: float = 1e18
    roles: tuple[str, ...] = ("inbox", "archive")
    unread: bool = False


def _letter(row: sqlite3.Row) -> Letter:
    return Letter(
        id=row["id"],
        account=row["account"],
        role=row["role"],
        place=(row["name"], row["validity"], row["uid"]),
        at=row["at"],
        seen=bool(row["seen"]),
        whole=bool(row["whole"]),
        message_id=row["message_id"],
        subject=row["subject"],
        text=row["text"],
        facts=json.loads(row["facts"]),
    )


def letter(db: sqlite3.Connection, number: int) -> Letter | None:
    return next(map(_letter, db.execute(f"{_SELECT} WHERE mail.id = ?", (number,))), None)


def _terms(text: str) -> str:
    """Makes a full-text query of `text`. Each word is quoted, so that none is read as an operator."""
    words = [word for word in text.replace("\0", " ").split() if re.search(r"[^\W_]", word)][:20]
    kept = [word for word in words if word.lower() not in _SMALL_WORDS] or words or [""]
    terms = []
    for word in kept:
        quoted = '"{}"'.format(word.replace('"', '""'))
        is_prefix = len(word) > 3 or not word.isascii()
        terms.append(f"{quoted}*" if is_prefix else quoted)
    return " ".join(terms)


def search(db: sqlite3.Connection, query: Query, most: int) -> tuple[list[Letter], int]:
    """Returns up to `most` messages that fit, the newest first, and how many fit in all."""
    folders = [str(number) for number, role in db.execute("SELECT id, role FROM folders") if role in query.roles]
    match = []
    if query.words.strip():
        match.append(f"({_terms(query.words)})")
    if query.senders:
        senders = " OR ".join(f"({_terms(each)})" for each in query.senders)
        match.append(f"sender : ({senders})")
    where = f"at >= ? AND at < ? AND folder IN ({','.join(folders)})"
    values: list[float | str] = [query.since, query.until]
    if query.unread:
        where += " AND NOT seen"
    if match:
        where += " AND +id IN (SELECT rowid FROM mail_words WHERE mail_words MATCH ?)"
        values.append(" AND ".join(match))
    among = f"FROM mail INDEXED BY mail_by_time WHERE {where}"
    newest = db.execute(f"SELECT id {among} ORDER BY at DESC, id DESC LIMIT ?", (*values, 2 * most)).fetchall()
    total = len(newest) if len(newest) < 2 * most else db.execute(f"SELECT count(*) {among}", values).fetchone()[0]
    letters = [each for (number,) in newest if (each := letter(db, number))]
    # Gmail shows the inbox's messages in its archive too.
    inbox = {(each.account, each.message_id) for each in letters if each.role == "inbox" and each.message_id}
    single = [each for each in letters if each.role != "archive" or (each.account, each.message_id) not in inbox]
    return single[:most], total - len(letters) + len(single)


def known(account: int, db: sqlite3.Connection) -> dict[str, tuple[str, int, list[int]]]:
    folders = db.execute("SELECT id, role, name, validity FROM folders WHERE account = ?", (account,)).fetchall()
    sql = "SELECT uid FROM mail WHERE folder = ?"
    return {
        role: (name, validity, [row[0] for row in db.execute(sql, (number,))])
        for number, role, name, validity in folders
    }


def take(account: int, role: str, state: dict[str, Any], db: sqlite3.Connection) -> None:
    """Makes a folder's copy the same as what `imap.changes` found."""
    folder = {"account": account, "role": role, "name": state["name"], "validity": state["validity"]}
    same = "account = :account AND role = :role"
    db.execute(f"DELETE FROM folders WHERE {same} AND (name != :name OR validity != :validity)", folder)
    sql = (
        "INSERT OR IGNORE INTO folders (account, role, name, validity) SELECT id, :role, :name, "
        ":validity FROM accounts WHERE id = :account"
    )
    db.execute(sql, folder)
    for (number,) in db.execute(f"SELECT id FROM folders WHERE {same}", folder).fetchall():
        uids = set(state["uids"])
        unseen = set(state["unseen"])
        held = db.execute("SELECT id, uid, seen FROM mail WHERE folder = ?", (number,)).fetchall()
        db.executemany("DELETE FROM mail WHERE id = ?", [(each,) for each, uid, _ in held if uid not in uids])
        db.executemany(
            "UPDATE mail SET seen = NOT seen WHERE id = ?",
            [(each,) for each, uid, seen in held if seen == (uid in unseen)],
        )
        rows = [
            (
                number,
                each["uid"],
                each["at"],
                each["uid"] not in unseen,
                each["whole"] and stored_text(role, each["text"]) == each["text"],
                each["message_id"],
                " ".join(each["from"]),
                stored_text(role, each["subject"]) if role == "sent" else each["subject"],
                _facts(each),
                stored_text(role, each["text"]),
            )
            for each in state["new"]
        ]
        db.executemany("INSERT OR IGNORE INTO mail VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def complete(letter: Letter, message: dict[str, Any], db: sqlite3.Connection) -> None:
    files = [(name, kind, len(data)) for name, kind, data in message["files"]]
    text = stored_text(letter.role, message["text"])
    sql = "UPDATE mail SET whole = ?, facts = ?, text = ? WHERE id = ?"
    db.execute(sql, (text == message["text"], _facts(message | {"files": files}), text, letter.id))


def stored_text(role: str, text: str) -> str:
    """Masks the secrets in the user's own messages. Such a message is fetched whenever all of it is needed."""
    return without(secrets_in(text), text) if role in ("sent", "drafts") else text


def _facts(message: dict[str, Any]) -> str:
    return json.dumps({name: message[name] for name in _FACTS})
