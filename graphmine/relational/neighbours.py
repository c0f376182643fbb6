"""Each utterance's nearest neighbours, with no N-by-N matrix."""

from functools import partial

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphmine.relational.threads import in_threads

Indices = NDArray[np.int32]
Scores = NDArray[np.float32]

EXACT_UP_TO = 20_000
_TILE = 1024  # A tile of scores stays in the processor's cache.
_RUN = 32  # scores that are tested against a row's floor at once
_PAIRS = 16_384  # Fewer dot products are not worth a thread.
_PROBES = 24
_KMEANS_ROUNDS, _KMEANS_SAMPLE = 4, 64


def nearest(unit_vectors: Scores, k: int) -> tuple[Indices, Scores]:
    """Return each row's k most similar other rows and their cosines, best first: (n, k) each.

    Above `EXACT_UP_TO` rows, each is compared only with those in the cells nearest to it.
    """
    n = len(unit_vectors)
    vectors = np.ascontiguousarray(unit_vectors, np.float32)
    heaps = _empty(n, max(min(k, n - 1), 0))
    if n > EXACT_UP_TO:
        _search_cells(vectors, *heaps)
        _offer_back(heaps[0].copy(), heaps[1].copy(), *heaps)
    # Exact search also serves any row whose cells were too small.
    short = np.flatnonzero((heaps[0] < 0).any(axis=1)).astype(np.int32)
    heaps[0][short], heaps[1][short] = -1, -np.inf
    _search(vectors, short, vectors, np.arange(n, dtype=np.int32), *heaps)
    return _best_first(*heaps)


def nearest_in(queries: Scores, base: Scores, k: int) -> tuple[Indices, Scores]:
    """Return each query's k most similar rows of `base`, and their cosines, best first."""
    indices, scores = _empty(len(queries), min(k, len(base)))
    # Numbered after the queries, so that none is taken for a query itself.
    rows, names = np.split(np.arange(len(queries) + len(base), dtype=np.int32), [len(queries)])
    _search(queries, rows, base, names, indices, scores)
    return _best_first(indices - np.int32(len(queries)), scores)


def like_with_like(vectors: Scores) -> NDArray[np.intp]:
    """An order of the rows that puts neighbours close in memory, where it outgrows the caches."""
    if len(vectors) <= EXACT_UP_TO:
        return np.arange(len(vectors))
    centres = _kmeans(vectors, int(len(vectors) ** 0.5 / 2))
    return np.argsort(nearest_in(vectors, centres, 1)[0][:, 0], kind="stable")


def extend(unit_vectors: Scores, indices: Indices, scores: Scores) -> tuple[Indices, Scores]:
    """Bring the neighbours of the first rows up to date with the rows that follow them."""
    old, rows = len(indices), np.arange(len(unit_vectors), dtype=np.int32)
    # Worst first is a valid heap.
    new = _empty(len(rows) - old, indices.shape[1])
    heaps = np.vstack([indices[:, ::-1], new[0]]), np.vstack([scores[:, ::-1], new[1]])
    _search(unit_vectors, rows[old:], unit_vectors, rows, *heaps)
    _search(unit_vectors, rows[:old], unit_vectors[old:], rows[old:], *heaps)
    return _best_first(*heaps)


def pair_dots(left: Scores, right: Scores, first: NDArray, second: NDArray) -> Scores:
    """Return the dot product of `left[first]` and `right[second]`, pair by pair."""
    dots = np.empty(len(first), np.float32)
    arguments = left, right, *(np.ascontiguousarray(side, np.int32) for side in (first, second))
    in_threads(_dots, np.arange(0, len(first), _PAIRS), *arguments, dots)
    return dots


def _search(
    queries: Scores, rows: Indices, base: Scores, names: Indices, indices: Indices, scores: Scores
) -> None:
    """Offer every row of `base`, under its name, to these rows of `queries`."""
    scan = partial(_scan, queries=queries, base=base, names=names, heaps=(indices, scores))
    if len(rows) * len(base) < 16 * _TILE**2:
        scan(rows)
    else:
        in_threads(scan, rows)  # type: ignore[arg-type]


