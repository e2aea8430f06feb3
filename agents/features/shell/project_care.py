"""Starting a project's tools, checking them, and seeing from the audit trail which are missing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from agents.contracts.errors import ToolError
from agents.features.shell.project import Project, programs_in
from agents.platform.files import write_atomically

SKILL = Path(".warden", "skills", "project-tools", "SKILL.md")
Finding = tuple[str, str, str]
"""OK, WARN, FAIL or SKIP; what was checked; and the detail."""
_TEMPLATES = {
    "index.json": '["changes"]\n',
    "roles.json": "{}\n",
    "replaces.json": '{"changes": ["git status"]}\n',
    "changes.py": '''"""An example. Copy it for a tool of your own, and name that in index.json."""

import shutil

from warden_tool import wrap

name = "changes"
summary = "List the files that aren't committed"
usage = "changes [PATH...]"
commands = []
run = wrap("git", "status", "--short", "--")


def probe():
    return shutil.which("git") is not None or "git isn't installed"
''',
}


def init(project: Project) -> list[Path]:
    """Writes the files that a project's tools start with, and returns those that were written.

    The example is added only to a project that has no index.
    """
    fresh = not project.exists
    texts = _TEMPLATES if fresh else dict.fromkeys(("roles.json", "replaces.json"), "{}\n")
    written = []
    for name, text in texts.items():
        path = project.folder / name
        if not path.exists() and write_atomically(path, text.encode()):
            written.append(path)
    return written if (project.root / SKILL).exists() else [*written, write_skill(project)]


def skill_text(project: Project, tools: Sequence[dict[str, Any]]) -> str:
    covered = project.replaces()
    lines = []
    for tool in tools:
        parts = [f"- `warden tools {tool['usage']}`: {tool['summary'].rstrip('.')}."]
        if tool["roles"]:
            parts.append(f"Role: {', '.join(tool['roles'])}.")
        if tool["commands"]:
            parts.append(f"Commands: {', '.join(tool['commands'])}.")
        if replaced := covered.get(tool["name"]):
            parts.append(f"In place of: {', '.join(replaced)}.")
        lines.append(" ".join(parts))
    head = "---\nname: project-tools\ndescription: This repository's own commands. Use them before raw ones.\n---\n"
    return "\n".join([head, *lines, ""])


def write_skill(project: Project) -> Path:
    path = project.root / SKILL
    write_atomically(path, skill_text(project, project.listing()).encode())
    return path


def check(project: Project) -> Iterator[Finding]:
    def judged(what: str, look: Callable[[], str]) -> Finding:
        try:
            warning = look()
        except ToolError as error:
            return "FAIL", what, str(error)
        return ("WARN", what, warning) if warning else ("OK", what, "")

    def index() -> str:
        for name in project.names():
            try:
                project.ask("describe", name)
            except ToolError as error:
                broken[name] = f"{name}: {error}"
        if broken:
            raise ToolError(" ".join(broken.values()))
        return "" if project.names() else "It names no tool."

    def roles() -> str:
        for role, tool in project.roles().items():
            if tool not in project.names():
                is_role = "is a role and " if tool in project.roles() else ""
                raise ToolError(f"{role} names {tool}, which {is_role}isn't a tool in the index.")
        return " ".join(
            f"The tool {role} hides the role of its name."
            for role, tool in project.roles().items()
            if role in project.names() and role != tool
        )

    def replacements() -> str:
        if unknown := project.replaces().keys() - set(project.names()):
            raise ToolError(f"{', '.join(sorted(unknown))} isn't a tool in the index.")
        return ""

    def skill() -> str:
        file = project.root / SKILL
        if file.is_file() and file.read_text(errors="replace") == skill_text(project, project.listing()):
            return ""
        return "It is missing or out of date. Run `warden tools --skill`."

    def probe(name: str) -> str:
        if (answer := project.ask("probe", name)) is not True:
            raise ToolError(answer or "Its probe says that it can't run here.")
        return ""

    broken: dict[str, str] = {}
    first = judged("index", index)
    yield first
    unreadable = first[0] == "FAIL" and not broken
    rest = [
        ("SKIP", what, "The index can't be read.") if unreadable else judged(what, look)
        for what, look in (("roles", roles), ("replacements", replacements))
    ]
    yield from rest
    if any(each[0] == "FAIL" for each in (first, *rest)):
        yield "SKIP", "skill", "Mend the above first."
    else:
        yield judged("skill", skill)
    if unreadable:
        return
    for name in project.names():
        if name in broken:
            yield "SKIP", f"probe {name}", "It doesn't load."
        else:
            yield judged(f"probe {name}", partial(probe, name))


def usage(project: Project, calls: Sequence[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Counts, from the audit trail, the calls of each tool and the raw commands that a tool could replace.

    The trail's secrets are masked. A command's cost is the text that the model had to read.
    """
    used: Counter[tuple[str, bool]] = Counter()
    raw: Counter[tuple[str, str]] = Counter()
    costs: dict[str, list[int]] = {}
    for call in (each for each in calls if each["outcome"] in ("ok", "failed")):
        failed = call["outcome"] == "failed"
        command = str(call["args"].get("command", ""))
        names = [
            words[2]
            for words in programs_in(command)
            if words[:2] == ["warden", "tools"] and words[2:] and words[2][0] != "-"
        ]
        if call["tool"] == "repo" and call["args"].get("action") == "run":
            names = [str(call["args"].get("name"))]
        used.update(
            (name if name in project.names() else project.roles().get(name, name), failed) for name in names
        )
        covered = set(project.covering(command)) if call["tool"] == "shell" else set()
        raw.update(covered)
        if call["tool"] == "shell" and command and not (names or covered):
            costs.setdefault(" ".join(command.split())[:200], []).append(len(command) + len(call["result"] or ""))
    for name in project.names():
        yield {
            "kind": "tool",
            "tool": name,
            "calls": used[name, False] + used[name, True],
            "failures": used[name, True],
        }
    for (tool, command), count in raw.most_common():
        yield {"kind": "raw", "tool": tool, "command": command, "calls": count}
    repeated = [(command, sizes) for command, sizes in costs.items() if len(sizes) > 1]
    for command, sizes in sorted(repeated, key=lambda each: -sum(each[1]))[:10]:
        yield {"kind": "candidate", "command": command, "calls": len(sizes), "characters": sum(sizes)}
