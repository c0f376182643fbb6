"""Symmetric score normalisation against a cohort (Karam et al., section 2.1)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmine.scoring.backend import Vectors

_BLOCK = 2**23  # Scores held at once.
_LEAST_DEVIATION = 1e-3


class CohortStatistics(NamedTuple):
    """The mean and standard deviation of each utterance's scores against a cohort."""

    mean: Vectors
    deviation: Vectors


def cohort_statistics(
    vectors: Vectors, cohort: Vectors, top: int | None = None
) -> CohortStatistics:
    """Take the statistics over the whole cohort or, for adaptive S-norm, each row's `top` best.

    Both are unit vectors. A row that is itself in the cohort is not scored against itself.
    """
    own = is_among(vectors, cohort) & (len(cohort) > 1)
    if top is None or top >= len(cohort):
        total, squares = _moments(vectors, cohort)
        count = len(cohort) - own
        mean, mean_square = (total - own) / count, (squares - own) / count
    else:
        mean, mean_square = np.empty((2, len(vectors)))
        step = max(_BLOCK // len(cohort), 1)
        for start in range(0, len(vectors), step):
            block = slice(start, start + step)
            scores = vectors[block] @ cohort.T
            scores.partition(-top - 1, axis=1)
            best = np.sort(scores[:, -top - 1 :]).astype(np.float64)
            best = np.where(own[block, None], best[:, :-1], best[:, 1:])
            mean[block], mean_square[block] = best.mean(axis=1), np.mean(best**2, axis=1)
    deviation = np.sqrt(np.maximum(mean_square - mean**2, _LEAST_DEVIATION**2))
    return CohortStatistics(mean.astype(np.float32), deviation.astype(np.float32))


def snorm(scores: Vectors, first: NDArray, second: NDArray, cohort: CohortStatistics) -> Vectors:
    """Equation 2: the sum of a score's standard scores on its two sides."""
    mean, deviation = cohort
    return (scores - mean[first]) / deviation[first] + (scores - mean[second]) / deviation[second]


def _moments(vectors: Vectors, cohort: Vectors) -> NDArray[np.float64]:
    """Sums of each row's scores and squared scores, from the cohort's own moments: no scoring."""
    step = max(_BLOCK // vectors.shape[1], 1)
    scatter = np.zeros((cohort.shape[1],) * 2)
    for start in range(0, len(cohort), step):
        block = cohort[start : start + step].astype(np.float64)
        scatter += block.T @ block
    total = cohort.sum(axis=0, dtype=np.float64)
    sums = np.empty((2, len(vectors)))
    for start in range(0, len(vectors), step):
        block = vectors[start : start + step].astype(np.float64)
        sums[:, start : start + step] = block @ total, np.einsum("ij,ij->i", block @ scatter, block)
    return sums


def is_among(vectors: Vectors, cohort: Vectors) -> NDArray[np.bool_]:
    """Mark the rows that `cohort` holds too."""
    if vectors is cohort:
        return np.ones(len(vectors), bool)
    members = {hash(row.tobytes()) for row in cohort}
    return np.array([hash(row.tobytes()) in members for row in vectors], bool)
