"""Neighbourhood features of many graphs at once, from one matrix of scores.

Half of the paper's graphs join most pairs of nodes, so none is built. A kNN graph and an epsilon
graph are both a cutoff for each node: two nodes are joined if their score reaches either's.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from graphmine.relational.threads import in_threads

Floats = NDArray[np.float32]

NO_EDGE = -2.0  # Below every cutoff.
_ANY_SCORE = -1.5
_ROWS = 512


def score_matrix(rows: Floats, columns: Floats | None = None) -> Floats:
    """Dot products of unit vectors. With no `columns`, of the rows, and none is its own neighbour.

    Sums are in double precision: in single, their last bit depends on the other rows, and that
    can move a score across a cutoff.
    """
    across = (rows if columns is None else columns).astype(np.float64).T
    scores = np.empty((len(rows), across.shape[1]), np.float32)
    for start in range(0, len(rows), _ROWS):
        scores[start : start + _ROWS] = rows[start : start + _ROWS].astype(np.float64) @ across
    if columns is None:
        np.fill_diagonal(scores, NO_EDGE)
    return scores


def cutoffs(scores: Floats, ks: Sequence[int], floors: Sequence[float]) -> Floats:
    """Each row's cutoff in each kNN graph and then each epsilon graph: (graphs, rows).

    Neighbours that tie for the last place are all kept, so the rows' order does not matter.
    """
    cuts = np.full((len(ks) + len(floors), len(scores)), _ANY_SCORE, np.float32)
    for start in range(0, len(scores), _ROWS):
        ranked = np.sort(scores[start : start + _ROWS])
        for graph, k in enumerate(ks):
            if k <= scores.shape[1]:
                cuts[graph, start : start + _ROWS] = np.maximum(ranked[:, -k], _ANY_SCORE)
    cuts[len(ks) :] = np.nextafter(np.array(floors, np.float32), np.float32(1))[:, None]
    return cuts


def degree_and_energy(scores: Floats, row_cuts: Floats, column_cuts: Floats) -> Floats:
    """Each row's number of edges and sum of squared weights: (2, graphs, rows)."""
    sums = np.empty((2, *row_cuts.shape), np.float32)
    in_threads(_node_sums, np.arange(len(scores)), scores, row_cuts, column_cuts, sums)
    return sums


def common_sums(
    scores: Floats,
    row_cuts: Floats,
    column_cuts: Floats,
    shares: Floats,
    first: NDArray,
    second: NDArray,
) -> Floats:
    """The first four fields of `Overlap` for each pair of rows: (graphs, 4, pairs).

    `shares` is (2, graphs, columns): what a common neighbour adds to the two Adamic features.
    """
    sums = np.empty((len(row_cuts), 4, len(first)), np.float32)
    order = np.argsort(first, kind="stable")
    in_threads(_common_sums, order, scores, row_cuts, column_cuts, shares, first, second, sums)
    return sums


@njit(cache=True, nogil=True, fastmath=True)
def _node_sums(
    rows: NDArray, scores: Floats, row_cuts: Floats, column_cuts: Floats, sums: Floats
) -> None:
    for row in rows:
        for graph in range(len(row_cuts)):
            own, degree, energy = row_cuts[graph, row], 0.0, 0.0
            for node in range(scores.shape[1]):
                score = scores[row, node]
                linked = np.float64(score >= min(own, column_cuts[graph, node]))
                degree += linked
                energy += linked * score * score
            sums[0, graph, row], sums[1, graph, row] = degree, energy


@njit(cache=True, nogil=True, fastmath=True)
def _common_sums(
    pairs: NDArray,
    scores: Floats,
    row_cuts: Floats,
    column_cuts: Floats,
    shares: Floats,
    first: NDArray,
    second: NDArray,
    sums: Floats,
) -> None:
    """The inner loop has no branch, so the compiler gives it to the vector units."""
    # A run of pairs keeps its rows in the cache while the graphs take their turns.
    for start in range(0, len(pairs), 8):
        for graph in range(len(row_cuts)):
            cuts, plain, weighted = column_cuts[graph], shares[0, graph], shares[1, graph]
            for pair in pairs[start : start + 8]:
                left, left_cut = scores[first[pair]], row_cuts[graph, first[pair]]
                right, right_cut = scores[second[pair]], row_cuts[graph, second[pair]]
                common = adamic = inner = weighted_adamic = np.float32(0)
                for node in range(len(cuts)):
                    a, b, cut = left[node], right[node], cuts[node]
                    both = np.float32((a >= min(left_cut, cut)) & (b >= min(right_cut, cut)))
                    common += both
                    adamic += both * plain[node]
                    inner += both * (a * b)
                    weighted_adamic += both * weighted[node]
                sums[graph, 0, pair], sums[graph, 1, pair] = common, adamic
                sums[graph, 2, pair], sums[graph, 3, pair] = inner, weighted_adamic
