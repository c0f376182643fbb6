"""Which codeword of one graph stands for which of the other: a common induced subgraph."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from graphmine.codebook.exact import MOST_VERTICES, maximum_common_subgraph
from graphmine.codebook.graphs import Adjacency, CodebookGraph, Mapping, Words
from graphmine.codebook.search import local_search

FREE_MOVES = 5000
ANCHORED_MOVES = 100


def free_pairing(first: CodebookGraph, second: CodebookGraph) -> Mapping:
    """The paper's: any codeword may pair with any other. Exact for small graphs."""
    if first.words.tobytes() > second.words.tobytes():  # So that the order does not matter.
        turned = free_pairing(second, first)[:, ::-1]
        return turned[np.argsort(turned[:, 0])]
    start = None
    if len(first.words) == len(second.words):
        start = likeliest_partners(distance_profiles(first.words), distance_profiles(second.words))
    found = local_search(first.adjacency, second.adjacency, FREE_MOVES, start=start)
    if max(len(first.words), len(second.words)) > MOST_VERTICES:
        return found
    return max(found, maximum_common_subgraph(first.adjacency, second.adjacency), key=len)


def anchored_pairing(first: CodebookGraph, second: CodebookGraph) -> Mapping:
    """A codeword may pair only with the one that was adapted from the same background word."""
    twins = np.eye(len(first.words), dtype=bool)
    return local_search(
        first.adjacency, second.adjacency, ANCHORED_MOVES, allowed=twins, start=np.argwhere(twins)
    )


def distance_profiles(words: Words) -> NDArray[np.float64]:
    """Each codeword's sorted distances to the rest: unchanged by rotation, scaling and shift."""
    distances = np.sort(cdist(words, words), axis=1)
    return distances / (distances.mean() or 1)


def walk_profiles(graph: Adjacency) -> NDArray[np.float64]:
    """For a graph with no codewords: each vertex's count of short walks, and of closed ones."""
    powers = [np.linalg.matrix_power(graph.astype(float), length) for length in range(1, 6)]
    return np.log1p([[power.sum(axis=1), power.diagonal()] for power in powers]).reshape(10, -1).T


def likeliest_partners(first: NDArray, second: NDArray) -> Mapping:
    """Match two sets of profiles one to one, the closest pair first: a start for the search.

    From a random start it finds little more of a shuffled copy than of a stranger.
    """
    costs = cdist(first, second, "sqeuclidean")
    rows, columns = linear_sum_assignment(costs)
    return np.column_stack([rows, columns])[np.argsort(costs[rows, columns], kind="stable")]
