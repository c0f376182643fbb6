"""Each utterance's nearest neighbours, with no N-by-N matrix."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from graphmine.relational.threads import in_threads

Indices = NDArray[np.int32]
Scores = NDArray[np.float32]

_TILE = 1024  # A tile of scores stays in the processor's cache.


def nearest(unit_vectors: Scores, k: int) -> tuple[Indices, Scores]:
    """Return each row's k most similar other rows and their cosines, best first: (n, k) each."""
    n = len(unit_vectors)
    vectors = np.ascontiguousarray(unit_vectors, np.float32)
    indices, scores = _empty(n, max(min(k, n - 1), 0))
    rows = np.arange(n, dtype=np.int32)
    for top in range(0, n if indices.size else 0, _TILE):
        for left in range(top, n, _TILE):
            down, across = slice(top, top + _TILE), slice(left, left + _TILE)
            tile = vectors[down] @ vectors[across].T
            _offer(tile, rows[down], rows[across], indices, scores, left > top)
    return _best_first(indices, scores)


def nearest_in(queries: Scores, base: Scores, k: int) -> tuple[Indices, Scores]:
    """Return each query's k most similar rows of `base`, and their cosines, best first."""
    indices, scores = _empty(len(queries), min(k, len(base)))
    rows = np.arange(len(queries) + len(base), dtype=np.int32)
    for top in range(0, len(queries), _TILE):
        down = slice(top, min(top + _TILE, len(queries)))
        for left in range(0, len(base), _TILE):
            tile = queries[down] @ base[left : left + _TILE].T
            columns = rows[len(queries) + left :][:_TILE]  # numbered so that none is a query
            _offer(tile, rows[down], columns, indices, scores, False)
    return _best_first(indices - np.int32(len(queries)), scores)


def pair_dots(left: Scores, right: Scores, first: NDArray, second: NDArray) -> Scores:
    """Return the dot product of `left[first]` and `right[second]`, pair by pair."""
    dots = np.empty(len(first), np.float32)
    arguments = left, right, first.astype(np.int32), second.astype(np.int32), dots
    if len(first) < 50_000:
        _dots(np.arange(len(first)), *arguments)
    else:
        in_threads(_dots, np.arange(len(first)), *arguments)
    return dots


@njit(cache=True, nogil=True, fastmath=True)
def _dots(
    pairs: NDArray, left: Scores, right: Scores, first: Indices, second: Indices, dots: Scores
) -> None:
    for pair in pairs:
        one, other, total = left[first[pair]], right[second[pair]], np.float32(0)
        for axis in range(len(one)):
            total += one[axis] * other[axis]
        dots[pair] = total


def _empty(n: int, k: int) -> tuple[Indices, Scores]:
    return np.full((n, k), -1, np.int32), np.full((n, k), -np.inf, np.float32)


def _best_first(indices: Indices, scores: Scores) -> tuple[Indices, Scores]:
    order = np.argsort(-scores, axis=1)
    return np.take_along_axis(indices, order, 1), np.take_along_axis(scores, order, 1)


@njit(cache=True, nogil=True)
def _offer(
    tile: Scores, rows: Indices, columns: Indices, indices: Indices, scores: Scores, both: bool
) -> None:
    """Offer a tile's scores to the min-heaps of its rows and, if `both`, of its columns."""
    floors = np.full(len(columns), np.inf, np.float32)
    if both:
        for c in range(len(columns)):
            floors[c] = scores[columns[c], 0]
    for r in range(len(rows)):
        row = rows[r]
        floor = scores[row, 0]
        for c in range(len(columns)):
            score = tile[r, c]
            if score > floor and columns[c] != row:
                floor = _replace_worst(indices, scores, row, columns[c], score)
            if score > floors[c]:
                floors[c] = _replace_worst(indices, scores, columns[c], row, score)


@njit(cache=True, nogil=True)
def _replace_worst(indices: Indices, scores: Scores, row: int, index: int, score: float) -> float:
    """Put a neighbour in the place of the row's worst, and return the score that is now worst."""
    k = scores.shape[1]
    hole = 0
    while 2 * hole + 1 < k:
        child = 2 * hole + 1
        if child + 1 < k and scores[row, child + 1] < scores[row, child]:
            child += 1
        if scores[row, child] >= score:
            break
        indices[row, hole], scores[row, hole] = indices[row, child], scores[row, child]
        hole = child
    indices[row, hole], scores[row, hole] = index, score
    return scores[row, 0]
