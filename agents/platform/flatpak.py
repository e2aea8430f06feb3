"""Warden inside a Flatpak: what it shares with the host, and the way out that only the user can open.

Outside a Flatpak, these leave things as they are. The sandbox's keeper imports this, so it stays light.
"""

import functools
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence

from agents.contracts.errors import ToolError

INFO = "/.flatpak-info"
_WAY_OUT = "org.freedesktop.Flatpak"
_RUNTIME = re.compile(r"/(?:app|usr|s?bin|lib\w*|etc|tmp|dev|proc|sys|var(?!/home/)|run(?!/media/))(?:/|$)")
_XDG = {"CONFIG": ".config", "DATA": ".local/share"}
_ASKS_WITHIN = 10


@functools.cache
def _info() -> dict[str, str]:
    try:
        with open(INFO, encoding="utf-8") as file:
            return dict(line.rstrip("\n").split("=", 1) for line in file if "=" in line)
    except OSError:
        return {}


def inside() -> bool:
    return bool(_info())


def reaches_host() -> bool:
    return _info().get(_WAY_OUT) in ("talk", "own")


def shut_in() -> bool:
    return inside() and not reaches_host()


def keep_to_itself() -> None:
    """Makes this process act as if it weren't in a Flatpak. It is for one that shares nothing with the host."""
    _info().clear()


def override(option: str) -> str:
    return f"flatpak override --user {option} {_info()['name']}"


def switch() -> str:
    """The command that switches host commands on, or off if they are on."""
    option = "--no-talk-name" if reaches_host() else "--talk-name"
    return override(f"{option}={_WAY_OUT}")


def lacking(what: str) -> str:
    return f"{what} needs host commands, which are off. To switch them on, run `{switch()}` and restart Warden."


def require_host(what: str) -> None:
    if shut_in():
        raise ToolError(lacking(what))


def user_base(kind: str) -> str:
    """The desktop's CONFIG or DATA folder. A Flatpak's own variables name private ones."""
    prefix = "HOST_" if inside() else ""
    value = os.environ.get(f"{prefix}XDG_{kind}_HOME", "")
    return value if value.startswith("/") else os.path.expanduser(f"~/{_XDG[kind]}")


def shares(path: str) -> bool:
    """Whether the host has this same file. Elsewhere a read would mislead, and a write would vanish."""
    if not inside():
        return True
    if _RUNTIME.match(path) and not f"{path}/".startswith(os.path.realpath(os.path.expanduser("~")) + "/"):
        return False
    while not os.path.exists(path):
        path = os.path.dirname(path)
    return os.stat(path).st_dev != os.stat("/").st_dev


def python() -> str:
    """The Python with which `on_host` can run those of Warden's modules that need only the standard library."""
    return "python3" if reaches_host() else sys.executable


def host_path(path: str) -> str:
    return _info()["app-path"] + path.removeprefix("/app") if reaches_host() and path.startswith("/app/") else path


def on_host(command: Sequence[str], passing: Iterable[str] = (), *, options: Sequence[str] = ()) -> list[str]:
    """Wraps `command` so that it runs on the host, in the same folder, if host commands are on.

    Of this process's variables, it then gets only those named in `passing`.
    """
    if not reaches_host():
        return list(command)
    spawn = ["flatpak-spawn", "--host", *options, "--", *command]
    names = " ".join(passing)
    return [sys.executable, "-P", "-m", __name__, names, *spawn] if names else spawn


def ask_host(*command: str) -> str:
    """Runs a command through `on_host`, and returns what it prints. Empty if it fails."""
    try:
        return subprocess.run(
            on_host(command, options=["--directory=/"]),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            text=True,
            timeout=_ASKS_WITHIN,
        ).stdout.strip()
    except (OSError, ValueError, subprocess.SubprocessError):
        return ""


def which(name: str) -> str:
    """The program's path, where `on_host` runs things. Empty without it."""
    return ask_host("sh", "-c", 'command -v "$1"', "sh", name) if reaches_host() else shutil.which(name) or ""


def python_module(module: str) -> list[str]:
    """The command that runs that module's `main`, for `on_host`."""
    start = f"import sys; sys.path.append(sys.argv[1]); from {module} import main; main()"
    root = os.path.normpath(os.path.join(__file__, "..", "..", ".."))  # The folder that holds `agents`.
    return [python(), "-I", "-S", "-B", "-c", start, host_path(root)]


def _spawn_with(names: str, program: str, *arguments: str) -> None:
    """Runs flatpak-spawn with the named variables, sent by a descriptor since anyone can read a command line."""
    descriptor = os.memfd_create("variables", 0)
    os.write(descriptor, b"".join(os.fsencode(f"{name}={os.environ[name]}\0") for name in names.split()))
    os.lseek(descriptor, 0, os.SEEK_SET)
    os.execvp(program, [program, f"--env-fd={descriptor}", *arguments])


if __name__ == "__main__":
    _spawn_with(*sys.argv[1:])
