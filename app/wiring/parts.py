"""The parts from which a core is built. A benchmark passes in others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from agents.contracts.feature import Feature
from agents.models.calling import Speeds
from agents.models.link import Keys
from agents.models.served import ModelChoice, ServedModel
from agents.models.servers import served
from agents.reflex.phrases import Phrases
from agents.seat.guards.guard import GUARDS, Guard
from agents.services.accounts.account import Transport
from app.shipped_phrases import shipped_phrases


@dataclass(frozen=True, kw_only=True)
class Parts:
    """The defaults are those of the real Warden."""

    guards: Sequence[Guard] = GUARDS
    phrases: Callable[[], Phrases] = shipped_phrases
    """Reads the reflexes."""
    features_left_out: tuple[type[Feature], ...] = ()
    serve: Callable[[ModelChoice, Keys, Speeds], ServedModel] = served
    keys: Keys | None = None
    """Gives model servers' keys, in place of the keyring."""
    clock: Callable[[], datetime] | None = None
    transport: Transport | None = None
    """Answers in place of the accounts' servers."""
    closed: tuple[Path, ...] = ()
    """More places to treat as secret."""
