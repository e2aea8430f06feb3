"""What the user has chosen about extensions: what is trusted, switched off or set up."""

from agents.platform.store import Store


class Choices:
    """Stores the user's choices of one kind, as a text value for each name."""

    def __init__(self, store: Store, kind: str) -> None:
        self._store = store
        self._kind = kind

    async def all(self) -> dict[str, str]:
        rows = await self._store.rows("SELECT name, value FROM choices WHERE kind = ?", (self._kind,))
        return {row["name"]: row["value"] for row in rows}

    async def get(self, name: str) -> str:
        rows = await self._store.rows("SELECT value FROM choices WHERE kind = ? AND name = ?", (self._kind, name))
        return str(rows[0][0]) if rows else ""

    async def set(self, name: str, value: str) -> None:
        """Stores a choice. An empty value removes it."""
        if value:
            await self._store.write("INSERT OR REPLACE INTO choices VALUES (?, ?, ?)", (self._kind, name, value))
        else:
            await self._store.write("DELETE FROM choices WHERE kind = ? AND name = ?", (self._kind, name))
