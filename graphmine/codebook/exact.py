"""The maximum common induced subgraph of small graphs, by branch and bound.

The bound is that of McSplit (McCreesh, Prosser and Trimble 2017). Vertices that stand in the same
relation to every pair chosen so far form a class, and can only be paired within it, so a class
adds at most as many pairs as its smaller side has vertices.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from graphmine.codebook.graphs import Adjacency, Mapping, as_mapping

MOST_VERTICES = 24  # The time grows exponentially.


def maximum_common_subgraph(first: Adjacency, second: Adjacency) -> Mapping:
    if max(len(first), len(second)) > MOST_VERTICES:
        raise ValueError(f"The exact search takes at most {MOST_VERTICES} vertices.")
    # Vertices of high degree come first: they split the classes most evenly.
    orders = [np.argsort(-graph.sum(axis=1), kind="stable") for graph in (first, second)]
    rows = [
        graph[np.ix_(order, order)] @ (1 << np.arange(len(graph)))
        for graph, order in zip((first, second), orders, strict=True)
    ]
    found = as_mapping(_branch_and_bound(*rows))
    partners = np.full(len(first), -1)
    partners[orders[0][found[:, 0]]] = orders[1][found[:, 1]]
    return as_mapping(partners)


@numba.njit(cache=True, nogil=True)
def _branch_and_bound(first: NDArray, second: NDArray) -> NDArray:
    """Sets of vertices are the bits of an integer. Level d of each array is for d chosen pairs."""
    levels = len(first) + 2
    classes = np.zeros((levels, levels, 2), np.int64)
    counts, untried = np.zeros(levels, np.int64), np.zeros(levels, np.int64)
    chosen = np.zeros((levels, 2), np.int64)
    best, record = np.full(len(first), -1), 0
    classes[0, 0, 0], classes[0, 0, 1] = (1 << len(first)) - 1, (1 << len(second)) - 1
    counts[0], depth = 1, 0
    while depth >= 0:
        bound, tightest, least = depth, -1, 64
        for index in range(counts[depth]):
            left, right = _size(classes[depth, index, 0]), _size(classes[depth, index, 1])
            bound += min(left, right)
            if left and max(left, right) < least:
                tightest, least = index, max(left, right)
        # While a vertex's partners are being tried it is out of its class, and may add one more.
        if bound + (untried[depth] != 0) <= record:
            untried[depth] = 0
            depth -= 1
            continue
        if not untried[depth]:
            lowest = classes[depth, tightest, 0] & -classes[depth, tightest, 0]
            classes[depth, tightest, 0] ^= lowest
            chosen[depth, 0], untried[depth] = _size(lowest - 1), classes[depth, tightest, 1]
        partner = untried[depth] & -untried[depth]
        untried[depth] ^= partner
        chosen[depth, 1] = _size(partner - 1)
        near_left, near_right = first[chosen[depth, 0]], second[chosen[depth, 1]]
        count = 0
        for index in range(counts[depth]):
            for flip in (0, -1):
                left = classes[depth, index, 0] & (near_left ^ flip)
                right = classes[depth, index, 1] & (near_right ^ flip) & ~partner
                if left and right:
                    classes[depth + 1, count, 0], classes[depth + 1, count, 1] = left, right
                    count += 1
        depth += 1
        counts[depth] = count
        if depth > record:
            record = depth
            best[:] = -1
            for level in range(depth):
                best[chosen[level, 0]] = chosen[level, 1]
    return best


@numba.njit(cache=True, forceinline=True)
def _size(bits: int) -> int:
    size = 0
    while bits:
        bits &= bits - 1
        size += 1
    return size
