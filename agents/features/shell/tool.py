"""The `shell` tool, which runs a bash command in the sandbox, or outside it with the user's approval."""

import asyncio
import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic import Field

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError
from agents.contracts.tool import FOR_GOOD, Action, Arguments, BlockedError, Caller, Result, Tool
from agents.features.shell.repo_tool import steer
from agents.gate.places import RECORDS, Places
from agents.language.wording import counted, listed
from agents.platform import flatpak
from agents.platform.sandbox import commands
from agents.platform.sandbox.runner import Run, Runner

DEFAULT_SECONDS = 120
MAX_SECONDS = 3600
_ANYTHING = "Outside the sandbox, a command can do anything that you can."
_OWN = "This command touches Warden's own code or settings."
_NOT_FOUND = 127
"""The status with which a shell says that it has no such program."""
_SHUT_IN = "This ran inside Warden's Flatpak, which shares only the home folder with the computer."
_WANTS = {
    "change": "change {}",
    "network": "use the network",
    "service": "talk to {}",
    "signal": "signal process {}",
    "secret": "read {}",
}
_COMPLAINS = re.compile(r"denied|not permitted|cannot|can't|could ?n[o']t|unable|fail|error", re.IGNORECASE)


class ShellArguments(Arguments):
    """The arguments of the `shell` tool."""

    action: Literal["run"] = "run"
    command: str = Field(min_length=1, max_length=20_000, description="a bash command")
    seconds: int = Field(default=DEFAULT_SECONDS, ge=1, le=MAX_SECONDS, description="time limit, if not 120")
    outside: bool = Field(default=False, description="true only if the sandbox was in the way")


