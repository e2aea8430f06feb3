"""A repository's own tools. They are code, so the user trusts them before any is loaded."""

import asyncio
import contextlib
import json
import re
import shlex
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError, ToolError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, Caller, Result, Tool, needed
from agents.features.shell.project import Project
from agents.features.shell.project_care import skill_text
from agents.gate.places import Places
from agents.platform.choices import Choices
from agents.platform.sandbox.runner import Run, Runner

_SECONDS = 3600
_MOST_SHOWN = 100_000


def steer(folder: str, command: str) -> str:
    """A hint to add to a raw command's result, if one of the project's tools covers it. This blocks."""
    with contextlib.suppress(ToolError, OSError):
        if (project := Project.around(Path(folder))).exists:
            for tool, _ in project.covering(command):
                return (
                    f'[This project has a tool for that. Next time use repo, with action "run" and name "{tool}".]'
                )
    return ""


class RepoArguments(Arguments):
    """The arguments of the `repo` tool."""

    action: Literal["list", "run"]
    path: str = Field(max_length=4096, description="the repository")
    name: str = Field(default="", max_length=40, description="a tool or a role")
    args: list[str] = Field(default_factory=list, max_length=200)


class RepoTool(Tool[RepoArguments]):
    """Lists and runs a repository's own tools, once the user has trusted their code."""

    name = "repo"
    description = "A code repository's own tools, such as its tests or tickets. Prefer them to raw commands."
    cues = r"project tools?|ticket|pull request|verify"
    time_limit = _SECONDS + 60
    interruptible = True
    arguments = RepoArguments
    is_rarely_used = True
    reads = ("list",)
    runs = ("run",)

    def __init__(self, places: Places, runner: Runner, trust: Choices) -> None:
        self._places = places
        self._runner = runner
        self._trust = trust
        self._roles: dict[tuple[int, Path], dict[str, str]] = {}

    async def plan(self, args: RepoArguments, caller: Caller) -> Action:
        here, owner, tool = await asyncio.to_thread(self._resolved, args, caller.number)
        digest = await asyncio.to_thread(owner.digest)
        key = str(owner.main.root)
        trusted = json.loads(await self._trust.get(key) or "[]")
        if digest not in trusted:
            if args.action == "run":
                raise RefusedError(
                    'The user hasn\'t trusted these tools as they are now. Call again with action "list", '
                    "which asks."
                )
            return await self._trusting(owner, key, digest, trusted)
        if args.action == "list":
            return Action(Tier.READ, "List the project’s tools", partial(self._list, owner))
        if any("\0" in each for each in args.args):
            raise RefusedError("An argument can't hold NUL.")
        line = shlex.join([tool, *args.args])
        # The model changes files in the workspace unasked, and a tool may run any of them.
        unseen = self._places.in_workspace(here.root)
        reason = "It runs with your rights, and may run files that were written without asking."
        foreign = [
            each
            for each in caller.sources
            if not each.startswith((f"the file {here.root}/", f"the tools of {here.root}"))
        ]
        run = partial(self._run, here, owner, tool, args.args)
        return Action(
            Tier.SENSITIVE if unseen else Tier.REVERSIBLE,
            f"Run the project’s “{line[:60]}”",
            run,
            reason=reason,
            detail=f"# in {here.root}\n{line}",
            target=f"{digest} {line}",
            reaches=bool(foreign),
        )

    def _resolved(self, args: RepoArguments, turn: int) -> tuple[Project, Project, str]:
        """The checkout to run in, the checkout whose code is run, and the tool's name.

        A role always means the main checkout's tool.
        """
        here = Project.around(self._places.resolve(args.path))
        if args.action == "list":
            own = here.exists and args.name in here.names() and args.name not in here.main.roles()
            return here, here if own or not here.main.exists else here.main, ""
        name = needed(args.name or None, "Give name: the tool or role.")
        main = here.main
        if turn < 0 and self._roles.setdefault((turn, main.root), main.roles()) != main.roles():
            raise RefusedError("The project's roles have changed since this job began, so none of its tools runs.")
        owner = here if here.exists and name in here.names() and name not in main.roles() else main
        if (tool := owner.tool_for(name)) is None:
            raise ToolError(
                f"The project has no tool or role {name}. It has {', '.join([*owner.names(), *owner.roles()])}."
            )
        return here, owner, tool

    async def _trusting(self, project: Project, key: str, digest: str, trusted: list[str]) -> Action:
        sources = await asyncio.to_thread(project.sources)
        await asyncio.to_thread(project.names)
        code = "\n\n".join(f"# {name}\n{data.decode(errors='replace')}" for name, data in sources.items())
        if len(code) > _MOST_SHOWN:
            raise ToolError(
                f"{project.folder} holds over {_MOST_SHOWN:,} characters, too much to review in a dialog."
            )

        async def trust() -> Result:
            await self._trust.set(key, json.dumps([*trusted[-9:], digest]))
            return await self._list(project)

        reason = "They are code from this repository. Warden will run them with your rights, until they change."
        return Action(
            Tier.NEVER_GRANTABLE,
            f"Trust the tools of {project.root.name}",
            trust,
            reason=reason,
            detail=code,
            target=digest,
        )

    async def _list(self, project: Project) -> Result:
        text = await asyncio.to_thread(lambda: skill_text(project, project.listing()))
        return Result(text.rpartition("---\n")[2].replace("warden tools ", "").strip() or "It has no tools.")

    async def _run(self, here: Project, owner: Project, tool: str, args: list[str]) -> Result:
        roles = await asyncio.to_thread(here.main.roles)
        if roles.get("tickets") == tool and args[:1] == ["done"]:
            await self._require_merged(here, owner, roles)
        run = await self._start(here, owner, tool, args)
        if run.status is None:
            head = "It took over an hour, and was stopped."
        else:
            head = f"It ended with status {run.status}." if run.status else ""
        text = f"{head}\n{run.output}".strip() or "It finished and printed nothing."
        # Anyone may write a ticket, or comment on a pull request.
        outside = tool in (roles.get("tickets"), roles.get("pr"), roles.get("ci"))
        source = "the project's tracker" if outside else f"the tools of {here.root}"
        return Result(text, failed=run.status != 0, undo=FOR_GOOD, source=source, account=head)

    async def _require_merged(self, here: Project, owner: Project, roles: dict[str, str]) -> None:
        state = (
            await self._start(here, owner, roles["pr"], ["status"]) if roles.get("pr") in owner.names() else None
        )
        if not (state and state.status == 0 and re.fullmatch(r"(?i)merged", state.output.strip())):
            raise RefusedError("A ticket is done only once `pr status` says MERGED, and it doesn't.")

    async def _start(self, here: Project, owner: Project, tool: str, args: list[str]) -> Run:
        command = shlex.join(["env", f"WARDEN_MAIN_ROOT={here.main.root}", *owner.command("run", tool, *args)])
        return await self._runner.free(command, str(here.root), _SECONDS, root=False)
