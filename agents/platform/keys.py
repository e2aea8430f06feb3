"""The keyring, from the seat's loop. It is spoken to in a child process, since it may wait for the user."""

from agents.platform.child import within

_KEYRING = "agents.platform.keyring"
_LATE = "The keyring didn't answer. Unlock it, and try again."
_UNATTENDED = 10
_MAY_ASK = 120


async def keep(home: str, key: str, name: str, secret: str) -> None:
    """Stores a secret. `home` names this instance of Warden in the keyring."""
    await within(_MAY_ASK, _LATE, f"{_KEYRING}:keep", home, key, name, secret)


async def fetch(home: str, key: str, gone: str = "") -> str:
    """Returns a secret. `gone` is the error for a missing one; the default speaks of an account's password."""
    return str(await within(_UNATTENDED, _LATE, f"{_KEYRING}:fetch", home, key, gone))


async def drop(home: str, key: str) -> None:
    await within(_MAY_ASK, _LATE, f"{_KEYRING}:drop", home, key)


async def names(home: str) -> list[list[str]]:
    """Each key, with the name that it is shown by."""
    return list(await within(_UNATTENDED, _LATE, f"{_KEYRING}:names", home))