class ShellTool(Tool[ShellArguments]):
    """Tries a command in the sandbox first, and asks the user if it turns out to need more."""

    name = "shell"
    description = "Run a command. Reading is free, and $TMPDIR is writable; for more, the user is asked."
    cues = (
        r"run\b|command|shell|terminal|execut|install|script|process|disk|memory|cpu|battery|network|git\b"
        r"|computer|system|delete|remove|rename|copy|move\b|open\b|launch|kill"
    )
    time_limit = MAX_SECONDS + 30
    interruptible = True
    arguments = ShellArguments
    is_always_shown = True
    runs = ("run",)

    def __init__(self, places: Places, runner: Runner, revision: Callable[[], int]) -> None:
        """`revision` counts Warden's changes to files. A granted command may run what has since been rewritten."""
        self._places = places
        self._runner = runner
        self._revision = revision
        self._folder = ""

    async def plan(self, args: ShellArguments, caller: Caller) -> Action:
        if "\0" in args.command or not args.command.strip():
            raise RefusedError("Give a command, without NUL characters.")
        folder, free = await asyncio.to_thread(self._plan_free, args)
        if args.outside or commands.asks_for_root(args.command) or commands.steers_warden(args.command):
            return _unless_records(free)
        if problem := await self._runner.problem():
            return replace(_unless_records(free), reason=f"{free.reason} No sandbox works here: {problem}.")
        run = partial(self._try_confined, args, folder, free)
        return Action(Tier.READ, free.summary, run, target=args.command, beyond=free)

    def _plan_free(self, args: ShellArguments) -> tuple[str, Action]:
        command = args.command
        places = self._places
        folder = self._folder if os.path.isdir(self._folder) else str(places.workspace.resolve())  # noqa: PTH112
        named = (path if path.startswith(("/", "~")) else f"{folder}/{path}" for path in commands.paths_in(command))
        paths = [places.resolve(path) for path in (folder, *named)]
        tier, reason = Tier.SENSITIVE, _ANYTHING
        if any(map(places.is_record, paths)):
            tier, reason = Tier.NEVER_GRANTABLE, RECORDS
        elif commands.mentions_root(command):
            tier, reason = Tier.NEVER_GRANTABLE, "This command asks for administrator rights."
        elif commands.mentions_warden(command) or any(map(places.is_own, paths)):
            tier, reason = Tier.NEVER_GRANTABLE, _OWN
        brief = " ".join(command.split())
        simple = commands.simple(command)
        where = places.shown(paths[0])
        if any(path.is_relative_to(self._runner.scratch) for path in paths):  # The model writes there unasked.
            simple = ""
        if len(brief) > 48:
            brief = f"{brief[:47]}…"
        return folder, Action(
            tier,
            f"Run “{brief}”",
            partial(self._run_free, args, folder, trial=None),
            reason,
            detail=f"# in {where}\n{command}",
            scope=f"running “{simple}” in {where}" if simple else "",
            basis=self._revision(),
            target=command,
            writes_anywhere=True,
            carries="a command that left the sandbox",
        )

    async def _try_confined(self, args: ShellArguments, folder: str, free: Action) -> Result:
        """Runs the command in the sandbox.

        The attempt changes nothing, so a command that turns out to need more can start afresh after a yes.
        """
        run = await self._runner.confined(args.command, folder, args.seconds)
        needs = [(kind, thing) for kind, thing in run.wanted if kind != "secret"]
        if needs and (run.status != 0 or not run.output.strip() or _COMPLAINS.search(run.output)):
            paths = [self._places.resolve(thing) for kind, thing in needs if kind == "change"]
            if any(map(self._places.is_record, paths)):
                raise RefusedError(RECORDS)
            if free.tier is Tier.SENSITIVE and any(map(self._places.is_own, paths)):
                free = replace(free, tier=Tier.NEVER_GRANTABLE, reason=_OWN)
            again = partial(self._run_free, args, folder, run)
            reason = f"It wants to {_needs_text(needs)}. {_unless_records(free).reason}"
            raise BlockedError(
                replace(free, reason=reason, run=again, carries="" if _is_local(run) else free.carries)
            )
        note = f"[The sandbox didn't let it {_needs_text(list(run.wanted))}.]" if run.wanted else ""
        note += await asyncio.to_thread(steer, run.folder or folder, args.command)
        return self._result(run, args.seconds, note, source=f"the file {run.foreign}" if run.foreign else "")

    async def _run_free(self, args: ShellArguments, folder: str, trial: Run | None) -> Result:
        root = commands.mentions_root(args.command)
        if commands.asks_for_root(args.command) and not await asyncio.to_thread(flatpak.which, "pkexec"):
            flatpak.require_host("A command with administrator rights")
            raise RefusedError("Administrator rights go through polkit, and pkexec isn't installed. Install it.")
        command = commands.THROUGH_POLKIT + args.command if root else args.command
        run = await self._runner.free(command, folder, args.seconds, root=root)
        source = "" if _is_local(trial) or not run.output else "a command's output"
        note = await asyncio.to_thread(steer, run.folder or folder, args.command)
        return replace(self._result(run, args.seconds, note, source), undo=FOR_GOOD)

    def _result(self, run: Run, seconds: int, note: str, source: str) -> Result:
        self._folder = run.folder or self._folder
        if run.status is None:
            head = f"It took longer than {counted(seconds, 'second')} and was stopped."
        else:
            head = f"The command ended with status {run.status}." if run.status else ""
        text = "\n".join(filter(None, (head, run.output, note))) or "The command finished and printed nothing."
        if flatpak.shut_in():
            text += f"\n[{_SHUT_IN} {flatpak.lacking('Reaching the rest')}]"
        account = "The command names a program that wasn't found." if run.status == _NOT_FOUND else head
        return Result(text, failed=run.status != 0, source=source, account=account)


def _is_local(trial: Run | None) -> bool:
    """Whether the command's attempt in the sandbox read no stranger's file and wanted no network."""
    return trial is not None and not trial.foreign and all(kind in ("change", "signal") for kind, _ in trial.wanted)


def _unless_records(action: Action) -> Action:
    if action.reason == RECORDS:
        raise RefusedError(RECORDS)
    return action


def _needs_text(wanted: list[tuple[str, str]]) -> str:
    wishes = [_WANTS[kind].format(thing[-120:]) for kind, thing in wanted[:3]]
    return listed([*wishes, "more"] if len(wanted) > 3 else wishes)
