"""Landlock: this process and its children may read all but the vaults, and write only one folder."""

import ctypes
import os
import stat
import struct
from collections.abc import Iterator, Sequence

from agents.platform.secrets import within

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446
_EXECUTE, _WRITE, _READ, _LIST, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_OF_A_FILE = _EXECUTE | _WRITE | _READ | _TRUNCATE
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_DEVICES = {"null": _READ | _WRITE, "zero": _READ, "random": _READ, "urandom": _READ}

_libc = ctypes.CDLL(None, use_errno=True)


def syscall(number: int, *arguments: int | bytes | None) -> int:
    result: int = _libc.syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in (number, *arguments)))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def prctl(option: int, value: int) -> None:
    if _libc.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def drop_capabilities() -> None:
    if _libc.capset(ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0)), bytes(24)):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _paths_outside_vaults(folder: str, vaults: Sequence[str]) -> Iterator[str]:
    """The paths that cover all of `folder` but the vaults.

    Landlock can only allow, so a folder with a vault in it is allowed entry by entry.
    """
    inside = [vault for vault in vaults if within(vault, folder)]
    if not inside:
        yield folder
    elif folder not in inside:
        try:
            names = os.listdir(folder)
        except OSError:
            return
        for name in names:
            yield from _paths_outside_vaults(os.path.join(folder, name), inside)


def confine(vaults: Sequence[str], workspace: str, scratch: str) -> None:
    version = syscall(_CREATE, None, 0, 1)
    handled = (1 << _RIGHTS_BY_VERSION.get(version, 16)) - 1
    # Newer kernels also fence in TCP, abstract sockets and signals, which the seccomp filter does on all.
    limits = struct.pack("QQQ", handled, 3 if version >= 4 else 0, 3 if version >= 6 else 0)
    rules = syscall(_CREATE, limits, len(limits), 0)

    def allow(path: str, rights: int) -> None:
        try:
            descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        except OSError:
            return
        mode = os.fstat(descriptor).st_mode
        if not stat.S_ISLNK(mode):
            rights &= handled if stat.S_ISDIR(mode) else handled & _OF_A_FILE
            syscall(_ADD_RULE, rules, 1, struct.pack("=Qi", rights, descriptor), 0)
        os.close(descriptor)

    allow("/", _LIST)
    inner = [vault for vault in vaults if within(vault, workspace)]
    for path in (*_paths_outside_vaults("/", [*vaults, "/dev"]), *_paths_outside_vaults(workspace, inner)):
        allow(path, _READ | _EXECUTE)
    for name, rights in _DEVICES.items():
        allow(f"/dev/{name}", rights)
    allow(scratch, ~_MAKE_DEVICES)
    syscall(_RESTRICT, rules, 0)
    os.close(rules)
