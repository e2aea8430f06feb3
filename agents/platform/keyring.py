"""Passwords, in the desktop's Secret Service and nowhere else."""

import contextlib
from collections.abc import Iterator

import secretstorage

from agents.contracts.errors import ToolError


@contextlib.contextmanager
def _opened(*, unlock: bool) -> Iterator[secretstorage.Collection]:
    """Opens the default keyring. Background work doesn't `unlock` it, or the desktop would ask again and again."""
    try:
        with contextlib.closing(secretstorage.dbus_init()) as connection:
            collection = secretstorage.get_default_collection(connection)
            if collection.is_locked() and (not unlock or collection.unlock()):
                raise ToolError("The keyring is locked. Unlock it, and Warden carries on.")
            yield collection
    except (secretstorage.SecretStorageException, OSError, ValueError):
        raise ToolError("No keyring can be reached. Start one, such as GNOME Keyring or KWallet.") from None


def _attributes(home: str, key: str) -> dict[str, str]:
    return {"application": home, "account": key}


def keep(home: str, key: str, name: str, password: str) -> None:
    with _opened(unlock=True) as collection:
        collection.create_item(f"Warden: {name}", _attributes(home, key), password.encode(), replace=True)


def fetch(home: str, key: str, gone: str = "") -> str:
    with _opened(unlock=False) as collection:
        for item in collection.search_items(_attributes(home, key)):
            if item.is_locked():
                raise ToolError(
                    "The keyring wants to ask about each password. In KeePassXC, turn off “Confirm when passwords "
                    "are retrieved by clients”."
                )
            return item.get_secret().decode()
    raise ToolError(gone or "The keyring no longer has this account's password. Enter it again in Settings.")


def drop(home: str, key: str) -> None:
    with _opened(unlock=True) as collection:
        for item in collection.search_items(_attributes(home, key)):
            if item.is_locked():  # KeePassXC may want to ask about each one.
                item.unlock()
            item.delete()


def names(home: str) -> list[tuple[str, str]]:
    with _opened(unlock=False) as collection:
        items = collection.search_items({"application": home})
        return sorted(
            (each.get_attributes().get("account", ""), each.get_label().removeprefix("Warden: ")) for each in items
        )
