"""Sparse, undirected similarity graphs (Karam et al., section 3)."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

# Copies of one vector are this far apart, so that the edge between them has a length.
LEAST_DISTANCE = 1e-3


def knn_graph(indices: NDArray, scores: NDArray, *, mutual: bool = False) -> csr_array:
    """Join two nodes if either (or, with `mutual`, each) lists the other. Edges hold the score.

    `indices` and `scores` are (n, k), as `neighbours.nearest` gives them. An index of -1 is a gap.
    """
    n = len(indices)
    listed = indices >= 0
    starts = np.append(0, np.cumsum(listed.sum(axis=1))).astype(np.int32)
    # SciPy drops an edge of zero, and its maximum would drop a negative one.
    lifted = scores[listed].astype(np.float64) + 4
    one_way = csr_array((lifted, indices[listed], starts), shape=(n, n))
    back = one_way.T.tocsr()
    one_way = back.T.tocsr()  # Transposing twice sorts each row in linear time.
    graph = one_way.minimum(back) if mutual else one_way.maximum(back)
    graph.data = (graph.data - 4).astype(np.float32)
    return graph


def epsilon_graph(scores: NDArray[np.float32], floor: float) -> csr_array:
    """Keep the entries of a dense matrix of scores that are above `floor`."""
    linked = scores > np.float32(floor)
    starts = np.append(0, np.cumsum(np.count_nonzero(linked, axis=1))).astype(np.int32)
    columns = np.broadcast_to(np.arange(scores.shape[1], dtype=np.int32), scores.shape)
    return csr_array((scores[linked], columns[linked], starts), shape=scores.shape)


def distance(scores: NDArray) -> NDArray:
    """The Euclidean distance between unit vectors with these dot products (equation 3)."""
    return np.sqrt(np.maximum(2 - 2 * scores, LEAST_DISTANCE**2))


def distance_graph(graph: csr_array) -> csr_array:
    """The same edges, each holding its length in the place of its cosine."""
    return csr_array((distance(graph.data), graph.indices, graph.indptr), shape=graph.shape)


def row_sums(graph: csr_array, values: NDArray) -> NDArray[np.float64]:
    """Sum, for each node, a value that each of its edges has."""
    sums = np.zeros(graph.shape[0])
    linked = np.diff(graph.indptr) > 0
    sums[linked] = np.add.reduceat(values, graph.indptr[:-1][linked], dtype=np.float64)
    return sums
