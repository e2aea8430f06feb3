"""Makes the right kind of model for an address, and keeps the servers' API keys."""

import contextlib

from agents.contracts.errors import ToolError
from agents.models.address import is_compatible
from agents.models.calling import Speeds
from agents.models.compatible import CompatibleModel
from agents.models.link import Keys
from agents.models.ollama import OllamaModel
from agents.models.served import ModelChoice, ServedModel
from agents.platform import keys


def served(choice: ModelChoice, key_of: Keys | None = None, speeds: Speeds | None = None) -> ServedModel:
    kind = CompatibleModel if is_compatible(choice.url) else OllamaModel
    return kind(choice, key_of, speeds)


class ServerKeys:
    """The model servers' API keys, kept in the keyring. Call it with a server's address to get the key."""

    def __init__(self, home: str) -> None:
        """`home` names this instance in the keyring."""
        self._home = home

    async def __call__(self, url: str) -> str:
        with contextlib.suppress(ToolError):  # The server's refusal says what to do.
            return await keys.fetch(self._home, url)
        return ""

    async def keep(self, url: str, key: str) -> None:
        if not (key.isascii() and key.isprintable()):
            raise ToolError("That isn't an API key: it has characters that none has. Copy it again.")
        await keys.keep(self._home, url, url, key)
