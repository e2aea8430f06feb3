"""Groups concepts into clusters, and sets these along the arms of a spiral. Runs in a child process."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial import cKDTree

Places = NDArray[np.float64]
Numbers = NDArray[np.int64]
_ALIKE = 0.38
_MOST_ALIKE = 4
_LIKENESS = 0.5
_FEW = 30
_YOUNG = 150
"""A smaller galaxy winds its arms as if it had this many stars, to leave room for them."""
_ARMS = 3
_WINDING = 3.4
_FLATNESS = 0.45
_SPACING = 1.3


def arrange(
    mentions: list[tuple[int, int]], placed: list[tuple[float, ...] | None], vectors: bytes, hubs: list[int]
) -> tuple[list[list[Any]], list[list[int]]]:
    """Each star's x, y, z, cluster and weight, and the links to draw. A star that was `placed` stays there.

    `hubs` go with nearly everything, so they don't count towards a cluster.
    """
    os.nice(10)
    count = len(placed)
    pairs = np.array(mentions)
    old = np.array([each or (0, 0, 0, -1) for each in placed], float)
    places = old[:, :3]
    clusters = old[:, 3].astype(np.int64)
    new = clusters < 0
    table = sparse.csr_array((np.ones(len(pairs)), pairs.T), shape=(count, pairs[:, 1].max() + 1))
    together = table @ table.T
    times = together.diagonal()
    together.setdiag(0)
    together.eliminate_zeros()
    scale = 1 / np.sqrt(times)
    strength = sparse.diags_array(scale) @ together @ sparse.diags_array(scale)
    if new.any():
        counted = sparse.diags_array(np.isin(np.arange(count), hubs, invert=True).astype(float))
        affinity = (counted @ (strength + _likeness(vectors, new, together)) @ counted).tocsr()
        affinity.eliminate_zeros()
        random = np.random.default_rng(count)
        if new.sum() <= max(_FEW, count / 5):
            _join(affinity, places, clusters, random)
        _start_clusters(affinity, places, clusters, hubs, random)
        _spread(places, new, random)
    weights = times + 0.25 * np.diff(together.indptr) ** 0.75
    stars = [
        [*place, *rest] for place, *rest in zip(places.tolist(), clusters.tolist(), weights.tolist(), strict=True)
    ]
    return stars, _links(strength.tocsr(), places, clusters, times)


def _likeness(vectors: bytes, new: NDArray[np.bool_], together: Any) -> Any:
    """Ties each new star to those from memories of a like meaning."""
    units = np.frombuffer(vectors, np.int8).reshape(len(new), -1).astype(np.float32)
    units /= np.linalg.norm(units, axis=1, keepdims=True) + 1e-6
    rows, columns, values = [], [], []
    for batch in np.array_split(np.flatnonzero(new), 1 + new.sum() // 500):
        alike = units[batch] @ units.T
        alike[together[batch].nonzero()] = alike[np.arange(len(batch)), batch] = 0
        most = min(_MOST_ALIKE, len(new))
        best = np.argpartition(-alike, most - 1, axis=1)[:, :most]
        found = np.take_along_axis(alike, best, axis=1)
        rows += np.repeat(batch, most).tolist()
        columns += best.ravel().tolist()
        values += (_LIKENESS * found * (found >= _ALIKE)).ravel().tolist()
    ties = sparse.csr_array((values, (rows, columns)), shape=together.shape)
    return ties.maximum(ties.T)


def _join(affinity: Any, places: Places, clusters: Numbers, random: np.random.Generator) -> None:
    """Puts each of a few new stars in the cluster that it is most tied to, beside the stars that it is tied to."""
    for _ in range(3):
        for star in np.flatnonzero(clusters < 0):
            row = affinity[[star]]
            known = clusters[row.indices] >= 0
            if known.any():
                others, pull = row.indices[known], row.data[known]
                clusters[star] = np.bincount(clusters[others], pull).argmax()
                near = np.average(places[others], axis=0, weights=pull * (clusters[others] == clusters[star]))
                places[star] = near + random.normal(size=3) * (_SPACING, _SPACING, _SPACING * _FLATNESS)


def _start_clusters(
    affinity: Any, places: Places, clusters: Numbers, hubs: Sequence[int], random: np.random.Generator
) -> None:
    left = np.flatnonzero(clusters < 0)
    if not len(left):
        return
    import networkx

    graph = networkx.from_scipy_sparse_array(affinity[left][:, left])
    groups = [left[sorted(each)] for each in networkx.community.louvain_communities(graph, seed=1, threshold=1e-3)]
    taken = [
        (*places[clusters == each].mean(0), _radius(int((clusters == each).sum())))
        for each in np.unique(clusters[clusters >= 0])
    ]
    size = 2 * _radius(max(len(clusters), _YOUNG))
    spots = _arms(max(size, np.linalg.norm(places, axis=1).max()), size)
    room = np.full(len(spots), np.inf)
    for *centre, radius in taken:
        room = np.minimum(room, np.linalg.norm(spots - centre, axis=1) - radius)
    for group in sorted(groups, key=lambda each: (each[0] not in hubs, -len(each))):
        radius = _radius(len(group))
        spot = spots[np.argmax(room >= radius) if room.max() >= radius else room.argmax()]
        room = np.minimum(room, np.linalg.norm(spots - spot, axis=1) - radius)
        places[group] = _swirled(spot + radius * _shape(affinity[group][:, group], random), spot, size)
        clusters[group] = clusters.max() + 1


def _radius(count: int) -> float:
    return float(_SPACING * (0.8 + 0.6 * count**0.5))


def _turn(distance: Places, size: float) -> Places:
    return _WINDING * np.log1p(3 * distance / size)


def _arms(reach: float, size: float) -> Places:
    """Where a cluster may go, from the centre outwards."""
    distance = np.linspace(0, 4 * reach, 1000 * _ARMS)
    angle = _turn(distance, size) + 2 * np.pi / _ARMS * np.arange(len(distance))
    return np.stack(
        [distance * np.cos(angle), distance * np.sin(angle), 0.06 * size * np.sin(9 * distance / size)], 1
    )


def _shape(affinity: Any, random: np.random.Generator) -> Places:
    """A cloud of radius 1, in which each star has drifted towards those that it is tied to."""
    start = cloud = random.normal(size=(affinity.shape[0], 3))
    pull = affinity.sum(axis=1)[:, None] + 1e-9
    for _ in range(6):
        cloud = 0.3 * start + 0.7 * (affinity @ cloud) / pull
    cloud = cloud - cloud.mean(0)
    spread = min(0.58, 0.2 + 0.04 * len(cloud))
    return np.asarray(spread * cloud / (cloud.std(0) + 1e-9) * (1, 1, _FLATNESS))


def _swirled(places: Places, centre: Places, size: float) -> Places:
    """Stretches a cluster along its arm of the spiral."""
    turn = _turn(np.hypot(*places[:, :2].T), size) - _turn(np.hypot(*centre[:2]), size)
    turned = (places[:, 0] + 1j * places[:, 1]) * np.exp(0.55j * turn)
    return np.stack([turned.real, turned.imag, places[:, 2]], 1)


def _spread(places: Places, movable: NDArray[np.bool_], random: np.random.Generator) -> None:
    places[movable] += random.normal(0, 0.01, (movable.sum(), 3))
    for _ in range(20):
        # While there is room, height is ignored, so that no star hides another from above.
        height = 1 if len(places) > _YOUNG else 0
        seen = places * (1, 1, height)
        a, b = cKDTree(seen).query_pairs(_SPACING, output_type="ndarray").T
        apart = seen[a] - seen[b]
        distance = np.linalg.norm(apart, axis=1, keepdims=True) + 1e-9
        push = np.zeros_like(places)
        np.add.at(
            push, np.concatenate([a, b]), np.concatenate([apart, -apart]) * np.tile(_SPACING / distance - 1, (2, 1))
        )
        places[movable] += 0.4 * push[movable]


def _links(strength: Any, places: Places, clusters: Numbers, times: Places) -> list[list[int]]:
    """The links to draw: each star's two strongest ties in its cluster, or else one outside it.

    More would blur the picture. The star that is mentioned less often comes first in each pair.
    """
    links = set()
    for star, (start, end) in enumerate(zip(strength.indptr, strength.indptr[1:], strict=False)):
        others = strength.indices[start:end]
        merit = strength.data[start:end] / (1 + np.linalg.norm(places[others] - places[star], axis=1))
        ranked = others[np.argsort(-merit)]
        chosen = ranked[clusters[ranked] == clusters[star]][:2].tolist() or ranked[:1].tolist()
        links |= {tuple(sorted((star, other), key=lambda each: (times[each], each))) for other in chosen}
    return [list(each) for each in sorted(links)]
