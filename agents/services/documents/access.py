"""What the tools that read and write the user's files have in common."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from agents.contracts.tool import Action, Result
from agents.gate.places import Places

MAX_WRITE = 1_000_000
LEAVES = "The vision model runs on another computer, so the picture would leave this one."


def reading_action(places: Places, path: Path, verb: str, run: Callable[[], Awaitable[Result]]) -> Action:
    tier, reason = places.to_read(path)
    summary = f"{verb} {places.shown(path)}"
    return Action(
        tier,
        summary,
        run,
        reason=reason,
        detail=str(path),
        scope=f"reading {path}",
        target=str(path),
        secret=tier.asks,
    )
