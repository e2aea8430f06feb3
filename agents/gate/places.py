"""What a path is to Warden: its workspace, its own parts, a secret, or an ordinary file."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from agents.contracts.calls import Tier
from agents.contracts.errors import RefusedError
from agents.platform import flatpak, origins
from agents.platform.secrets import Secrets, usual_vaults, within
from agents.platform.user_folders import FOLDERS, user_folder

RECORDS = "Warden's records can't be changed by a tool."
_OF_A_PROCESS = re.compile(r"/proc/\d")


def _require_shared(path: Path) -> None:
    if not flatpak.shares(str(path)):
        raise RefusedError(
            f"Warden's Flatpak can't see {path}. Use the home folder, or share another with "
            f"`{flatpak.override('--filesystem=FOLDER')}` and restart Warden."
        )


@dataclass(frozen=True)
class Places:
    """Warden's own folders, and the rules that give a tier to reading or changing any path."""

    workspace: Path
    settings: Path
    records: Path
    """The database and what undo keeps."""
    code: tuple[Path, ...]
    """Warden's program and models."""
    memory: tuple[str, ...] = ()
    """The names of the files in the workspace that only the memory tool may change."""
    standing: tuple[str, ...] = ()
    """The names of the files in the workspace that hold instructions."""
    jobs_run: Callable[[], bool] = bool
    closed: tuple[Path, ...] = ()
    """More places to treat as secret."""

    def resolve(self, path: str, *, follow: bool = True) -> Path:
        """Returns where `path` really leads. A relative one starts in the workspace.

        Without `follow`, a link at the end of the path stands for itself.
        """
        try:
            given = self._anchored(Path(path).expanduser())
            if follow or given.name in ("", ".."):
                return Path(os.path.realpath(given))
            return Path(os.path.realpath(given.parent), given.name)
        except (RuntimeError, ValueError, OSError) as error:
            raise RefusedError(f"{path[:200]!r} isn't a usable path: {error}") from None

    def _anchored(self, path: Path) -> Path:
        """Makes a path absolute. "Documents" and its like are the user's folders, unless the workspace has one."""
        first = path.parts[0] if path.parts else ""
        if first.casefold() in FOLDERS and not os.path.lexists(self.workspace / first):
            folder = user_folder(first)
            if folder and folder.is_dir():
                return folder.joinpath(*path.parts[1:])
        return self.workspace / path

    def spoken(self, path: Path) -> str:
        """A path as it is said aloud, such as "lease.pdf in Documents"."""
        return f"{path.name} in {self.spoken_folder(path.parent)}"

    def spoken_folder(self, folder: Path) -> str:
        known = {self.workspace.resolve(): "the workspace", Path.home().resolve(): "your home folder"}
        return known.get(folder, folder.name or "/")

    def shown(self, path: Path) -> str:
        workspace = self.workspace.resolve()
        if path == workspace:
            return "the workspace"
        return str(path.relative_to(workspace) if path.is_relative_to(workspace) else path)

    def in_workspace(self, path: Path) -> bool:
        return self._innermost(path) == self.workspace

    def is_own(self, path: Path) -> bool:
        return self._innermost(path) in (self.settings, self.records, *self.code)

    def is_record(self, path: Path) -> bool:
        return self._innermost(path) == self.records

    def secrets(self) -> Secrets:
        state = (str(each.resolve()) for each in (self.settings, self.records, *self.closed))
        return Secrets([*state, *usual_vaults()], str(self.workspace.resolve()))

    def is_secret(self, path: Path) -> bool:
        return self.secrets().cover(str(path)) or bool(_OF_A_PROCESS.match(str(path)))

    def source(self, path: Path) -> str:
        """What to call text from `path` if someone other than the user may have written it."""
        if not self.in_workspace(path):
            return f"the file {path}"
        origin = origins.of(path)
        return origin and f"{origin}, by way of {path.name}"

    def to_read(self, path: Path) -> tuple[Tier, str]:
        """Returns the tier for reading `path`, and the reason if that tier asks."""
        _require_shared(path)
        if self.is_secret(path):
            return Tier.SENSITIVE, "It may hold passwords, keys or private data, and the model would see them."
        return Tier.READ, ""

    def to_change(self, path: Path) -> tuple[Tier, str]:
        """Returns the tier for changing `path`, and the reason if that tier asks.

        Moving a folder changes all that it holds.
        """
        _require_shared(path)
        if self.is_record(path) or self.records.resolve().is_relative_to(path):
            raise RefusedError(RECORDS)
        if path in [(self.workspace / name).resolve() for name in self.memory]:
            raise RefusedError(f"{path.name} is Warden's memory. Use the memory tool, or let the user edit it.")
        if self.jobs_run() and re.search(r"/\.warden(?:/tools(?:/roles\.json)?)?$", str(path)):
            raise RefusedError("A project's roles can't change while a job runs.")
        parts = (self.settings, self.workspace, *self.code)
        if self.is_own(path) or any(part.resolve().is_relative_to(path) for part in parts):
            return Tier.NEVER_GRANTABLE, "This changes Warden's own code or settings."
        if not self.in_workspace(path):
            return Tier.SENSITIVE, "This is outside Warden's workspace."
        if path in [(self.workspace / name).resolve() for name in self.standing]:
            return Tier.SENSITIVE, "Warden follows this file’s instructions when you aren’t there."
        if self.is_secret(path):
            return Tier.SENSITIVE, "This may hold passwords or keys."
        if ".git" in path.relative_to(self.workspace.resolve()).parts:
            return Tier.SENSITIVE, "Git runs what a repository's own files tell it to."
        return Tier.REVERSIBLE, ""

    def _innermost(self, path: Path) -> Path | None:
        roots = {root: os.path.realpath(root) for root in (self.settings, self.records, *self.code, self.workspace)}
        around = [root for root, real in roots.items() if within(str(path), real)]
        return max(around, key=lambda root: len(roots[root]), default=None)
