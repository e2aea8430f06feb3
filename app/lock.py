"""Locks between processes. The kernel releases one when its process ends, however it ends."""

from pathlib import Path


class Lock:
    """A lock on a file. It is never waited for, since its callers have other things to try meanwhile."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock  # This is slow to import, and commands such as `warden talk` lock nothing.

        # A soft lock, on a file system without real ones, would outlive a crash.
        self._lock = FileLock(path, mode=0o600, thread_local=False, fallback_to_soft=False)

    def try_acquire(self) -> bool:
        try:
            self._lock.acquire(blocking=False)
        except TimeoutError:
            return False
        return True

    def release(self) -> None:
        self._lock.release(force=True)
