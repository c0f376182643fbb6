"""The undirected nearest-neighbour graph of a codebook (section 2.1)."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.floating]
"""(codewords, features)"""
Adjacency = NDArray[np.bool_]
"""Square and symmetric, with no loops."""
Mapping = NDArray[np.intp]
"""Rows of a vertex of the first graph and its partner in the second, ordered by the first."""

NEIGHBOURS = 8


class CodebookGraph(NamedTuple):
    words: Words
    adjacency: Adjacency

    @classmethod
    def of(cls, words: Words, neighbours: int = NEIGHBOURS) -> Self:
        """Join two codewords if either is among the other's nearest."""
        words = np.asarray(words, np.float64)
        distances = np.square(words[:, None] - words).sum(axis=2)
        np.fill_diagonal(distances, np.inf)
        nearest = np.argsort(distances, axis=1, kind="stable")[:, : min(neighbours, len(words) - 1)]
        directed = np.zeros(distances.shape, bool)
        np.put_along_axis(directed, nearest, True, axis=1)
        return cls(words, directed | directed.T)

    @property
    def edges(self) -> NDArray[np.intp]:
        """Rows of two vertices, the lower first."""
        return np.argwhere(np.triu(self.adjacency))


def as_mapping(partners: NDArray[np.integer]) -> Mapping:
    """From each first vertex's partner, or -1."""
    paired = np.flatnonzero(partners >= 0)
    return np.column_stack([paired, partners[paired]])
