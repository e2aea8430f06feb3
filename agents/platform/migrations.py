"""The database's schema, as the steps that made it."""

import sqlite3

from agents.platform import checksums

# Append only: a database at version N gets every script after the Nth.
MIGRATIONS = (
    """
    CREATE TABLE messages (id INTEGER PRIMARY KEY, turn INTEGER NOT NULL, message TEXT NOT NULL);
    CREATE INDEX messages_by_turn ON messages (turn);
    CREATE TABLE timers (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, seconds INTEGER NOT NULL,
        deadline REAL NOT NULL, paused_at REAL
    );
    CREATE TABLE audit (
        id INTEGER PRIMARY KEY, at TEXT NOT NULL, tool TEXT NOT NULL, args TEXT NOT NULL,
        tier TEXT, decision TEXT, outcome TEXT, result TEXT
    );
    CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    """,
    """
    CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, text TEXT NOT NULL,
        at TEXT NOT NULL, start TEXT NOT NULL, repeat TEXT NOT NULL
    );
    CREATE TABLE todos (
        id INTEGER PRIMARY KEY AUTOINCREMENT, list TEXT NOT NULL, item TEXT NOT NULL, removed_at REAL
    );
    """,
    """
    ALTER TABLE audit ADD COLUMN turn INTEGER;
    ALTER TABLE audit ADD COLUMN intent TEXT;
    ALTER TABLE audit ADD COLUMN summary TEXT;
    ALTER TABLE audit ADD COLUMN source TEXT;
    ALTER TABLE audit ADD COLUMN undo INTEGER;
    CREATE TRIGGER audit_is_final BEFORE UPDATE ON audit WHEN old.outcome IS NOT NULL
        BEGIN SELECT raise(ABORT, 'a finished audit entry cannot change'); END;
    CREATE TABLE transcript (
        id INTEGER PRIMARY KEY, turn INTEGER NOT NULL, at TEXT NOT NULL, speaker TEXT NOT NULL, text TEXT NOT NULL
    );
    CREATE INDEX transcript_by_turn ON transcript (turn);
    CREATE TABLE undo (
        id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL, tool TEXT NOT NULL, tier TEXT NOT NULL,
        summary TEXT NOT NULL, data TEXT NOT NULL, spent INTEGER NOT NULL DEFAULT 0
    );
    """,
    """
    CREATE TABLE memories (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, at TEXT NOT NULL, source TEXT NOT NULL,
        standing TEXT NOT NULL, turn INTEGER, stranger TEXT NOT NULL, used TEXT,
        charted INTEGER NOT NULL DEFAULT 0, lineage TEXT, text TEXT NOT NULL, relations TEXT, vector BLOB
    );
    CREATE INDEX memories_by_kind ON memories (kind, standing, turn);
    CREATE INDEX memories_to_embed ON memories (id) WHERE vector IS NULL;
    CREATE INDEX memories_to_chart ON memories (id) WHERE NOT charted;
    CREATE VIRTUAL TABLE memory_words USING fts5 (
        text, content = memories, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
    );
    CREATE TABLE concepts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, name TEXT NOT NULL,
        x REAL, y REAL, z REAL, cluster INTEGER, weight REAL
    );
    CREATE TABLE mentions (concept INTEGER, memory INTEGER, PRIMARY KEY (concept, memory)) WITHOUT ROWID;
    CREATE INDEX mentions_by_memory ON mentions (memory);
    CREATE TABLE relations (
        memory INTEGER, subject INTEGER, predicate TEXT, object INTEGER,
        PRIMARY KEY (memory, subject, predicate, object)
    ) WITHOUT ROWID;
    CREATE TABLE links (a INTEGER, b INTEGER, PRIMARY KEY (a, b)) WITHOUT ROWID;
    CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN
        INSERT INTO memory_words (rowid, text) VALUES (new.id, new.text);
    END;
    CREATE TRIGGER memory_deleted AFTER DELETE ON memories BEGIN
        INSERT INTO memory_words (memory_words, rowid, text) VALUES ('delete', old.id, old.text);
        DELETE FROM mentions WHERE memory = old.id;
        DELETE FROM relations WHERE memory = old.id;
    END;
    DROP TRIGGER audit_is_final;
    CREATE TRIGGER audit_is_final BEFORE UPDATE ON audit WHEN old.outcome IS NOT NULL AND (
        (new.id, new.at, new.turn, new.tool, new.tier, new.decision, new.outcome)
            IS NOT (old.id, old.at, old.turn, old.tool, old.tier, old.decision, old.outcome)
        OR (new.args, new.intent, new.summary, new.result) IS NOT ('{}', '[erased]', '[erased]', '[erased]')
    ) BEGIN SELECT raise(ABORT, 'a finished audit entry cannot change'); END;
    """,
    """
    ALTER TABLE entries ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE entries ADD COLUMN fired_at REAL;
    CREATE TABLE firings (
        id INTEGER PRIMARY KEY AUTOINCREMENT, entry INTEGER, kind TEXT NOT NULL, text TEXT NOT NULL,
        due REAL NOT NULL, at REAL NOT NULL, status TEXT NOT NULL, turn INTEGER, waiting TEXT
    );
    """,
    """
    CREATE TABLE accounts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, settings TEXT NOT NULL, problem TEXT NOT NULL DEFAULT '', synced REAL
    );
    CREATE TABLE collections (
        id INTEGER PRIMARY KEY AUTOINCREMENT, account INTEGER, kind TEXT NOT NULL, url TEXT NOT NULL,
        name TEXT NOT NULL, writable INTEGER NOT NULL, shared TEXT NOT NULL DEFAULT '[]',
        UNIQUE (account, kind, url)
    );
    INSERT INTO collections (kind, url, name, writable)
        VALUES ('event', '', 'This computer', 1), ('card', '', 'This computer', 1);
    CREATE TABLE items (
        id INTEGER PRIMARY KEY AUTOINCREMENT, collection INTEGER NOT NULL, href TEXT NOT NULL, etag TEXT NOT NULL,
        stranger INTEGER NOT NULL, expanded_from TEXT, expanded_to TEXT, words TEXT NOT NULL, facts TEXT NOT NULL,
        data TEXT NOT NULL, UNIQUE (collection, href)
    );
    CREATE TABLE occurrences (
        item INTEGER NOT NULL, low REAL NOT NULL, high REAL NOT NULL, begins TEXT NOT NULL, ends TEXT NOT NULL,
        title TEXT NOT NULL, place TEXT NOT NULL, which TEXT NOT NULL, busy INTEGER NOT NULL
    );
    CREATE INDEX occurrences_by_item ON occurrences (item);
    CREATE INDEX occurrences_by_end ON occurrences (high, low);
    CREATE TABLE folders (
        id INTEGER PRIMARY KEY AUTOINCREMENT, account INTEGER NOT NULL, role TEXT NOT NULL, name TEXT NOT NULL,
        validity INTEGER NOT NULL, UNIQUE (account, role)
    );
    CREATE TABLE mail (
        id INTEGER PRIMARY KEY AUTOINCREMENT, folder INTEGER NOT NULL, uid INTEGER NOT NULL, at REAL NOT NULL,
        seen INTEGER NOT NULL, whole INTEGER NOT NULL, message_id TEXT NOT NULL, sender TEXT NOT NULL,
        subject TEXT NOT NULL, facts TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (folder, uid)
    );
    CREATE INDEX mail_by_time ON mail (at, id, folder, seen);
    CREATE VIRTUAL TABLE mail_words USING fts5 (
        sender, subject, text, content = mail, content_rowid = id,
        tokenize = 'porter unicode61 remove_diacritics 2'
    );
    CREATE TABLE outbox (fingerprint TEXT PRIMARY KEY, recipients TEXT NOT NULL, at REAL NOT NULL, sure INTEGER);
    CREATE TABLE findings (
        id INTEGER PRIMARY KEY AUTOINCREMENT, account INTEGER NOT NULL, key TEXT NOT NULL UNIQUE,
        found REAL NOT NULL, waiting TEXT
    );
    CREATE TABLE work (
        id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL,
        at REAL NOT NULL, priority TEXT NOT NULL, due TEXT NOT NULL, amount INTEGER NOT NULL,
        currency TEXT NOT NULL, done REAL
    );
    CREATE TRIGGER account_deleted AFTER DELETE ON accounts BEGIN
        DELETE FROM collections WHERE account = old.id;
        DELETE FROM folders WHERE account = old.id;
        DELETE FROM findings WHERE account = old.id;
    END;
    CREATE TRIGGER collection_deleted AFTER DELETE ON collections BEGIN
        DELETE FROM items WHERE collection = old.id;
    END;
    CREATE TRIGGER item_deleted AFTER DELETE ON items BEGIN DELETE FROM occurrences WHERE item = old.id; END;
    CREATE TRIGGER folder_deleted AFTER DELETE ON folders BEGIN DELETE FROM mail WHERE folder = old.id; END;
    CREATE TRIGGER mail_added AFTER INSERT ON mail BEGIN
        INSERT INTO mail_words (rowid, sender, subject, text) VALUES (new.id, new.sender, new.subject, new.text);
    END;
    CREATE TRIGGER mail_deleted AFTER DELETE ON mail BEGIN
        INSERT INTO mail_words (mail_words, rowid, sender, subject, text)
            VALUES ('delete', old.id, old.sender, old.subject, old.text);
    END;
    CREATE TRIGGER mail_read AFTER UPDATE OF text ON mail BEGIN
        INSERT INTO mail_words (mail_words, rowid, sender, subject, text)
            VALUES ('delete', old.id, old.sender, old.subject, old.text);
        INSERT INTO mail_words (rowid, sender, subject, text) VALUES (new.id, new.sender, new.subject, new.text);
    END;
    """,
    """
    CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, role TEXT NOT NULL, status TEXT NOT NULL, told INTEGER NOT NULL,
        turn INTEGER NOT NULL, job TEXT NOT NULL
    );
    CREATE TABLE job_log (id INTEGER PRIMARY KEY, job INTEGER NOT NULL, text TEXT NOT NULL);
    CREATE INDEX job_log_by_job ON job_log (job);
    CREATE TRIGGER job_deleted AFTER DELETE ON jobs BEGIN DELETE FROM job_log WHERE job = old.id; END;
    CREATE TABLE baseline (kind TEXT, key TEXT, PRIMARY KEY (kind, key)) WITHOUT ROWID;
    ALTER TABLE undo ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;
    """,
    """
    CREATE TABLE choices (kind TEXT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, name)) WITHOUT ROWID;
    """,
    """
    ALTER TABLE entries ADD COLUMN until TEXT NOT NULL DEFAULT '';
    ALTER TABLE entries ADD COLUMN skipped TEXT NOT NULL DEFAULT '';
    """,
    """
    CREATE TABLE checksums (of_table TEXT, key, sum INTEGER, PRIMARY KEY (of_table, key)) WITHOUT ROWID;
    CREATE INDEX checksums_to_fill_in ON checksums (sum) WHERE sum IS NULL;
    """,
)


def migrate(db: sqlite3.Connection, version: int = len(MIGRATIONS)) -> None:
    """Brings the database up to `version`. Each step is one transaction."""
    start = db.execute("PRAGMA user_version").fetchone()[0]
    for reached, script in enumerate(MIGRATIONS[start:version], start + 1):
        db.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {reached};")
        if reached >= checksums.SINCE_VERSION:
            checksums.start_afresh(db)
        db.commit()
