"""Relational features that mean the same whichever extractor made the vectors."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from graphmine.relational.graphs import knn_graph
from graphmine.relational.neighbourhood import Overlap, node_sums, overlap
from graphmine.relational.neighbours import Indices, listed, pair_dots
from graphmine.relational.paths import by_length, n_step_markov, shortest_path
from graphmine.scoring.space import Floats, Labels, Points, unit_length

Columns = dict[str, NDArray]

NEIGHBOURS = 20
_STRONG_SNORM = 3.0  # where an edge has half its full weight in the neighbour average
_WALK_STEPS, _WALK_FLOOR = 3, 0.05
_PATH_LIMIT = 3.0  # two likely edges


class SimilarityGraph:
    """Each utterance joined to its nearest neighbours, as `neighbours.nearest` lists them."""

    def __init__(self, points: Points, indices: Indices, cosines: Floats) -> None:
        self.points, self.indices, self.cosines = points, indices, cosines
        self.union = knn_graph(indices, cosines)

    @cached_property
    def _overlaps(self) -> list[Callable[[Labels, Labels], Overlap]]:
        graphs = self.union, knn_graph(self.indices, self.cosines, mutual=True)
        return [partial(overlap, graph, nodes=node_sums(graph)) for graph in graphs]

    @cached_property
    def averaged(self) -> Floats:
        """Each vector with its strong neighbours added."""
        rows = np.arange(len(self.indices))[:, None]
        weights = expit(2 * (self.points.snorm(self.cosines, rows, self.indices) - _STRONG_SNORM))
        averaged = listed(self.indices, weights, len(rows)) @ self.points.unit
        averaged += self.points.unit
        return unit_length(averaged)

    def lighten(self) -> None:
        """Free what `features` built. It is built again on next need."""
        for name in "_overlaps", "averaged":
            vars(self).pop(name, None)

    def edges(self) -> tuple[Labels, Labels]:
        first, second = self.union.tocoo().coords
        return first[first < second], second[first < second]

    def batches(self, pairs: int) -> list[slice]:
        """A batch bounds the memory, but its kernels set up arrays of the graph's size."""
        size = max(len(self.indices) // 2, 1 << 17)
        return [slice(start, min(start + size, pairs)) for start in range(0, pairs, size)]

    def features(self, first: Labels, second: Labels) -> Columns:
        points = self.points
        cosine = pair_dots(points.unit, points.unit, first, second)
        union, mutual = (measure(first, second) for measure in self._overlaps)
        ranks = [np.log(_ranks(self.indices, *pair)) for pair in ((first, second), (second, first))]
        best, last = (
            [(cosine - self.cosines[side, place]) / points.spread[side] for side in (first, second)]
            for place in (0, -1)
        )
        return {
            "cosine": cosine,
            "snorm": points.snorm(cosine, first, second),
            **both_sides("log_rank", *ranks),
            **both_sides("below_nearest", *best),
            "above_last_neighbour": last[0] + last[1],
            "common_neighbours": union.common / NEIGHBOURS,
            "jaccard": union.jaccard,
            "adamic": union.adamic / NEIGHBOURS,
            "mutual_jaccard": mutual.jaccard,
            "averaged_cosine": pair_dots(self.averaged, self.averaged, first, second),
            "few_utterances": np.full(len(first), len(self.indices) ** -0.5),
        }


class Paths:
    """Shortest path and NSM over edges that hold the probability of one speaker."""

    def __init__(self, links: csr_array) -> None:
        lengths = csr_array((1 - np.log(links.data), links.indices, links.indptr), links.shape)
        self._links, self._lengths = links, by_length(lengths)

    def features(self, first: Labels, second: Labels) -> Columns:
        path = shortest_path(self._lengths, first, second, _PATH_LIMIT, ordered=True)[0]
        visits = n_step_markov(self._links, first, second, _WALK_STEPS, _WALK_FLOOR)
        return {"shortest_path": 2**-path, "nsm": np.sqrt(visits)}


def both_sides(name: str, one: NDArray, other: NDArray) -> Columns:
    """Order a value of each side, so that swapping the sides changes nothing."""
    return {f"{name}_min": np.minimum(one, other), f"{name}_max": np.maximum(one, other)}


def table(columns: Columns) -> Floats:
    """Stack features as (pairs, features)."""
    return np.array(list(columns.values()), np.float32).T


@njit(cache=True, nogil=True)
def _ranks(indices: Indices, first: Labels, second: Labels) -> Floats:
    """Where `second` stands among the neighbours of `first`, from 1."""
    ranks = np.full(len(first), 2 * NEIGHBOURS, np.float32)
    for pair in range(len(first)):
        for place in range(indices.shape[1]):
            if indices[first[pair], place] == second[pair]:
                ranks[pair] = place + 1
                break
    return ranks
