"""The rules of the layout that import-linter can't see."""

import ast
import re
from pathlib import Path

AGENTS = Path(__file__).parents[1] / "agents"
SOURCE = [file for package in ("agents", "app", "voice") for file in AGENTS.with_name(package).rglob("*.py")]
SAME_WORD = {
    "reflex/languages/request.py": {"timer", "alarm"},  # The roles of words.
    # English words that are looked for in a request.
    "language/": ("file", "note", "timer", "clock", "calendar"),
    "services/screen/keys.py": ("home",),
    "seat/guided/slots/kinds.py": ("dictation",),
    "seat/guided/evidence.py": ("dictation",),
    "reflex/compounds.py": ("alarm",),
    "seat/guided/selecting.py": ("calendar",),
    "seat/guided/slots/things.py": ("calendar",),
    # A kind of thing that a request can name, as "event" and "folder" are.
    "seat/guided/": ("file",),
    # The kinds of item on a server, and of entry in the schedule.
    "services/accounts/": ("calendar", "todo", "task"),
    "services/people/book.py": ("contact",),
    "services/schedule/": ("alarm", "digest"),
    # The names of tables, folders and stored fields.
    "gate/audit.py": ("audit",),
    "platform/soundness.py": ("audit", "undo", "job"),
    "platform/expiry.py": ("clock.believed", "clock.jumped"),
    "platform/disk/changes.py": ("digest", "note"),
    "platform/user_folders.py": ("desktop", "home"),
    "seat/guided/training.py": ("digest",),
    "services/accounts/imap.py": ("more",),
    "services/backup/": ("audit", "undo"),
    "services/accounts/account.py": ("home",),
    "services/accounts/network.py": ("home",),
    # The role of a message to the model.
    "contracts/messages.py": ("system",),
    "models/": ("system",),
    "seat/": ("system",),
}
"""Where a tool's name is also the plain word for something else, by the folder that uses it so."""


def texts_in(file):
    return {each.value for each in ast.walk(ast.parse(file.read_text())) if isinstance(each, ast.Constant)}


async def test_no_layer_below_the_features_names_a_tool(user):
    with user.core.features.tools_for_a_job() as for_jobs:
        tools = {*user.core.features.tools.own, *(each.name for each in for_jobs)}
    named = set()
    for file in AGENTS.rglob("*.py"):
        place = str(file.relative_to(AGENTS))
        if not place.startswith("features/"):
            allowed = {word for folder, words in SAME_WORD.items() if place.startswith(folder) for word in words}
            found = {
                text for text in texts_in(file) if re.fullmatch(rf"(?:{'|'.join(tools)})(?:\.\w+)?", str(text))
            }
            named |= {(place, text) for text in found - allowed}
            assert not re.search(r"\btool (?:[=!]=|(?:not )?in) [(\[{]?\"", file.read_text()), place
    assert named == set()


def test_agents_has_no_loose_file():
    assert [each.name for each in AGENTS.glob("*.py")] == ["__init__.py"]


def test_each_package_and_public_class_says_what_it_is_for():
    silent = []
    for file in SOURCE:
        module = ast.parse(file.read_text())
        classes = [each for each in module.body if isinstance(each, ast.ClassDef) and not each.name.startswith("_")]
        silent += [f"{file}: {each.name}" for each in classes if not ast.get_docstring(each)]
        if file.name == "__init__.py" and not ast.get_docstring(module):
            silent.append(str(file))
    assert silent == []
