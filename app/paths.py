"""Where one instance of Warden keeps its things."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

APP_ID = "io.github.warden_assistant.Warden"
BUS_PATH = f"/{APP_ID.replace('.', '/')}"


def _xdg(env: Mapping[str, str], variable: str, default: str) -> Path:
    value = env.get(variable, "")
    # The XDG specification says to ignore a relative path.
    return (Path(value) if value.startswith("/") else Path.home() / default) / "warden"


@dataclass(frozen=True)
class Home:
    """The folders of one instance, and its name on the session bus. `WARDEN_HOME` chooses another instance."""

    config: Path
    data: Path
    workspace: Path
    cache: Path
    programs: Path
    bus_name: str

    @classmethod
    def from_environment(cls, env: Mapping[str, str] = os.environ) -> "Home":
        cache = _xdg(env, "XDG_CACHE_HOME", ".cache")
        share = _xdg(env, "XDG_DATA_HOME", ".local/share")
        programs = share / "programs"
        if moved := env.get("WARDEN_HOME"):
            root = Path(moved).expanduser().resolve()
            name = f"{APP_ID}.h{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}"
            return cls(
                config=root / "config",
                data=root / "data",
                workspace=root / "workspace",
                cache=cache,
                programs=programs,
                bus_name=name,
            )
        config = _xdg(env, "XDG_CONFIG_HOME", ".config")
        return cls(
            config=config,
            data=share / "data",
            workspace=share / "workspace",
            cache=cache,
            programs=programs,
            bus_name=APP_ID,
        )

    @property
    def settings(self) -> Path:
        return self.config / "settings.toml"

    @property
    def database(self) -> Path:
        return self.data / "warden.db"

    @property
    def downloads(self) -> Path:
        """The folder for downloads. It is outside the workspace, so that its files count as a stranger's text."""
        return self.workspace.with_name("downloads")

    @property
    def lock(self) -> Path:
        return self.data / "warden.lock"

    @property
    def notice(self) -> Path:
        """The file that holds what the app is to tell the user after a restart."""
        return self.data / "restart.txt"

    @property
    def log(self) -> Path:
        return self.data / "warden.log"

    def create(self) -> None:
        for folder in (self.config, self.data, self.workspace):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
