"""The paper's reference systems (section 4.3): a GMM and a codebook, each adapted by MAP.

A trial's score is the adapted model's `likeness` to the test frames less the background's.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from graphmine.codebook.graphs import Words
from graphmine.codebook.packaged import packaged_arrays
from graphmine.embedding.tv.gmm import Floats, Gmm

GMM_RELEVANCE = 16
VQ_RELEVANCE = 12
_VQ_PASSES = 3
_DISTANCES_AT_ONCE = 1 << 17


@dataclass(frozen=True, eq=False)
class AdaptedGmm:
    """Reynolds, Quatieri and Dunn 2000, adapting the means alone."""

    gmm: Gmm

    @classmethod
    def packaged(cls, size: int) -> Self:
        return cls(Gmm(**packaged_arrays("gmm", size)))

    def adapt(self, frames: Floats) -> Self:
        counts, sums = self.gmm.statistics(frames)
        shift = sums * np.sqrt(self.gmm.variances) / (counts[:, None] + GMM_RELEVANCE)
        return replace(self, gmm=replace(self.gmm, means=self.gmm.means + shift))

    def likeness(self, frames: Floats) -> float:
        """The log-likelihood a frame."""
        return float(self.gmm.log_likelihoods(frames).mean(dtype=np.float64))


@dataclass(frozen=True, eq=False)
class AdaptedVq:
    """Hautamäki et al. 2008, "Maximum a posteriori adaptation of the centroid model"."""

    words: Words

    @classmethod
    def packaged(cls, size: int) -> Self:
        return cls(**packaged_arrays("vq", size))

    def adapt(self, frames: Floats) -> Self:
        words = self.words
        for _ in range(_VQ_PASSES):
            nearest = _quantise(frames, words)[0]
            sums = np.transpose([np.bincount(nearest, column, len(words)) for column in frames.T])
            counts = np.bincount(nearest, minlength=len(words))[:, None]
            words = (sums + VQ_RELEVANCE * self.words) / (counts + VQ_RELEVANCE)
        return replace(self, words=words)

    def likeness(self, frames: Floats) -> float:
        """Minus the squared error a frame."""
        return -float(_quantise(frames, self.words)[1].mean(dtype=np.float64))


def _quantise(frames: Floats, words: Words) -> tuple[NDArray[np.intp], Floats]:
    """Each frame's nearest codeword, and its squared distance from it."""
    words = words.astype(np.float32)
    halves, step = np.square(words).sum(axis=1) / 2, _DISTANCES_AT_ONCE // len(words)
    blocks = (frames[start : start + step] for start in range(0, len(frames), step))
    nearest = np.concatenate([(block @ words.T - halves).argmax(axis=1) for block in blocks])
    return nearest, np.square(frames - words[nearest]).sum(axis=1)
