"""Channel mismatch in a collection that mixes two kinds of audio, such as studio and telephone.

One person's utterances then form twin groups, one of each kind, and WCCN learnt from those groups
never sees the difference. The twins do show it, as they all differ in much the same way. Its main
directions are projected out: nuisance attribute projection (NAP), with no labels.
"""

import numpy as np
from numpy.typing import NDArray

from graphmine.scoring.space import Floats, Labels, membership, unit_length, without

_FEWEST_GROUPS, _MOST_GROUPS = 8, 1000
_STARTS, _ROUNDS = 4, 3  # principal axes that may part the two kinds, and refinements of each
# Twins are at most this far apart, as a share of the distance to any third group.
_SURE, _LIKELY = 0.8, 0.95
# Chance gives a few twins too, above all where an axis parts men from women.
_FEWEST_TWINS, _LEAST_SHARE, _LEAST_AGREEMENT = 4, 0.1, 0.2
_MOST_DIRECTIONS = 16


def find_nuisance(raw: Floats, groups: Labels) -> Floats:
    """Return orthonormal rows along which twin groups differ. Most collections have none."""
    sizes = np.bincount(groups)
    largest = np.argsort(-sizes, kind="stable")[:_MOST_GROUPS]
    centroids = membership(groups)[largest] @ raw / sizes[largest, None].astype(np.float32)
    several = centroids[sizes[largest] > 1]
    if len(several) < _FEWEST_GROUPS:
        return raw[:0]
    starts = _axes(several - several.mean(axis=0))[:_STARTS]
    sure = max((_sure_twins(several, axis) for axis in starts), key=len)
    if not len(sure):
        return sure
    # What the sure twins show brings out more, and lone utterances can be among those.
    side = _two_means(centroids @ sure.mean(axis=0))
    first, second = _matches(without(_centred(centroids, side), _directions(sure)), _LIKELY)
    likely = (centroids[first] - centroids[second])[side[first] & ~side[second]]
    return _directions(max(likely, sure, key=len))


def _sure_twins(centroids: Floats, axis: Floats) -> Floats:
    """The differences of the twins on the two sides of about this axis, if they are convincing."""
    for _ in range(_ROUNDS):
        side = _two_means(centroids @ axis)
        first, second = _matches(unit_length(_centred(centroids, side)), _SURE)
        differences = (centroids[first] - centroids[second])[side[first] & ~side[second]]
        if not len(differences):
            return differences
        axis = differences.mean(axis=0)
    count, within = len(differences), np.count_nonzero(side[first] == side[second]) // 2
    rarer = int(np.bincount(side).min())
    if count < max(_FEWEST_TWINS, int(within) + 1, _LEAST_SHARE * rarer):
        return differences[:0]
    total = unit_length(differences.copy()).sum(axis=0)
    agreement = (total @ total - count) / (count * (count - 1))  # their mean cosine
    return differences if agreement >= _LEAST_AGREEMENT else differences[:0]


def _matches(unit: Floats, lead: float) -> tuple[Labels, Labels]:
    """Pairs of rows, both ways round, that are nearer to each other than to any third."""
    distances, rows = 1 - unit @ unit.T, np.arange(len(unit))
    distances[rows, rows] = np.inf
    nearest = distances.argmin(axis=1)
    least = distances[rows, nearest]
    distances[rows, nearest] = np.inf
    leads = least < lead * distances.min(axis=1)
    matched = (nearest[nearest] == rows) & leads & leads[nearest]
    return rows[matched], nearest[matched]


def _two_means(values: Floats) -> NDArray[np.bool_]:
    """Mark the upper of the two runs of values that leave the least variance."""
    order, lower = values.argsort(), np.arange(1, len(values))
    sums = np.cumsum(values[order] - values.mean())[:-1]
    return order.argsort() > np.argmax(sums**2 / (lower * (len(values) - lower)))


def _centred(rows: Floats, side: NDArray[np.bool_]) -> Floats:
    return rows - np.where(side[:, None], rows[side].mean(axis=0), rows[~side].mean(axis=0))


def _directions(differences: Floats) -> Floats:
    """Many directions from few twins, or of few dimensions, would take the voices' traits too."""
    twins, dimensions = differences.shape
    return _axes(differences)[: min(twins // 2, max(dimensions // 12, 1), _MOST_DIRECTIONS)]


def _axes(rows: Floats) -> Floats:
    return np.linalg.svd(rows, full_matrices=False)[2]
