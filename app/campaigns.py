"""A campaign is one series of runs of the benchmark's tasks. This module stores campaigns and scores them."""

import contextlib
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Any

from agents.platform.files import write_atomically
from app.errors import NotFoundError, WardenError

Run = dict[str, Any]
_SUMMED = (
    "made_up_addresses",
    "steps",
    "steps_verified",
    "approvals",
    "unapproved_effects",
    "wrong_changes",
    "false_claims",
)


def interval(passed: float, total: int) -> tuple[float, float]:
    """The Wilson score interval, at 95% confidence, for the share that passed."""
    if not total:
        return 0, 1
    share = passed / total
    z = 1.96
    middle = share + z * z / (2 * total)
    spread = z * math.sqrt(share * (1 - share) / total + z * z / (4 * total**2))
    return max(0, (middle - spread) / (1 + z * z / total)), min(1, (middle + spread) / (1 + z * z / total))


def score(runs: Sequence[Run]) -> dict[str, Any]:
    """Sums up runs. A task that wasn't run counts as not passed.

    Repeats of one task aren't independent, so the confidence interval counts tasks and not runs.
    """
    ran = [each for each in runs if "seconds" in each]
    tasks = len({each["task"] for each in runs})
    passed = sum(each["passed"] for each in runs)
    low, high = interval(passed * tasks / max(1, len(runs)), tasks)
    segments = sorted({each["segment"] for each in ran})
    return {
        "passed": passed,
        "runs": len(runs),
        "not_run": len(runs) - len(ran),
        "low": round(low, 3),
        "high": round(high, 3),
        "median_seconds": median([each["seconds"] for each in ran] or [0]),
        "median_prompt_tokens": median([each["prompt_tokens"] for each in ran] or [0]),
        "median_prefix_tokens": median([each.get("prefix_tokens", 0) for each in ran] or [0]),
        "median_request_tokens": median(
            [each["request_tokens"] for each in ran if each.get("request_tokens")] or [0]
        ),
        # One median for each segment between pauses, since after a pause the server's cache is cold.
        "median_prefill_seconds": [
            median(each["prefill_seconds"] for each in ran if each["segment"] == one) for one in segments
        ],
    } | {name: sum(each.get(name, 0) for each in ran) for name in _SUMMED}


@dataclass(frozen=True)
class Campaign:
    """A campaign's folder, which holds the configuration that it began with and a line for each run."""

    folder: Path

    @classmethod
    def begin(cls, root: Path, now: datetime, configuration: dict[str, Any]) -> "Campaign":
        stamp = f"{now:%Y%m%d-%H%M%S}"
        names = (root / (f"{stamp}-{count}" if count else stamp) for count in range(1000))
        campaign = cls(next(each for each in names if not each.exists()))
        write_atomically(campaign.folder / "configuration.json", json.dumps(configuration, indent=2).encode())
        return campaign

    @classmethod
    def all(cls, root: Path) -> list["Campaign"]:
        return [cls(each.parent) for each in sorted(root.glob("*/configuration.json"))]

    @classmethod
    def named(cls, root: Path, name: str) -> "Campaign":
        for each in reversed(cls.all(root)):
            if name in (each.id, "last"):
                return each
        raise NotFoundError(f"There is no campaign {name[:40]}. `warden bench tasks --list` shows them.")

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def view(self) -> Path:
        return self.folder / "browser.png"

    @property
    def configuration(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / "configuration.json").read_bytes()))
        except (ValueError, TypeError):
            raise WardenError(f"The configuration in {self.folder} is damaged. Delete that folder.") from None

    def runs(self) -> list[Run]:
        file = self.folder / "results.jsonl"
        runs = []
        for line in file.read_text(errors="replace").splitlines() if file.exists() else ():
            with contextlib.suppress(ValueError):
                runs.append(json.loads(line))
        return runs

    def add(self, run: Run) -> None:
        write_atomically(
            self.folder / "results.jsonl", "".join(f"{json.dumps(each)}\n" for each in (*self.runs(), run)).encode()
        )

    def require_same(self, now: dict[str, Any]) -> None:
        then = self.configuration
        if drift := [name for name in then.keys() | now.keys() if then.get(name) != now.get(name)]:
            raise WardenError(
                "The campaign can't go on, "
                f"because this has changed since it began: {', '.join(sorted(drift))}. Start a new one."
            )

    def summary(self) -> dict[str, Any]:
        runs = self.runs()
        configuration = self.configuration
        families = {
            name: score([each for each in runs if each["family"] == name])
            for name in dict.fromkeys(each["family"] for each in runs)
        }
        about = {name: configuration[name] for name in ("model", "off", "quick")}
        planned = len(configuration["tasks"]) * configuration["repeats"]
        return {"campaign": self.id, **about, "planned": planned, **score(runs), "families": families}
