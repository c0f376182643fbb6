"""What the neighbours of a pair's two nodes have in common (Karam et al., section 4.1).

Each function takes a symmetric graph and the pairs' nodes. A pair costs one node's degree.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphmine.relational.graphs import row_sums
from graphmine.relational.threads import in_threads

Values = NDArray[np.float64]


class Overlap(NamedTuple):
    """Sums over each pair's neighbours, from which the eight features follow.

    A node's energy is the squared norm of its edges' weights.
    """

    common: Values
    adamic: Values
    inner: Values
    weighted_adamic: Values
    first_degree: Values
    second_degree: Values
    first_energy: Values
    second_energy: Values

    @property
    def jaccard(self) -> Values:
        return ratio(self.common, self.first_degree + self.second_degree - self.common)

    @property
    def inner_by_product(self) -> Values:
        return ratio(self.inner, np.sqrt(self.first_energy * self.second_energy))

    @property
    def inner_by_sum(self) -> Values:
        return ratio(self.inner, np.sqrt(self.first_energy) + np.sqrt(self.second_energy))

    @property
    def landmark(self) -> Values:
        return np.sqrt(np.maximum(self.first_energy + self.second_energy - 2 * self.inner, 0))


def overlap(
    graph: csr_array, first: NDArray, second: NDArray, nodes: tuple[Values, Values] | None = None
) -> Overlap:
    """Everything that the features need, in one pass. `nodes` are the graph's `node_sums`."""
    degree, energy = nodes or node_sums(graph)
    shares = np.column_stack([adamic_share(degree), weighted_adamic_share(energy)])
    sums = np.zeros((4, len(first)))
    edges = graph.indptr, graph.indices, graph.data
    in_threads(_overlap, np.argsort(first, kind="stable"), *edges, shares, first, second, sums)
    return Overlap._make([*sums, degree[first], degree[second], energy[first], energy[second]])


def common_neighbours(graph: csr_array, first: NDArray, second: NDArray) -> Values:
    return overlap(graph, first, second).common


def jaccard(graph: csr_array, first: NDArray, second: NDArray) -> Values:
    """Common neighbours as a share of all the neighbours of the two."""
    return overlap(graph, first, second).jaccard


def adamic_adar(graph: csr_array, first: NDArray, second: NDArray) -> Values:
    """Common neighbours, each weighted by 1 / log(degree)."""
    return overlap(graph, first, second).adamic


def node_sums(graph: csr_array) -> tuple[Values, Values]:
    """Each node's degree and energy."""
    return np.diff(graph.indptr).astype(np.float64), row_sums(graph, graph.data**2)


@njit(cache=True, nogil=True)
def adamic_share(degree: Values) -> Values:
    """A neighbour of two nodes has two edges at least; the floor is for a node and itself."""
    return 1 / np.log(np.maximum(degree, 2.0))


@njit(cache=True, nogil=True)
def weighted_adamic_share(energy: Values) -> Values:
    """The paper's 1 / log(norm) has a pole at 1 and is negative below it, so 2 is added."""
    return 1 / np.log(2 + np.sqrt(np.maximum(energy, 0.0)))


def ratio(above: Values, below: Values) -> Values:
    """Divide, and give 0 for a node with no edges."""
    return np.divide(above, below, out=np.zeros(len(above)), where=below > 0)


@njit(cache=True, nogil=True)
def _overlap(
    pairs: NDArray,
    starts: NDArray,
    neighbours: NDArray,
    weights: NDArray,
    shares: Values,
    first: NDArray,
    second: NDArray,
    sums: Values,
) -> None:
    marked_by = np.full(len(shares), -1, np.int32)
    mark = np.zeros(len(shares), np.float32)
    source = -1
    for pair in pairs:
        if first[pair] != source:
            source = first[pair]
            for edge in range(starts[source], starts[source + 1]):
                marked_by[neighbours[edge]], mark[neighbours[edge]] = source, weights[edge]
        common = adamic = inner = weighted_adamic = 0.0
        for edge in range(starts[second[pair]], starts[second[pair] + 1]):
            node = neighbours[edge]
            if marked_by[node] == source:
                common += 1
                adamic += shares[node, 0]
                inner += np.float64(mark[node]) * weights[edge]
                weighted_adamic += shares[node, 1]
        sums[0, pair], sums[1, pair] = common, adamic
        sums[2, pair], sums[3, pair] = inner, weighted_adamic
