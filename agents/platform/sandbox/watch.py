"""Answers the system calls that the seccomp filter hands over, and notes what the command wanted.

Landlock is what stops writes and guards the vaults. This adds what Landlock can't express: secrets known by their
name, files' metadata, sockets and signals.
"""

import contextlib
import errno
import fcntl
import os
import re
import struct

from agents.platform import origins
from agents.platform.sandbox.tree import is_below
from agents.platform.secrets import Secrets, within

_RECEIVE = 0xC0502100
_SEND = 0xC0182101
_GO_ON = 1
_CURRENT_FOLDER = -100
_MOST_NOTED = 20

# For each call, the places of its folder descriptor and its path among the arguments.
_Place = tuple[int | None, int | None]
_OPENS: dict[str, _Place] = {"open": (None, 0), "openat": (0, 1)}
_MAKES: dict[str, _Place] = {
    "mkdir": (None, 0), "mkdirat": (0, 1), "mknod": (None, 0), "mknodat": (0, 1), "creat": (None, 0),
    "symlink": (None, 1), "symlinkat": (1, 2),
}  # fmt: skip
_REMOVES: dict[str, _Place] = {"unlink": (None, 0), "unlinkat": (0, 1), "rmdir": (None, 0)}
_MOVES: dict[str, tuple[_Place, _Place]] = {
    "rename": ((None, 0), (None, 1)), "renameat": ((0, 1), (2, 3)), "renameat2": ((0, 1), (2, 3)),
}  # fmt: skip
_MODES: dict[str, _Place] = {"chmod": (None, 0), "fchmod": (0, None), "fchmodat": (0, 1)}
_OWNERS_AND_TIMES: dict[str, _Place] = {
    "chown": (None, 0), "lchown": (None, 0), "fchown": (0, None), "fchownat": (0, 1), "utime": (None, 0),
    "utimes": (None, 0), "utimensat": (0, 1),
}  # fmt: skip
_NEVER: dict[str, _Place] = {
    "truncate": (None, 0), "link": (None, 1), "linkat": (2, 3), "setxattr": (None, 0), "lsetxattr": (None, 0),
    "removexattr": (None, 0), "lremovexattr": (None, 0),
}  # fmt: skip
_SIGNALS = ("kill", "tgkill", "tkill")
WATCHED = (
    *_OPENS,
    *_MAKES,
    *_REMOVES,
    *_MOVES,
    *_MODES,
    *_OWNERS_AND_TIMES,
    *_NEVER,
    *_SIGNALS,
    "socket",
    "connect",
)

_OWN = re.compile(r"^/(?:proc/(?:thread-)?self|dev(?=/fd\b))")
_STREAMS = {"/dev/stdin": "/dev/fd/0", "/dev/stdout": "/dev/fd/1", "/dev/stderr": "/dev/fd/2"}
# Every program tries these, and does without.
_OPTIONAL = re.compile(r"/dev/(?:null|zero|u?random|tty|log)$|.*/(?:nscd|systemd/userdb)/")
_PROGRAM_FILES = re.compile(
    r"/(?:usr|etc|proc|sys|lib\w*|s?bin|opt|app|nix|snap|run/(?!media)|var/(?:lib|cache))\b"
    r"|.*/(?:\.git|site-packages|lib/python[\d.]*|bin)/|.*(?:\.so[.\d]*|/\.\w+rc|/\.?git(?:config|ignore)|\.cfg)$"
)


