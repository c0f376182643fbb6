"""Shortest paths and N-step Markov walks on a sparse graph (Karam et al., section 4.2).

Both take a symmetric graph whose edges hold distances, and search only around each pair.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphmine.relational.graphs import row_sums
from graphmine.relational.threads import in_threads

Values = NDArray[np.float64]

NSM_STEPS = 15

# For the heap's steps, where counting references to the arrays would triple the cost.
_uncounted = njit(cache=True, _nrt=False)  # type: ignore[call-overload]


def shortest_path(
    graph: csr_array, first: NDArray, second: NDArray, limit: float = np.inf, ordered: bool = False
) -> tuple[Values, Values]:
    """The length of each pair's shortest weighted path, and its number of edges.

    Both are infinite where no path is shorter than `limit`, which also bounds the search.
    An `ordered` graph is `by_length` already.
    """
    graph = graph if ordered else by_length(graph)
    low, high = np.minimum(first, second), np.maximum(first, second)
    found = np.full((2, len(low)), np.inf)
    edges = graph.indptr, graph.indices, graph.data
    in_threads(_dijkstra, np.argsort(low, kind="stable"), *edges, low, high, float(limit), found)
    return found[0], found[1]


def n_step_markov(
    graph: csr_array, first: NDArray, second: NDArray, steps: int = NSM_STEPS, floor: float = 0.0
) -> Values:
    """Expected visits to one node of a walk from the other: the mean of the two directions.

    A walk takes an edge in proportion to what it holds. Where it is at a node with a chance below
    `floor`, it ends there: that bounds a node's cost by steps / floor, whatever the graph's size.
    """
    sources, targets = np.append(first, second), np.append(second, first)
    visits = np.zeros(len(sources))
    edges = graph.indptr, graph.indices, graph.data, row_sums(graph, graph.data)
    order = np.argsort(sources, kind="stable")
    in_threads(_walk, order, *edges, sources, targets, steps, float(floor), visits)
    return visits.reshape(2, -1).mean(axis=0)


def by_length(graph: csr_array) -> csr_array:
    """The same graph with each node's edges from the shortest to the longest."""
    neighbours, lengths = graph.indices.copy(), graph.data.copy()
    in_threads(_sort_edges, np.arange(graph.shape[0]), graph.indptr, neighbours, lengths)
    return csr_array((lengths, neighbours, graph.indptr), shape=graph.shape)


@njit(cache=True, nogil=True)
def _sort_edges(nodes: NDArray, starts: NDArray, neighbours: NDArray, lengths: NDArray) -> None:
    for node in nodes:
        start, stop = starts[node], starts[node + 1]
        ends, row = neighbours[start:stop].copy(), lengths[start:stop].copy()
        if (row[1:] < row[:-1]).any():
            for place, edge in enumerate(np.argsort(row)):
                neighbours[start + place], lengths[start + place] = ends[edge], row[edge]


@njit(cache=True, nogil=True)
def _dijkstra(
    pairs: NDArray,
    starts: NDArray,
    neighbours: NDArray,
    lengths: NDArray,
    first: NDArray,
    second: NDArray,
    limit: float,
    found: Values,
) -> None:
    """Search from both ends, and leave a node's edges once they are too long to help."""
    n = len(starts) - 1
    far, hops = np.full((2, n), np.inf), np.zeros((2, n), np.int32)
    reached, reach = np.empty((2, n), np.int32), np.zeros(2, np.int64)
    # For each side, a binary heap of nodes by `far`, and each node's place in it.
    heap, place, size = np.empty((2, n), np.int32), np.empty((2, n), np.int32), np.zeros_like(reach)
    for pair in pairs:
        if first[pair] == second[pair]:
            found[0, pair] = found[1, pair] = 0
            continue
        for side in range(2):
            for i in range(reach[side]):
                far[side, reached[side, i]] = np.inf
            end = second[pair] if side else first[pair]
            heap[side, 0] = reached[side, 0] = end
            far[side, end] = hops[side, end] = 0
            size[side] = reach[side] = 1
        best, turn = limit, 0
        while size[0] and size[1] and far[0, heap[0, 0]] + far[1, heap[1, 0]] < best:
            # Both ends go first, as an end's edges may lead only outwards.
            side = turn if turn < 2 else int(size[1] < size[0])
            turn += 1
            node, rest = heap[side, 0], far[1 - side, heap[1 - side, 0]] if turn > 2 else 0.0
            size[side] -= 1
            _sink_last(heap, place, far, side, size[side])
            for edge in range(starts[node], starts[node + 1]):
                there, length = neighbours[edge], far[side, node] + lengths[edge]
                if length + rest >= best:
                    break
                if far[side, there] <= length:
                    continue
                if far[side, there] == np.inf:
                    reached[side, reach[side]], place[side, there] = there, size[side]
                    reach[side] += 1
                    size[side] += 1
                far[side, there], hops[side, there] = length, hops[side, node] + 1
                if length + far[1 - side, there] < best:
                    best = length + far[1 - side, there]
                    found[0, pair], found[1, pair] = best, hops[0, there] + hops[1, there]
                _rise(heap, place, far, side, there)


@_uncounted
def _sink_last(heap: NDArray, place: NDArray, far: Values, side: int, size: int) -> None:
    """Fill the top of the heap, now of `size` nodes, with the one that fell off its end."""
    last, hole = heap[side, size], 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        if child + 1 < size and far[side, heap[side, child + 1]] < far[side, heap[side, child]]:
            child += 1
        if far[side, heap[side, child]] >= far[side, last]:
            break
        heap[side, hole], place[side, heap[side, child]] = heap[side, child], hole
        hole = child
    heap[side, hole], place[side, last] = last, hole


@_uncounted
def _rise(heap: NDArray, place: NDArray, far: Values, side: int, node: int) -> None:
    hole = np.int64(place[side, node])
    while hole > 0:
        parent = heap[side, (hole - 1) >> 1]
        if far[side, parent] <= far[side, node]:
            break
        heap[side, hole], place[side, parent] = parent, hole
        hole = (hole - 1) >> 1
    heap[side, hole], place[side, node] = node, hole


@njit(cache=True, nogil=True, error_model="numpy")
def _walk(
    pairs: NDArray,
    starts: NDArray,
    neighbours: NDArray,
    weights: NDArray,
    strength: Values,
    sources: NDArray,
    targets: NDArray,
    steps: int,
    floor: float,
    visits: Values,
) -> None:
    n = len(strength)
    arriving, total, visited_from = np.zeros(n), np.zeros(n), np.full(n, -1, np.int32)
    here, chance, reached = np.empty(n, np.int32), np.empty(n), np.empty(n + 1, np.int32)
    source = -1
    for pair in pairs:
        if sources[pair] != source:
            source = sources[pair]
            here[0], chance[0], places = source, 1.0, 1
            for _ in range(steps):
                count = 0
                for i in range(places):
                    for edge in range(starts[here[i]], starts[here[i] + 1]):
                        node, flow = neighbours[edge], chance[i] / strength[here[i]] * weights[edge]
                        reached[count] = node
                        count += arriving[node] == 0 and flow > 0
                        arriving[node] += flow
                places = 0
                for node in reached[:count]:
                    if visited_from[node] != source:
                        visited_from[node], total[node] = source, 0
                    total[node] += arriving[node]
                    if arriving[node] >= floor:
                        here[places], chance[places] = node, arriving[node]
                        places += 1
                    arriving[node] = 0
        visits[pair] = total[targets[pair]] if visited_from[targets[pair]] == source else 0.0
