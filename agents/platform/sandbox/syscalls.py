"""The seccomp filter: system calls that are harmless, those that the keeper decides, and no others."""

import errno
import fcntl
import functools
import os
import socket
import termios
from typing import Any

from agents.platform.sandbox.watch import WATCHED

_HARMLESS = """
read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 close close_range lseek sendfile splice tee
copy_file_range dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate fallocate fadvise64 readahead flock
stat fstat lstat newfstatat statx statfs fstatfs statmount listmount access faccessat faccessat2 readlink readlinkat
getdents getdents64 getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr getcwd chdir fchdir umask
mmap munmap mprotect mremap madvise msync mincore brk membarrier memfd_create get_mempolicy
poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd eventfd2
signalfd signalfd4 timerfd_create timerfd_settime timerfd_gettime inotify_init inotify_init1 inotify_add_watch
rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall
pause alarm getitimer setitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete
nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
fork vfork execve execveat exit exit_group wait4 waitid pidfd_open setsid setpgid getpgid getpgrp getsid
getpid getppid gettid getuid geteuid getgid getegid getgroups getresuid getresgid capget capset
setuid setgid setreuid setregid setresuid setresgid getrlimit setrlimit getrusage getpriority getcpu
sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max
futex set_tid_address set_robust_list rseq arch_prctl prctl getrandom uname sysinfo
bind getsockname getpeername getsockopt setsockopt sendto sendmsg recvfrom recvmsg shutdown
"""
_NEW_NAMESPACES = 0x7E020000
_TCGETS2 = 0x802C542A
_GET_FLAGS = 0x80086601
_TYPE = 0xF
_IOCTLS = (
    termios.TCGETS, _TCGETS2, termios.TIOCGWINSZ, termios.TIOCGPGRP, termios.FIONREAD, termios.FIONBIO,
    termios.FIOCLEX, termios.FIONCLEX, _GET_FLAGS,
)  # fmt: skip
# Not F_SETOWN, which sends signals, nor F_SETLEASE, which stalls other programs.
_FCNTLS = (
    fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_GETLK,
    fcntl.F_SETLK, fcntl.F_SETLKW, fcntl.F_OFD_GETLK, fcntl.F_OFD_SETLK, fcntl.F_GETPIPE_SZ, fcntl.F_SETPIPE_SZ,
)  # fmt: skip
_ROUTES = 0
_SOCKET_LIST = 4


@functools.cache
def compiled() -> dict[str, Any]:
    """The compiled filter, and the system call numbers that the keeper needs. Raises OSError without libseccomp."""
    try:
        import pyseccomp as seccomp
    except (RuntimeError, OSError, AttributeError) as error:
        raise OSError("libseccomp 2.5 or later isn't installed") from error

    # Programs take "not implemented" for an old kernel, and fall back on a call that is listed.
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))

    def number(name: str) -> int:
        return int(seccomp.resolve_syscall(seccomp.Arch.NATIVE, name))

    def allow(name: str, *conditions: object) -> None:
        if number(name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    def equal(index: int, value: int, mask: int = 0xFFFFFFFF) -> object:
        return seccomp.Arg(index, seccomp.MASKED_EQ, mask, value)

    for name in _HARMLESS.split():
        allow(name)
    for request in _IOCTLS:
        allow("ioctl", equal(1, request))
    for command in _FCNTLS:
        allow("fcntl", equal(1, command))
    allow("clone", equal(0, 0, _NEW_NAMESPACES))
    allow("prlimit64", equal(0, 0))
    allow("sched_setaffinity", equal(0, 0))
    allow("setpriority", equal(0, os.PRIO_PROCESS), equal(1, 0))
    # A stream socket reaches nothing without `connect`; a datagram one would.
    allow("socketpair", equal(0, socket.AF_UNIX), equal(1, socket.SOCK_STREAM, _TYPE))
    allow("socket", equal(0, socket.AF_UNIX), equal(1, socket.SOCK_STREAM, _TYPE))
    for protocol in (_ROUTES, _SOCKET_LIST):
        allow("socket", equal(0, socket.AF_NETLINK), equal(2, protocol))
    for family in (socket.AF_INET, socket.AF_INET6):
        rules.add_rule(seccomp.NOTIFY, "socket", equal(0, family))
    watched = {number(name): name for name in WATCHED if number(name) >= 0}
    for name in set(watched.values()) - {"socket"}:
        rules.add_rule(seccomp.NOTIFY, name)
    with os.fdopen(os.memfd_create("filter"), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return {"program": file.read().hex(), "install": number("seccomp"), "watched": list(watched.items())}