class Watch:
    """Decides the watched system calls of one command, and records those that it refused."""

    def __init__(self, listener: int, names: dict[int, str], secrets: Secrets, scratch: str) -> None:
        self.wanted: list[tuple[str, str]] = []
        """What was stopped, each a kind and its object."""
        self.foreign = ""
        """A file that was read and that a stranger may have written."""
        self._listener = listener
        self._names = names
        self._secrets = secrets
        self._scratch = scratch
        self._pid = 0
        self._args: list[int] = []

    def answer(self) -> None:
        request = bytearray(80)
        try:
            fcntl.ioctl(self._listener, _RECEIVE, request)
        except OSError:  # The caller was interrupted.
            return
        ticket, self._pid, _, number, _, _, *self._args = struct.unpack("QIIiIQ6Q", request)
        try:
            flags = _GO_ON if self._decide(self._names[number]) else 0
            error = 0
        except (OSError, OverflowError) as refusal:
            error = -(getattr(refusal, "errno", 0) or errno.EFAULT)
            flags = 0
        with contextlib.suppress(OSError):
            fcntl.ioctl(self._listener, _SEND, struct.pack("QqiI", ticket, 0, error, flags))

    def _decide(self, name: str) -> bool:
        """True lets the kernel go on, under Landlock. False says that it is done. An OSError refuses."""
        if name in _OPENS:
            return self._open(_OPENS[name])
        if name == "socket":
            raise self._stopped("network", "")
        if name == "connect":
            raise self._stopped("service", self._text(self._args[1] + 2) or "an abstract socket")
        if name in _SIGNALS:
            pid = self._signed(0)
            if pid and not is_below(abs(pid)):
                if pid != -1 and not os.path.exists(f"/proc/{abs(pid)}"):
                    raise OSError(errno.ESRCH, "")
                raise self._stopped("signal", str(pid))
            return True
        if name in _MODES or name in _OWNERS_AND_TIMES:
            return self._change_metadata(name)
        if name in _NEVER:
            raise self._stopped("change", self._entry(_NEVER[name]))
        for place in _MOVES.get(name) or [_MAKES.get(name) or _REMOVES[name]]:
            path = self._entry(place)
            # Making what exists, or removing what doesn't, fails anyway and changes nothing.
            exists = os.path.lexists(path)
            futile = (name in _MAKES and name != "creat") if exists else name in _REMOVES
            if not within(path, self._scratch) and not futile:
                raise self._stopped("change", path)
        return True

    def _open(self, place: _Place) -> bool:
        flags = self._args[(place[1] or 0) + 1]
        given = self._path(place)
        writes = flags & (os.O_ACCMODE | os.O_CREAT | os.O_TRUNC)
        try:
            descriptor = os.open(given, os.O_PATH | flags & os.O_NOFOLLOW)
        except FileNotFoundError:
            if not flags & os.O_CREAT:
                raise
            path = os.path.realpath(given)
        else:
            path = os.readlink(f"/proc/self/fd/{descriptor}")
            os.close(descriptor)
        if not path.startswith("/") or within(path, self._scratch) or path == "/dev/null":
            return True
        if writes:
            raise self._stopped("change", path)
        if self._secrets.cover(path):
            raise self._stopped("secret", path)
        is_foreign = origins.of(path) if within(path, self._secrets.workspace) else not _PROGRAM_FILES.match(path)
        if is_foreign and not self.foreign:
            self.foreign = path if os.path.isfile(path) and not flags & os.O_PATH else ""
        return True

    def _change_metadata(self, name: str) -> bool:
        """Handles a change of mode, owner or times, which is allowed only in the scratch folder.

        The mode is set here, on the file that was checked, since the command could swap the path before the kernel
        reads it.
        """
        place = _MODES.get(name) or _OWNERS_AND_TIMES[name]
        descriptor = os.open(self._path(place), os.O_PATH)
        try:
            held = f"/proc/self/fd/{descriptor}"
            path = os.readlink(held)
            if not within(path, self._scratch):
                raise self._stopped("change", path)
            if name in _MODES:  # Owners and times mean nothing in the scratch folder, and stay as they are.
                os.chmod(held, self._args[(place[1] or 0) + 1] & 0o777)
        finally:
            os.close(descriptor)
        return False

    def _stopped(self, kind: str, thing: str) -> OSError:
        if len(self.wanted) < _MOST_NOTED and (kind, thing) not in self.wanted and not _OPTIONAL.match(thing):
            self.wanted.append((kind, thing))
        return OSError(errno.EACCES, "")

    def _entry(self, place: _Place) -> str:
        folder, name = os.path.split(self._path(place).rstrip("/") or "/")
        return os.path.normpath(os.path.join(os.path.realpath(folder), name))

    def _path(self, place: _Place) -> str:
        """A path argument of the call, spelled so that this process reaches what the caller would."""
        folder, index = place
        os.chdir(f"/proc/{self._pid}/cwd")
        path = self._text(self._args[index]) if index is not None and self._args[index] else ""
        path = _OWN.sub(f"/proc/{self._pid}", _STREAMS.get(path, path))
        if folder is None or self._signed(folder) == _CURRENT_FOLDER or path.startswith("/"):
            return path
        base = f"/proc/{self._pid}/fd/{self._signed(folder)}"
        return f"{base}/{path}" if path else base

    def _signed(self, index: int) -> int:
        return ((self._args[index] & 0xFFFFFFFF) ^ 0x80000000) - 0x80000000

    def _text(self, address: int) -> str:
        memory = os.open(f"/proc/{self._pid}/mem", os.O_RDONLY)
        try:
            return os.fsdecode(os.pread(memory, 4096, address).partition(b"\0")[0])
        finally:
            os.close(memory)
