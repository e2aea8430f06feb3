"""What the reflexes of the other languages make of the xSID set of written requests."""

import re
from collections.abc import Iterator
from pathlib import Path

from agents.contracts.match import without_lookups
from agents.reflex.reflexes import Reflexes
from app.bench.report import Report
from app.bench.requests import NOW

TOOLS = {"alarm": "alarm", "reminder": "task", "weather": "weather"}
NOT_FOR_A_REFLEX = ("BookRestaurant", "RateBook", "SearchScreeningEvent")


def measure(report: Report, data: Path, reflexes: Reflexes) -> None:
    report.heading("Reflexes in other languages")
    for file in sorted((data / "intents_xsid").glob("*.valid.conll")):
        language = file.name.partition(".")[0]
        found = list(routed(file, reflexes))
        for name, half in (("tuned half", found[::2]), ("other half", found[1::2])):
            ours = [(TOOLS[intent], tool) for intent, tool in half if intent in TOOLS]
            right = sum(tool == wanted for wanted, tool in ours)
            others = [bool(tool) for intent, tool in half if intent in NOT_FOR_A_REFLEX]
            report.share(f"xSID {language}, {name}: the right tool", right, len(ours), least=75)
            report.share(
                f"xSID {language}, {name}: another tool", sum(bool(tool) for _, tool in ours) - right, len(ours)
            )
            report.share(f"xSID {language}, {name}: unrelated, taken", sum(others), len(others), most=1)
    reflexes.use_language("en")


def routed(file: Path, reflexes: Reflexes) -> Iterator[tuple[str, str]]:
    """Each request's kind, and the tool that takes it for a user with nothing stored. Empty for the model."""
    reflexes.use_language(file.name.partition(".")[0])
    for text, intent in re.findall(
        r"^# text = (.*)\n# intent = (\w+)", file.read_text(encoding="utf-8"), re.MULTILINE
    ):
        parts = without_lookups(reflexes.match(text, NOW))
        yield intent, parts[0].tool if parts else ""
