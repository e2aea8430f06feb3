"""`warden tools`: a project's own tools, or where there are none, Warden's."""

import argparse
import asyncio
import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from agents.features.shell import project_care
from agents.features.shell.project import Project
from agents.gate.audit import Audit
from agents.platform import flatpak
from app.commands.terminal import put, settings_of
from app.errors import NotFoundError, UsageError
from app.paths import Home
from app.storage import opened_store
from app.terminal import tell

_USAGE = {
    "tool": "{tool}: {calls} calls, {failures} failed",
    "raw": "`{command}` was run raw {calls} times, though {tool} covers it",
    "candidate": "No tool: `{command}`, {calls} times, {characters:,} characters",
}


def run(args: argparse.Namespace, home: Home) -> int:
    project = Project.around(Path.cwd())
    if args.since and args.mode != "usage":
        raise UsageError("--since goes with --usage.")
    if args.words and args.mode:
        raise UsageError(f"--{args.mode} takes no tool.")
    if args.mode == "builtin" or not (args.mode or args.words or project.exists):
        asyncio.run(_list_own(args, home))
    elif args.mode == "init":
        written = project_care.init(project)
        tell("\n".join(f"Wrote {path}" for path in written) or "All the files are there already.")
    elif args.mode == "check":
        findings = list(project_care.check(project))
        for status, check, detail in findings:
            text = f"{status:4} {check}: {detail}" if detail else f"{status:4} {check}"
            put(args, {"check": check, "status": status, "detail": detail}, text)
        return int(any(status == "FAIL" for status, *_ in findings))
    elif not project.exists:
        raise NotFoundError(f"{project.root} has no project tools. `warden tools --init` starts them.")
    elif args.mode == "skill":
        tell(f"Wrote {project_care.write_skill(project)}")
    elif args.mode == "usage":
        calls = [each for each in _calls(home) if each["at"][:10] >= str(args.since or "")]
        for record in project_care.usage(project, calls):
            put(args, record, _USAGE[record["kind"]].format(**record))
    elif args.words:
        return _run_one(project, *args.words)
    else:
        for tool in project.listing():
            roles = "".join(f" [{role}]" for role in tool["roles"])
            put(args, tool, f"{tool['name']:14} {tool['summary']}{roles}")
    return 0


def _run_one(project: Project, name: str, *args: str) -> int:
    if (tool := project.tool_for(name)) is None:
        raise NotFoundError(f"There is no tool or role {name[:40]!r}. `warden tools` lists them.")
    if args[:1] in (("-h",), ("--help",)):
        about = project.ask("describe", tool)
        print(
            f"usage: warden tools {about['usage']}\n\n{about['summary']}",
            *(f"  {each}" for each in about["commands"]),
            sep="\n",
        )
        return 0
    env = os.environ | {"WARDEN_MAIN_ROOT": str(project.main.root)}
    command = flatpak.on_host(project.command("run", tool, *args), ["WARDEN_MAIN_ROOT"])
    status = subprocess.run(command, cwd=project.root, env=env).returncode
    return status if status >= 0 else 1


def _calls(home: Home) -> list[dict[str, Any]]:
    with opened_store(home) as store:
        return asyncio.run(Audit(store, lambda: datetime.now(UTC)).latest(1_000_000))


async def _list_own(args: argparse.Namespace, home: Home) -> None:
    # Listing a project's tools is much more common, and shouldn't wait for these.
    from app.channels.terminal import TerminalChannel
    from app.wiring.opening import wired_core

    core = wired_core(home, settings_of(home), TerminalChannel())
    for spec in (tool.spec() for tool in core.features.tools.own.values()):
        record = {
            "name": spec.name,
            "description": spec.description,
            "actions": spec.schema["properties"]["action"]["enum"],
        }
        put(
            args,
            record | {"core": spec.is_always_shown, "schema": spec.schema},
            f"{spec.name:9} {spec.description}",
        )
    await core.close()
