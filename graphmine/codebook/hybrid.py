"""The two distances between codebook graphs: D_MCS (section 2.2) and the hybrid (section 3)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from graphmine.codebook.background import SPREAD
from graphmine.codebook.graphs import CodebookGraph, Mapping, Words
from graphmine.codebook.pairing import anchored_pairing, free_pairing

# Much of what tells two speakers apart is itself affine, so a looser map explains it away.
RIDGE = 1000.0


class Match(NamedTuple):
    """Both distances are 0 for a graph and itself."""

    pairs: Mapping
    mcs: float
    hybrid: float


def match_free(test: CodebookGraph, reference: CodebookGraph) -> Match:
    """The method as written. The hybrid is section 3's: the distortion of the unpaired codewords.

    The last line of Algorithm 2 adds a term for the paired ones, which the prose argues against.
    """
    pairs = free_pairing(test, reference)
    transform = affine_map(test.words[pairs[:, 0]], reference.words[pairs[:, 1]])
    moved = _extended(np.delete(test.words, pairs[:, 0], axis=0)) @ transform
    rest = np.delete(reference.words, pairs[:, 1], axis=0)
    hybrid = distortion(moved, rest) if len(moved) and len(rest) else 0.0
    return Match(pairs, _mcs_distance(pairs, test, reference), hybrid)


def match_anchored(first: CodebookGraph, second: CodebookGraph) -> Match:
    """For codebooks of one `Background`. It is symmetric, and strangers' hybrid is near 1."""
    pairs = anchored_pairing(first, second)
    hybrid = anchored_distortion(first.words, second.words, pairs[:, 0])
    return Match(pairs, _mcs_distance(pairs, first, second), hybrid)


def affine_map(source: Words, target: Words) -> NDArray[np.float64]:
    """Equation 6: the least-squares W with [source, 1] @ W = target.

    With fewer pairs than features + 1 there are many, and this is the one of least norm.
    """
    return np.linalg.lstsq(_extended(source), target)[0].astype(np.float64)


def distortion(words: Words, reference: Words) -> float:
    """D_TSE, equation 7: the sum of the squared distances to the nearest reference word."""
    return float(cdist(words, reference, "sqeuclidean").min(axis=1).sum())


def anchored_distortion(first: Words, second: Words, paired: NDArray[np.intp]) -> float:
    """What is left between all the counterparts after an affine map fitted to the `paired`.

    The map takes each pair's midpoint to its difference, so neither side is the reference, and
    the ridge pulls it toward the identity.
    """
    middles, gaps = _extended((first + second) / 2), second - first
    known = middles[paired]
    shift = np.linalg.solve(
        known.T @ known + RIDGE * np.eye(known.shape[1]), known.T @ gaps[paired]
    )
    return float(np.mean(np.square(gaps - middles @ shift)) / (2 * SPREAD**2))


def _mcs_distance(pairs: Mapping, first: CodebookGraph, second: CodebookGraph) -> float:
    """Equation 1."""
    return 1 - len(pairs) / max(len(first.words), len(second.words))


def _extended(words: Words) -> NDArray[np.float64]:
    return np.column_stack([words, np.ones(len(words))])
