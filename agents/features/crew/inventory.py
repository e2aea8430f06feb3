"""What is listening, connected, enabled and running on this computer. It runs in a child process."""

import contextlib
import os
import re
import socket
import subprocess
from collections.abc import Iterator
from pathlib import Path

import psutil

Thing = tuple[str, str]
"""One item of the inventory: its kind, and a description that also tells it from the others."""
_EPHEMERAL = 32768


def _program(pid: int | None) -> str:
    with contextlib.suppress(psutil.Error):
        if pid:
            process = psutil.Process(pid)
            with contextlib.suppress(psutil.AccessDenied):
                # An update leaves the old file "deleted", and an AppImage mounts under a new name each time.
                return re.sub(r" \(deleted\)$|(?<=/\.mount_)[^/]+", "", process.exe()) or process.name()
            return process.name()
    return "another user's program"


def _sockets(relays: list[int]) -> Iterator[Thing]:
    every = psutil.net_connections("inet")
    served = {each.laddr.port for each in every if each.laddr and each.status == psutil.CONN_LISTEN}
    for each in every:
        if each.laddr and each.laddr.ip == "127.0.0.1" and each.laddr.port in relays and each.pid == os.getppid():
            continue
        if each.laddr and each.status == psutil.CONN_LISTEN:
            yield "listener", f"{_program(each.pid)} on TCP port {each.laddr.port} of {each.laddr.ip}"
        elif each.laddr and not each.raddr and each.type == socket.SOCK_DGRAM and each.laddr.port < _EPHEMERAL:
            yield "listener", f"{_program(each.pid)} on UDP port {each.laddr.port} of {each.laddr.ip}"
        elif each.laddr and each.raddr and each.pid and not re.match(r"(?:::ffff:)?127\.|::1$", each.raddr.ip):
            # Hosts change all day, so a connection is known by its program and its port.
            inward = each.laddr.port in served
            port = each.laddr.port if inward else each.raddr.port
            origin = "from outside " if inward else ""
            target = f"port {port}" if port < _EPHEMERAL else "a high port"
            yield "connection", f"{_program(each.pid)}, {origin}to {target}"


def _processes() -> Iterator[Thing]:
    for process in psutil.process_iter(["ppid", "status"]):
        of_the_kernel = 2 in (process.pid, process.info["ppid"]) and not _has_command(process)
        if not of_the_kernel and process.info["status"] != psutil.STATUS_ZOMBIE and process.is_running():
            yield "program", _program(process.pid)


def _has_command(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        return bool(process.cmdline())
    return False


def _lines(path: Path) -> list[str]:
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open(errors="replace") as file:
                return file.read(100_000).splitlines()
    return []


def _started() -> Iterator[Thing]:
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    for folder in (Path("/etc/systemd/system"), Path("/etc/systemd/user"), config / "systemd" / "user"):
        for unit in folder.glob("*.wants/*"):
            commands = [line.partition("=")[2] for line in _lines(unit) if line.startswith("ExecStart=")]
            yield "service", " ".join([unit.name, *(f"({each})" for each in commands[:1])])
    for folder in (Path("/etc/xdg/autostart"), config / "autostart"):
        for entry in folder.glob("*.desktop"):
            yield from (
                ("autostart entry", f"{entry.name} ({line[5:]})")
                for line in _lines(entry)
                if line.startswith("Exec=")
            )
    tables = [line for path in (Path("/etc/crontab"), *Path("/etc/cron.d").glob("*")) for line in _lines(path)]
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        tables += subprocess.run(
            ["crontab", "-l"], capture_output=True, text=True, errors="replace", timeout=5
        ).stdout.splitlines()
    yield from (("cron entry", line) for line in tables if re.match(r"\s*[\d*@]", line))


def take(relays: list[int]) -> list[Thing]:
    """Takes the inventory. It leaves out `relays`, the ports that Warden opens anew each time for its browser."""
    things = (*_sockets(relays), *_started(), *_processes())
    return sorted(
        {(kind, " ".join(words.encode(errors="replace").decode().split())[:1000]) for kind, words in things}
    )
