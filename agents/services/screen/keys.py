"""Text and shortcuts as keysyms, which X11 and the Wayland portal both take."""

from collections.abc import Sequence

from agents.contracts.errors import RefusedError

SHIFT = 0xFFE1
_UNICODE = 0x1000000
_MODIFIERS = {"shift": SHIFT, "ctrl": 0xFFE3, "control": 0xFFE3, "alt": 0xFFE9, "super": 0xFFEB}
_NAMED = {
    "enter": 0xFF0D, "return": 0xFF0D, "tab": 0xFF09, "escape": 0xFF1B, "esc": 0xFF1B, "backspace": 0xFF08,
    "delete": 0xFFFF, "home": 0xFF50, "left": 0xFF51, "up": 0xFF52, "right": 0xFF53, "down": 0xFF54,
    "pageup": 0xFF55, "pagedown": 0xFF56, "end": 0xFF57, "insert": 0xFF63, "space": 0x20, "plus": 0x2B,
    **{f"f{number}": 0xFFBD + number for number in range(1, 13)},
}  # fmt: skip


def _keysym(char: str) -> int:
    if char in "\n\t":
        return _NAMED["enter" if char == "\n" else "tab"]
    if not char.isprintable():
        raise RefusedError(f"The character {char!r} can't be typed. Leave it out.")
    return ord(char) if ord(char) < 0x100 else _UNICODE + ord(char)


def of_text(text: str) -> list[list[int]]:
    return [[_keysym(char)] for char in text.replace("\r\n", "\n")]


def of_shortcut(shortcut: str) -> list[list[int]]:
    *held, key = shortcut.casefold().replace(" ", "").replace("_", "").split("+")
    if not set(held) <= _MODIFIERS.keys() or not (key in _NAMED or len(key) == 1):
        raise RefusedError('Give text as one shortcut, such as "ctrl+s", "enter" or "alt+f4".')
    return [[*(_MODIFIERS[each] for each in held), _NAMED.get(key) or _keysym(key)]]


def character_of(chord: Sequence[int]) -> str:
    """The character that a chord types. It is empty for a shortcut, and for a key such as Enter."""
    if len(chord) > 1 or 0x100 <= chord[0] < _UNICODE:
        return ""
    return chr(chord[0] % _UNICODE)


def name_of_modifier(keysym: int) -> str:
    return next(name for name, each in _MODIFIERS.items() if each == keysym)
