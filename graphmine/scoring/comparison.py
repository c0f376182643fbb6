"""Pairs of vectors to score, and all else that their scores may depend on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from graphmine.scoring.backend import Vectors, centred, pair_scores
from graphmine.scoring.normalisation import cohort_statistics, snorm


@dataclass(frozen=True, eq=False)
class Comparison:
    """`first` and `second` number rows of `vectors`, all of which are usable.

    With no `background` the task is mining, and `vectors` are the graph. With one it is
    recognition, and each pair is put alone into the background's graph.
    """

    vectors: Vectors
    first: NDArray[np.intp]
    second: NDArray[np.intp]
    background: Vectors | None = None
    cohort: Vectors | None = None

    @property
    def task(self) -> str:
        return "mining" if self.background is None else "recognition"

    @property
    def graph(self) -> Vectors:
        return self.vectors if self.background is None else self.background

    @property
    def population(self) -> Vectors:
        """What the vectors are centred on and S-normed against."""
        return self.graph if self.cohort is None else self.cohort

    @cached_property
    def unit(self) -> Vectors:
        return centred(self.vectors, self.population)

    def cosine(self) -> Vectors:
        return pair_scores(self.unit, self.first, self.second)

    def snorm(self) -> Vectors:
        statistics = cohort_statistics(self.unit, centred(self.population))
        return snorm(self.cosine(), self.first, self.second, statistics)
