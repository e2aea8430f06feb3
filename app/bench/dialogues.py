"""Dialogues with corrections, pointing back and compounds, played with no model and judged by what they leave."""

import asyncio

import resources
from agents.contracts.events import Route
from agents.reflex.reflexes import Reflexes
from app.bench.report import Report
from app.bench.room import free_address
from app.bench.tasks.task import Task, tasks_in
from app.bench.tasks.trial import Trial
from app.settings import Settings
from app.wiring.parts import Parts

FOLDER = resources.ROOT / "bench" / "dialogues"
RIGHT, TO_THE_MODEL, WRONG = "right", "to the model", "wrong"
_SECONDS = 60


def measure(report: Report, reflexes: Reflexes) -> None:
    report.heading("Dialogues with no model")
    dialogues = tasks_in([FOLDER])
    for family in sorted({each.family for each in dialogues}):
        verdicts = [asyncio.run(played(each, reflexes))[0] for each in dialogues if each.family == family]
        report.share(f"{family.title()} set: in the right state", verdicts.count(RIGHT), len(verdicts), least=85)
        report.share(f"{family.title()} set: in a wrong state", verdicts.count(WRONG), len(verdicts), most=0)


async def played(dialogue: Task, reflexes: Reflexes) -> tuple[str, Trial]:
    """A dialogue that needed the model isn't judged further. Any other is wrong unless it ends as it should."""
    settings = Settings().changed("models.server", free_address())
    trial = Trial(dialogue, settings, Parts(), _SECONDS, classifier=reflexes.classifier)
    outcome = await trial.play()
    if any(each.route is Route.MODEL for each in trial.seen.answers):
        return TO_THE_MODEL, trial
    return RIGHT if outcome["passed"] else WRONG, trial
