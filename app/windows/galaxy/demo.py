"""A made-up galaxy, for a memory that is still empty."""

import numpy as np

from agents.features.memory.galaxy import Galaxy

_TOPICS = ("Family", "Work", "Home", "Health", "Travel", "Music", "Food", "Friends", "Projects")
_EACH = 110


def demo() -> Galaxy:
    random = np.random.default_rng(7)
    count = len(_TOPICS) * _EACH
    clusters = np.arange(count, dtype=np.int32) % len(_TOPICS)
    scatter = random.normal(size=(count, 4)) * (np.arange(count) >= len(_TOPICS))[:, None]
    distance = np.abs(9 + 11 * (clusters // 3) + 3.6 * scatter[:, 0])
    angle = 3.2 * np.log1p(distance / 11) + 2 * np.pi / 3 * clusters
    places = np.column_stack([distance * np.cos(angle), distance * np.sin(angle), np.zeros(count)])
    places += scatter[:, 1:] * (1.7, 1.7, 1)
    weights = np.where(np.arange(count) < len(_TOPICS), 20, 1 + random.exponential(0.9, count))
    apart = np.linalg.norm(places[:, None] - places[:300], axis=2) + 1e6 * np.eye(count, 300)
    links = np.column_stack([np.arange(count), apart.argmin(axis=1)]).astype(np.int32)
    names = (*_TOPICS, *[""] * (count - len(_TOPICS)))
    return Galaxy(
        ids=tuple(range(-count, 0)),
        names=names,
        places=places.astype(np.float32),
        clusters=clusters,
        weights=weights.astype(np.float32),
        links=links,
        memories=0,
    )
