"""Which desktop Warden runs on."""

import os


def is_one_of(*names: str) -> bool:
    """A variant counts too, so Ubuntu's "ubuntu:GNOME" is GNOME."""
    current = os.environ.get("XDG_CURRENT_DESKTOP", "").casefold()
    return any(name.casefold() in current for name in names)
