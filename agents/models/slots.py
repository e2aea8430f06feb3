"""Ollama frees the cache slot of an abandoned reply only a few tokens later.

A request that arrives sooner is given another slot, if there is one, and its whole prompt is read again.
"""

import contextlib
import time
from collections.abc import Callable, Iterator

# At each token Ollama has an even chance of noticing that nobody listens.
_TOKENS = 6
_LONGEST = 1.0


class Slot:
    """Estimates how long to wait until Ollama has freed the slot of an abandoned reply."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._token_seconds = 0.05
        self._free_at = 0.0

    @property
    def free_in(self) -> float:
        return max(0, self._free_at - self._clock())

    @contextlib.contextmanager
    def replying(self) -> Iterator[Callable[[], None]]:
        """Times one reply, and yields a function to call at each token.

        Leaving by an exception abandons the reply.
        """
        first = 0.0
        count = 0

        def token() -> None:
            nonlocal first, count
            if count:
                self._token_seconds = (self._clock() - first) / count
            else:
                first = self._clock()
            count += 1

        try:
            yield token
        except BaseException:
            if count:
                self._free_at = self._clock() + min(_LONGEST, _TOKENS * self._token_seconds)
            raise
