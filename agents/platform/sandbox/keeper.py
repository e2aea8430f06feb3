"""The keeper: the process that runs one command, watches it, and reports how it went.

It reads its job from standard input, and ends the command's whole tree when that closes, as it also does if
Warden dies. The command writes to standard output. The report goes to standard error.
"""

import contextlib
import ctypes
import fcntl
import json
import os
import resource
import select
import signal
import socket
import struct
import time
from typing import Any, NoReturn

from agents.platform.sandbox import landlock, tree
from agents.platform.sandbox.watch import Watch
from agents.platform.secrets import Secrets, usual_vaults

FOLDER_DESCRIPTOR = 99
"""The command's shell writes its last working directory here."""
MOST_FILE = 1 << 30
MOST_MEMORY = 4 << 30
MOST_PROCESSES = 1000
_DOES_WITHOUT_WITHIN = 1.5
"""Seconds. A command that was stopped at something and doesn't soon end is better started afresh, approved."""
_PASSED_IN = ("PATH", "HOME", "USER", "LOGNAME", "LANG", "LANGUAGE", "LC_ALL", "LC_TIME", "LC_CTYPE", "TZ")
_ADOPT_ORPHANS = 36
_NO_NEW_PRIVILEGES = 38
_FILTER = 1
_WITH_LISTENER = 8
_SET_FLAGS = 0x40082104


def main() -> None:
    """Forks a keeper for each three pipes that arrive, since Python takes longer to start than a command to run."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    line = socket.socket(fileno=os.dup(0))
    while pipes := socket.recv_fds(line, 1, 3)[1]:
        if not os.fork():
            line.close()
            _serve(pipes)
        for pipe in pipes:
            os.close(pipe)


def _serve(pipes: list[int]) -> NoReturn:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for number, pipe in enumerate(pipes):
            os.dup2(pipe, number)
            os.close(pipe)
        with open(0, "rb", closefd=False) as job_pipe:
            job = json.loads(job_pipe.readline())
        try:
            report = _supervise(job)
        except Exception as error:
            tree.end_all()
            report = {"problem": repr(error)}
        os.write(2, json.dumps(report).encode())
    finally:
        os._exit(0)


def _supervise(job: dict[str, Any]) -> dict[str, Any]:
    landlock.prctl(_ADOPT_ORPHANS, 1)
    ours, theirs = socket.socketpair()
    folder, tell_folder = os.pipe()
    box = job["box"]
    if job["around"] is None:  # Warden is in a Flatpak, and knows neither the host's variables nor its vaults.
        job["around"] = dict(os.environ)
        if box:
            box["vaults"] += usual_vaults()
    job["env"] = {name: text for name, text in job["around"].items() if not box or name in _PASSED_IN} | job["env"]
    child = os.fork()
    if not child:
        _exec_command(job, theirs, tell_folder)
    theirs.close()
    problem, listeners, _, _ = socket.recv_fds(ours, 1000, 1)
    watch = None
    if listeners:
        watch = Watch(listeners[0], dict(box["watched"]), Secrets(box["vaults"], box["workspace"]), box["scratch"])
        with contextlib.suppress(OSError):  # Newer kernels then hand over on one core, which is much quicker.
            fcntl.ioctl(listeners[0], _SET_FLAGS, 1)
    elif problem:
        return {"problem": problem.decode(errors="replace")}
    ended = os.pidfd_open(child)
    events = select.poll()
    for descriptor in (0, ended, *listeners):
        events.register(descriptor, select.POLLIN)
    hindered_at = 0.0
    while ended not in (ready := dict(events.poll(100 if hindered_at else None))):
        if 0 in ready or (hindered_at and time.monotonic() > hindered_at + _DOES_WITHOUT_WITHIN):
            tree.end_all()
            return _findings(watch)
        if watch and ready.get(listeners[0], 0) & select.POLLIN:
            watch.answer()
            if not hindered_at and any(kind != "secret" for kind, _ in watch.wanted):
                hindered_at = time.monotonic()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if box:
        tree.end_all()
    last = os.fsdecode(os.read(folder, 8192)).removesuffix("\n") if select.select([folder], [], [], 0)[0] else ""
    return {"status": status, "folder": last} | _findings(watch)


def _findings(watch: Watch | None) -> dict[str, Any]:
    return {"wanted": watch.wanted, "foreign": watch.foreign} if watch else {}


def _exec_command(job: dict[str, Any], keeper: socket.socket, tell_folder: int) -> NoReturn:
    try:
        os.setsid()
        os.chdir(job["folder"])
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(1, 2)
        os.dup2(tell_folder, FOLDER_DESCRIPTOR)
        for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and a command would inherit that.
            signal.signal(number, signal.SIG_DFL)
        if not job["root"]:
            landlock.prctl(_NO_NEW_PRIVILEGES, 1)
        if job["box"]:
            socket.send_fds(keeper, [b"."], [_confine(job["box"])])
        os.execvpe(job["argv"][0], job["argv"], job["env"])
    except OSError as error:
        keeper.send(str(error).encode(errors="replace"))
    finally:
        os._exit(127)


def _confine(box: dict[str, Any]) -> int:
    """Confines this process. Returns the descriptor on which the seccomp filter hands system calls over."""
    with open("/proc/loadavg") as load:
        running = int(load.read().split()[3].partition("/")[2])
    for kind, most in (
        (resource.RLIMIT_FSIZE, MOST_FILE),
        (resource.RLIMIT_DATA, MOST_MEMORY),
        (resource.RLIMIT_NPROC, running + MOST_PROCESSES),
        (resource.RLIMIT_CORE, 0),
    ):
        with contextlib.suppress(ValueError):  # It is lower already.
            resource.setrlimit(kind, (most, most))
    landlock.confine(box["vaults"], box["workspace"], box["scratch"])
    landlock.drop_capabilities()
    code = bytes.fromhex(box["program"])
    program = ctypes.create_string_buffer(code)
    header = struct.pack("HP", len(code) // 8, ctypes.addressof(program))
    return landlock.syscall(box["install"], _FILTER, _WITH_LISTENER, header)
