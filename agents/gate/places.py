"""What a path is to Warden: its workspace, its own parts, a secret, or an ordinary file."""

import os
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from agents.errors import RefusedError

_SECRET_FOLDERS = {
    ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".password-store", ".pki", ".mozilla",
    ".thunderbird", ".librewolf", "keyrings", "kwalletd", "google-chrome", "chromium", "BraveSoftware",
    "microsoft-edge", "vivaldi", "gcloud", "rclone", "system-connections",
}  # fmt: skip
_SECRET_NAMES = (
    ".env", ".env.*", "*.pem", "*.key", "*.p12", "*.pfx", "*.kdbx", "id_rsa*", "id_ecdsa*", "id_ed25519*",
    "ssh_host_*_key", ".netrc", ".pgpass", ".npmrc", ".pypirc", ".git-credentials", "credentials",
    "credentials.*", "secrets.*", "token", ".*_history", ".xauthority",
)  # fmt: skip
_SECRET_PATHS = ("/etc/*shadow*", "/proc/[0-9]*", "/run/secrets/*", "*/.config/gh/*", "*/.config/mozilla/*")


@dataclass(frozen=True)
class Places:
    workspace: Path
    state: tuple[Path, ...]
    """Warden's settings and data."""
    code: tuple[Path, ...]
    """Warden's program and models."""

    def resolve(self, path: str) -> Path:
        """Where `path` really leads, links followed. A relative path starts in the workspace."""
        try:
            return Path(os.path.realpath(self.workspace / Path(path).expanduser()))
        except (RuntimeError, ValueError, OSError) as error:
            raise RefusedError(f"{path[:200]!r} isn't a usable path: {error}") from None

    def in_workspace(self, path: Path) -> bool:
        return self._innermost(path) == self.workspace

    def is_own(self, path: Path) -> bool:
        return self._innermost(path) in (*self.state, *self.code)

    def is_secret(self, path: Path) -> bool:
        return (
            self._innermost(path) in self.state
            or not _SECRET_FOLDERS.isdisjoint(path.parts)
            or any(fnmatch(path.name.lower(), pattern) for pattern in _SECRET_NAMES)
            or any(fnmatch(str(path), pattern) for pattern in _SECRET_PATHS)
        )

    def _innermost(self, path: Path) -> Path | None:
        around = [root for root in (*self.state, *self.code, self.workspace) if path.is_relative_to(root.resolve())]
        return max(around, key=lambda root: len(root.resolve().parts), default=None)
