"""The paper's four methods behind one interface: from cepstra to the scores of trials."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from graphmine.codebook.background import Background
from graphmine.codebook.baselines import AdaptedGmm, AdaptedVq
from graphmine.codebook.cepstra import kmeans_codebook
from graphmine.codebook.graphs import CodebookGraph
from graphmine.codebook.hybrid import Match, match_anchored, match_free
from graphmine.codebook.packaged import BASELINE_SIZES, GRAPH_SIZES, SIZE
from graphmine.embedding.tv.gmm import Floats
from graphmine.errors import GraphmineError
from graphmine.scoring.normalisation import CohortStatistics, snorm

FEWEST_WORDS, MOST_WORDS = 10, 256  # With fewer, eight neighbours make every graph complete.


class System(Protocol):
    def model(self, pieces: Sequence[Floats]) -> Any:
        """All that scoring needs of an utterance, from the cepstra of its pieces."""

    def score(self, enrol: Any, test: Any) -> float:
        """Higher is more alike."""

    @property
    def fewest_frames(self) -> int: ...


@dataclass(frozen=True)
class GraphSystem:
    method: str = "hybrid"
    anchored: bool = True
    size: int = SIZE

    def __post_init__(self) -> None:
        if self.anchored:
            _check_size(self.size, GRAPH_SIZES, "the anchored pairing")
        elif not FEWEST_WORDS <= self.size <= MOST_WORDS:
            raise GraphmineError(
                f"--size is from {FEWEST_WORDS} to {MOST_WORDS} for the free pairing, "
                f"not {self.size}."
            )

    @property
    def fewest_frames(self) -> int:
        return 1 if self.anchored else self.size

    def model(self, pieces: Sequence[Floats]) -> CodebookGraph:
        if not self.anchored:
            return CodebookGraph.of(kmeans_codebook(np.vstack(pieces), self.size))
        statistics = np.sum([self._background.statistics(piece) for piece in pieces], axis=0)
        return CodebookGraph.of(self._background.codebook(statistics))

    def match(self, enrol: CodebookGraph, test: CodebookGraph) -> Match:
        if self.anchored:
            return match_anchored(enrol, test)
        match = match_free(test, enrol)
        turned = match.pairs[np.argsort(match.pairs[:, 1]), ::-1]
        return match._replace(pairs=turned)

    def score(self, enrol: CodebookGraph, test: CodebookGraph) -> float:
        return 0 - getattr(self.match(enrol, test), self.method)

    @cached_property
    def _background(self) -> Background:
        return Background.packaged(self.size)


@dataclass(frozen=True)
class BaselineSystem:
    background: AdaptedGmm | AdaptedVq
    fewest_frames = 1

    def model(self, pieces: Sequence[Floats]) -> tuple:
        frames = np.vstack(pieces)
        return self.background.adapt(frames), frames, self.background.likeness(frames)

    def score(self, enrol: tuple, test: tuple) -> float:
        (adapted, _, _), (_, frames, usual) = enrol, test
        return adapted.likeness(frames) - usual


def system_for(method: str, anchored: bool = True, size: int = SIZE) -> System:
    if method in ("mcs", "hybrid"):
        return GraphSystem(method, anchored, size)
    _check_size(size, BASELINE_SIZES, f"--method {method}")
    return BaselineSystem((AdaptedGmm if method == "gmm" else AdaptedVq).packaged(size))


def score_pairs(
    score: Callable[[Any, Any], float],
    models: Sequence[Any],
    pairs: NDArray[np.intp],
    cohort: Sequence[Any] = (),
    progress: Callable[[Iterable, str, int], Iterable] = lambda items, what, total: items,
) -> NDArray[np.float64]:
    """Score rows of (enrol, test) numbers of `models`; with a cohort, S-normed.

    Each side's statistics are taken in its own role, and a model is not scored against itself.
    """
    listed = progress(pairs.tolist(), "Scoring", len(pairs))
    scores = np.array([score(models[enrol], models[test]) for enrol, test in listed])
    if not cohort:
        return scores
    sides, places = np.unique(pairs + np.array([0, len(models)]), return_inverse=True)
    moments = []
    for side in progress(sides.tolist(), "Normalising", len(sides)):
        own, is_enrol = models[side % len(models)], side < len(models)
        others = (other for other in cohort if other is not own)
        values = [score(own, other) if is_enrol else score(other, own) for other in others]
        moments.append((np.mean(values), np.std(values) or 1))
    first, second = places.reshape(-1, 2).T
    return snorm(scores, first, second, CohortStatistics(*np.array(moments).T)).astype(np.float64)


def _check_size(size: int, sizes: Sequence[int], what: str) -> None:
    if size not in sizes:
        raise GraphmineError(f"--size is one of {', '.join(map(str, sizes))} for {what}.")
