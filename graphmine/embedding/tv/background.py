"""From frames to Baum-Welch statistics, by the paper's UBM or by a guided one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from graphmine.embedding.tv.features import FrontEnd
from graphmine.embedding.tv.gmm import Floats, Gmm

_LEAST_POSTERIOR = 0.02  # A frame with less is left out of a Gaussian's covariance.
_SHRINKAGE = 0.03  # of each covariance toward its diagonal


@dataclass(frozen=True, eq=False)
class GuidedUbm:
    """A UBM that aligns frames by their first `guide` static values and those values' deltas.

    A UBM on all the features gives different speakers different Gaussians, and what the choice
    of Gaussian says of a speaker is lost to the i-vector. This one sorts frames by sound, and
    takes statistics of all the features: about `centres` (gaussians, features), and through
    `whitening` (gaussians, features, features), the inverse Cholesky factors of full covariances.
    """

    front_end: FrontEnd
    guide: int
    gmm: Gmm
    centres: Floats
    whitening: Floats

    @classmethod
    def fit(
        cls, front_end: FrontEnd, guide: int, gmm: Gmm, batches: Iterable[tuple[Floats, Floats]]
    ) -> Self:
        """Estimate the centres and covariances from batches of (coarse frames, whole frames)."""
        features = front_end.dimensions
        moments = np.zeros((len(gmm.weights), 1 + features, 1 + features))
        for coarse, frames in batches:
            posteriors = gmm.posteriors(coarse)
            extended = np.column_stack([np.ones(len(frames), np.float32), frames])
            for moment, shares in zip(moments, posteriors, strict=True):
                rows = np.flatnonzero(shares > _LEAST_POSTERIOR)
                weighted = extended[rows] * np.sqrt(shares[rows, None])
                moment += weighted.T @ weighted
        # A few average frames keep a rare Gaussian's covariance invertible.
        moments += features * moments.sum(axis=0) / moments[:, 0, 0].sum()
        moments /= moments[:, :1, :1].copy()
        centres = moments[:, 0, 1:]
        covariances = moments[:, 1:, 1:] - centres[:, :, None] * centres[:, None, :]
        covariances *= 1 - _SHRINKAGE * (1 - np.eye(features))
        whitening = np.tril(
            np.linalg.inv(np.linalg.cholesky(covariances + 1e-6 * np.eye(features)))
        )
        return cls(front_end, guide, gmm, centres.astype(np.float32), whitening.astype(np.float32))

    def statistics(self, frames: Floats, spans: Sequence[slice]) -> tuple[Floats, Floats]:
        """Return what `PlainUbm.statistics` does, with the sums whitened."""
        counts, sums = self.moments(frames, spans)
        whitened = self.whitening @ np.ascontiguousarray(sums.transpose(1, 2, 0))
        return counts, whitened.transpose(2, 0, 1)

    def moments(self, frames: Floats, spans: Sequence[slice]) -> tuple[Floats, Floats]:
        """The statistics before their `whitening`."""
        posteriors = self.gmm.posteriors(self.front_end.coarse(frames, self.guide))
        counts = np.array([np.einsum("ij->i", posteriors[:, span]) for span in spans])
        sums = -counts[:, :, None] * self.centres
        for own, span in zip(sums, spans, strict=True):
            own += posteriors[:, span] @ frames[span]
        return counts, sums


@dataclass(frozen=True, eq=False)
class PlainUbm:
    """The paper's: one mixture both aligns the frames and centres them."""

    front_end: FrontEnd
    gmm: Gmm

    def statistics(self, frames: Floats, spans: Sequence[slice]) -> tuple[Floats, Floats]:
        """Return `Gmm.statistics` of each span, stacked."""
        counts, sums = zip(*(self.gmm.statistics(frames[span]) for span in spans), strict=True)
        return np.array(counts), np.array(sums)

    moments, whitening = statistics, None


Ubm = GuidedUbm | PlainUbm
WHOLE = (slice(None),)
