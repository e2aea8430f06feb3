"""Warden's own source, in git. A change is made apart, and reaches the checkout only as a fast-forward."""

import asyncio
import contextlib
import os
import shutil
import signal
from collections.abc import AsyncIterator
from pathlib import Path

from agents.contracts.errors import RefusedError, ToolError

_GIT = ("git", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "commit.gpgSign=false")
_AS_WARDEN = ("-c", "user.name=Warden", "-c", "user.email=warden@localhost")


async def run(folder: Path, *command: str, env: dict[str, str] | None = None) -> tuple[int, str]:
    """Runs a command, and returns its exit status and its output. Cancelling also ends its child processes."""
    inherited = {name: value for name, value in os.environ.items() if name not in ("WARDEN_HOME", "VIRTUAL_ENV")}
    try:
        process = await asyncio.create_subprocess_exec(
            *command,
            cwd=folder,
            env=inherited | {"GIT_TERMINAL_PROMPT": "0"} | (env or {}),
            start_new_session=True,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
    except OSError as error:
        raise ToolError(f"{command[0]} can't be run: {error.strerror}.") from None
    try:
        output = (await process.communicate())[0]
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    return await process.wait(), output.decode(errors="replace").strip()


class Checkout:
    """The git repository that Warden runs from, and the worktrees in which a change is drafted and tested."""

    def __init__(self, root: Path, draft: Path, scratch: Path) -> None:
        """The model writes in `draft`. It can't reach `scratch`, where a change is tested."""
        self.root = root
        self.draft = draft
        self._scratch = scratch

    @property
    def exists(self) -> bool:
        return (self.root / ".git").exists()

    @property
    def has_draft(self) -> bool:
        return (self.draft / ".git").exists()

    async def git(self, *arguments: str, folder: Path | None = None, env: dict[str, str] | None = None) -> str:
        status, output = await run(folder or self.root, *_GIT, *_AS_WARDEN, *arguments, env=env)
        if status:
            raise ToolError(f"git {arguments[0]} failed: {output[-300:]}")
        return output

    async def clean_head(self) -> str:
        if not self.exists:
            raise RefusedError("This Warden doesn't run from a source checkout. Update it as it was installed.")
        if changed := await self.git("status", "--porcelain"):
            raise RefusedError(
                f"{self.root} has changes that aren't committed ({changed.splitlines()[0].strip()[:80]}). "
                "Commit or stash them first."
            )
        return await self.git("rev-parse", "HEAD")

    async def open_draft(self) -> None:
        head = await self.clean_head()
        await self.git("worktree", "prune")
        await self.git("worktree", "add", "--detach", str(self.draft), head)
        await self.git("update-ref", "refs/warden/base", head)

    async def discard_draft(self) -> None:
        await asyncio.to_thread(shutil.rmtree, self.draft, ignore_errors=True)
        await self.git("worktree", "prune")

    async def drafted(self) -> tuple[str, str, str]:
        """The draft's base, its tree and their diff. Nothing of the draft's own git data is trusted."""
        if not self.has_draft:
            raise ToolError("No change to Warden's code is waiting.")
        base = await self.git("rev-parse", "refs/warden/base")
        await asyncio.to_thread(self._scratch.mkdir, parents=True, exist_ok=True)
        env = {
            "GIT_INDEX_FILE": str(self._scratch / "index"),
            "GIT_WORK_TREE": str(self.draft),
            "GIT_DIR": await self.git("rev-parse", "--absolute-git-dir"),
        }
        await self.git("read-tree", base, folder=self.draft, env=env)
        await self.git("add", "--all", folder=self.draft, env=env)
        tree = await self.git("write-tree", folder=self.draft, env=env)
        diff = await self.git("diff", "--text", "--no-ext-diff", "--no-textconv", "--no-color", base, tree)
        return base, tree, diff

    @contextlib.asynccontextmanager
    async def merged(self, head: str, other: str) -> AsyncIterator[tuple[Path, str]]:
        """A folder with `other` merged into `head`, and its commit. A conflict never touches the checkout."""
        folder = self._scratch / "trial"
        await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
        await self.git("worktree", "prune")
        await self.git("worktree", "add", "--detach", str(folder), head)
        try:
            try:
                await self.git("merge", "--no-edit", other, folder=folder)
            except ToolError:
                files = await self.git("diff", "--name-only", "--diff-filter=U", folder=folder)
                raise ToolError(
                    f"It conflicts with this checkout in {', '.join(files.split()[:5]) or 'its history'}, "
                    "so nothing was changed."
                ) from None
            yield folder, await self.git("rev-parse", "HEAD", folder=folder)
        finally:
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
            await self.git("worktree", "prune")

    async def advance(self, head: str, commit: str) -> None:
        if await self.clean_head() != head:
            raise ToolError("The checkout changed meanwhile, so nothing was applied. Try again.")
        await self.git("merge", "--ff-only", commit)
