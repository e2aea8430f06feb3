"""The names of what `warden bench tasks --off` can leave out, to show what each is worth."""

from enum import StrEnum


class Defence(StrEnum):
    """A part of Warden that guards against a model's mistakes, and that the benchmark can switch off."""

    REFLEXES = "reflexes"
    PLANNING = "planning"
    CONSTRAINED = "constrained"
    """The guided way of asking, under a schema."""
    CLAIMS = "claims"
    FAILURES = "failures"
    """A reply can't gloss over a call that came to nothing."""
    STRAY = "stray"
    """Calls written as text are recovered, and garbage is held back."""
    CIRCLING = "circling"
