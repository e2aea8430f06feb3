"""The sentences that each catalog of translations must have."""

import ast
from pathlib import Path

import resources
from agents.features.crew.roles import roles_in
from app.settings import ROLES, declared

ROOT = Path(__file__).parents[2]
_OF_THE_WINDOWS = [*sorted((ROOT / "app" / "windows").rglob("*.py")), ROOT / "app" / "assistant" / "status.py"]


def _written_in(files):
    """Each sentence with its plural, if it has one."""
    sources = (text for each in files if "language.translation import" in (text := each.read_text("utf-8")))
    calls = (node for each in sources for node in ast.walk(ast.parse(each)) if isinstance(node, ast.Call))
    return {
        each.args[0].value: each.args[1].value if each.func.id == "tr_count" else ""
        for each in calls
        if getattr(each.func, "id", "") in ("tr", "tr_count")
    }


def spoken():
    files = [each for package in ("agents", "app") for each in (ROOT / package).rglob("*.py")]
    return _written_in(each for each in files if each not in _OF_THE_WINDOWS)


def shown():
    settings = [field for key, field in declared().items() if key.partition(".")[0] not in ROLES]
    declared_elsewhere = [
        *(text for each in settings for text in (each.title, each.description.partition("\n")[0])),
        *(each.removeprefix("- ") for each in resources.text("abilities.md").splitlines()),
        *(each.about for each in roles_in(resources.text("roles.toml")).values()),
    ]
    return _written_in(_OF_THE_WINDOWS) | dict.fromkeys(declared_elsewhere, "")
