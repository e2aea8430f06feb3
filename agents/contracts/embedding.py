"""The sentence model, as the parts that compare meanings see it."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Embed = Callable[[Sequence[str]], NDArray[np.float32]]
"""Gives a vector of length one for each text. Texts that mean much the same get vectors that lie close together."""
