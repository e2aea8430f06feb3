"""The parts of Warden that don't work just now."""

import logging
from collections.abc import Callable

log = logging.getLogger(__name__)


class Problems(dict[str, str]):
    """Each part that doesn't work, with the cause and the fix."""

    def __init__(self, changed: Callable[[], None]) -> None:
        super().__init__()
        self._changed = changed

    def note(self, part: str, problem: str) -> None:
        """An empty `problem` means that the part works again."""
        if problem and problem != self.get(part):
            log.warning("%s", problem)
        if problem:
            self[part] = problem
        else:
            self.pop(part, None)
        self._changed()
