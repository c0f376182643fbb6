"""A second opinion on doubtful pairs, from their codebooks."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from graphmine.codebook.background import Background
from graphmine.codebook.graphs import CodebookGraph, Words
from graphmine.codebook.hybrid import Match, match_anchored
from graphmine.scoring.normalisation import cohort_statistics, snorm

PATH = Path(__file__).with_name("reranker.json")
MOST_PAIRS = 1000
COHORT = 500
LEAST_SECONDS = 5.0
_FEW = 30  # A cohort of this size has half the say of a large one.
_MOST_CHANGE = 3.0


class Opinion(NamedTuple):
    """On some pairs. `evidence` has a row for each: its S-normed hybrid score, and -D_MCS."""

    matches: list[Match]
    evidence: NDArray[np.float64]
    trust: float

    @classmethod
    def of(cls, codebooks: Words, first: NDArray, second: NDArray, cohort: NDArray) -> Self:
        """`first`, `second` and `cohort` number the (n, words, features) `codebooks`."""
        graphs = {row: CodebookGraph.of(codebooks[row]) for row in np.union1d(first, second)}
        matches = [match_anchored(graphs[a], graphs[b]) for a, b in zip(first, second, strict=True)]
        mcs, hybrid = np.transpose([match[1:] for match in matches])
        # The cohort is scored without graphs, which is much the same and costs next to nothing.
        directions = Background.packaged().directions(codebooks)
        normed = snorm(1 - hybrid, first, second, cohort_statistics(directions, directions[cohort]))
        trust = len(cohort) ** 2 / (len(cohort) ** 2 + _FEW**2)
        return cls(matches, np.column_stack([normed, -mcs]), trust)


@dataclass(frozen=True)
class Reranker:
    """`expected` is how each kind of evidence grows with the ranker's score; `weights` is what
    the rest of it is worth, in log-likelihood ratio."""

    expected: list[float]
    weights: list[float]

    @classmethod
    def packaged(cls) -> Self:
        return cls(**json.loads(PATH.read_text()))

    def changes(self, opinion: Opinion, scores: NDArray) -> NDArray[np.float64]:
        """What to add to each pair's score.

        Only how a pair differs from the other doubtful ones counts. A microphone or language
        that a whole collection shares then moves no score.
        """
        news = (opinion.evidence - np.outer(scores, self.expected)) @ self.weights
        return opinion.trust * (news - news.mean()).clip(-_MOST_CHANGE, _MOST_CHANGE)
