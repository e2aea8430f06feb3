"""What a brief may be, and the files that it names."""

import re
from collections.abc import Iterable
from pathlib import Path

from agents.contracts.errors import RefusedError
from agents.gate.places import Places

_DANGLING = re.compile(
    r"^\W*(?:please )?\w+ (?:it|that|this|them|those)(?: again)?\W*$|\bas (?:above|before|discussed|mentioned)\b"
    r"|\b(?:see|the) above\b|\bwhat (?:the user|they|we|i) (?:just )?(?:said|asked|discussed)\b",
    re.IGNORECASE,
)
_RECIPE = re.compile(r"```(?:ba|z)?sh\b|^\s*\$ \w", re.MULTILINE)
_PATH = re.compile(r"""["“`]([^"”`\n]{1,300})["”`]|(?<![\w@:/])((?:~?/|\.{1,2}/)?[\w.+-]+(?:/[\w.+-]*)*)""")


def require_usable(brief: str, *, acts: bool) -> None:
    if len(brief.split()) < 2 or _DANGLING.search(brief):
        raise RefusedError(
            "The specialist sees only the brief. Write out what is wanted, with every name, path and time."
        )
    if acts and _RECIPE.search(brief):
        raise RefusedError(
            "Say what should be true at the end, not how. If you know the commands, run them yourself."
        )


def files_in(brief: str, places: Places) -> set[Path]:
    names = (quoted or bare.rstrip(".") for quoted, bare in _PATH.findall(brief))
    paths = [name for name in names if "\0" not in name and re.search(r"/|\w\.[a-zA-Z]\w{0,7}$|^\w+file$", name)]
    return {places.resolve(name) for name in paths[:100] if not re.match(r"~\w", name)}


def overlap(some: Iterable[Path], others: set[Path]) -> bool:
    return any(one.is_relative_to(other) or other.is_relative_to(one) for one in some for other in others)
