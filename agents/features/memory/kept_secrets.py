"""Passwords, keys and card numbers that the user wants remembered. They are kept in the keyring."""

from agents.gate.masking import IN_THE_KEYRING
from agents.language import words
from agents.platform import keys

PREFIX = "secret "


def _key(fact: str) -> str:
    return PREFIX + " ".join(sorted(words.content(fact.replace(IN_THE_KEYRING, ""))))


class KeptSecrets:
    """Keeps secrets in the keyring, each under the words of the fact that stands for it.

    Such a fact reads "My PIN is [in the keyring]".
    """

    def __init__(self, home: str) -> None:
        """`home` names this instance in the keyring."""
        self._home = home

    async def keep(self, fact: str, in_full: str) -> None:
        await keys.keep(self._home, _key(fact), fact.replace(IN_THE_KEYRING, "…").rstrip("."), in_full)

    async def in_full(self, fact: str) -> str:
        return await keys.fetch(self._home, _key(fact), "The keyring no longer has it. Tell me again.")

    async def drop(self, facts: list[str]) -> None:
        for fact in facts:
            if IN_THE_KEYRING in fact:
                await keys.drop(self._home, _key(fact))