def _scan(
    rows: Indices, queries: Scores, base: Scores, names: Indices, heaps: tuple[Indices, Scores]
) -> None:
    for top in range(0, len(rows), _TILE):
        some = rows[top : top + _TILE]
        block = queries[some]
        for left in range(0, len(base), _TILE):
            _offer(block @ base[left : left + _TILE].T, some, names[left : left + _TILE], *heaps)


def _search_cells(vectors: Scores, indices: Indices, scores: Scores) -> None:
    """Search an inverted file: spherical k-means cells, of which each row probes the nearest."""
    centres = _kmeans(vectors, int(2 * len(vectors) ** 0.5))
    probes = nearest_in(vectors, centres, _PROBES)[0]
    members = _by_cell(probes[:, :1], len(centres))

    def search(rows: Indices) -> None:
        # The own cell comes first: it raises a row's floor, so that few later scores pass it.
        for cells in probes[rows, :1], probes[rows, 1:]:
            for visitors, names in zip(_by_cell(cells, len(centres)), members, strict=True):
                _scan(rows[visitors], vectors, vectors[names], names, (indices, scores))

    in_threads(search, np.concatenate(members))


def _by_cell(cells: Indices, count: int) -> list[Indices]:
    """For each cell, the rows that list it."""
    listing = listed(cells, np.ones(cells.shape, bool), count).tocsc()
    return np.split(listing.indices.astype(np.int32), listing.indptr[1:-1])


def listed(indices: Indices, values: NDArray, columns: int) -> csr_array:
    """The sparse matrix with `values` at each row's `indices`."""
    starts = np.arange(len(indices) + 1, dtype=np.int32) * indices.shape[1]
    return csr_array((values.ravel(), indices.ravel(), starts), (len(indices), columns))


def _kmeans(vectors: Scores, count: int) -> Scores:
    sample = vectors[np.random.default_rng(0).permutation(len(vectors))[: _KMEANS_SAMPLE * count]]
    centres = sample[:count]
    for _ in range(_KMEANS_ROUNDS):
        cells = nearest_in(sample, centres, 1)[0]
        centres = centres + listed(cells, np.ones(cells.shape, np.float32), count).T @ sample
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + np.float32(1e-12)
    return centres


def _empty(n: int, k: int) -> tuple[Indices, Scores]:
    return np.full((n, k), -1, np.int32), np.full((n, k), -np.inf, np.float32)


def _best_first(indices: Indices, scores: Scores) -> tuple[Indices, Scores]:
    order = np.argsort(-scores, axis=1)
    return np.take_along_axis(indices, order, 1), np.take_along_axis(scores, order, 1)


@njit(cache=True, nogil=True, fastmath=True)
def _dots(
    starts: NDArray, left: Scores, right: Scores, first: Indices, second: Indices, dots: Scores
) -> None:
    for start in starts:
        for pair in range(start, min(start + _PAIRS, len(dots))):
            one, other, total = left[first[pair]], right[second[pair]], np.float32(0)
            for axis in range(len(one)):
                total += one[axis] * other[axis]
            dots[pair] = total


@njit(cache=True, nogil=True)
def _offer(tile: Scores, rows: Indices, names: Indices, indices: Indices, scores: Scores) -> None:
    """Offer a tile's scores to the min-heaps of its rows."""
    for r in range(len(rows)):
        row = rows[r]
        floor = scores[row, 0]
        for start in range(0, len(names), _RUN):
            run, above = tile[r, start : start + _RUN], np.int32(0)
            for c in range(len(run)):  # With no branch, this loop runs on vector registers.
                above |= np.int32(run[c] > floor)
            if above:
                for c in range(len(run)):
                    if run[c] > floor and names[start + c] != row:
                        floor = _replace_worst(indices, scores, row, names[start + c], run[c])


@njit(cache=True, nogil=True)
def _offer_back(found: Indices, cosines: Scores, indices: Indices, scores: Scores) -> None:
    """Offer each row to its neighbours, which may have missed it."""
    for row in range(len(found)):
        for place in range(found.shape[1]):
            other, score = found[row, place], cosines[row, place]
            if other >= 0 and score > scores[other, 0] and row not in indices[other]:
                _replace_worst(indices, scores, other, row, score)


@njit(cache=True, nogil=True, inline="always")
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
