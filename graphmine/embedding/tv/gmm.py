"""Gaussian mixtures with diagonal covariances: the universal background model (UBM)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

# Posteriors are worked out in blocks of this many values, which stay in the processor's cache.
BLOCK_VALUES = 1 << 17
# Lower log posteriors would give denormal numbers, which are slow to multiply.
LOWEST_LOG_POSTERIOR = np.float32(-50)
# As a share of the data's variance.
VARIANCE_FLOOR = 0.01
# A Gaussian with fewer frames than this keeps its mean and variance.
FEWEST_FRAMES = 1.0


@dataclass(frozen=True, eq=False)
class Gmm:
    """`weights` is (gaussians,); `means` and `variances` are (gaussians, features)."""

    weights: Floats
    means: Floats
    variances: Floats

    @cached_property
    def _coefficients(self) -> Floats:
        """The matrix that takes [1, x, x²] to the weighted log density of each Gaussian."""
        spread = np.log(2 * np.pi * self.variances) + self.means**2 / self.variances
        constant = np.log(self.weights) - 0.5 * spread.sum(axis=1)
        rows = [constant, (self.means / self.variances).T, -0.5 / self.variances.T]
        return np.vstack(rows).astype(np.float32)

    def _align(self, frames: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
        """Yield, by block: unscaled posteriors, [1, x, x²] over their sum, log-likelihoods."""
        step, width = max(BLOCK_VALUES // len(self.weights), 256), self.means.shape[1]
        for start in range(0, len(frames), step):
            block = frames[start : start + step]
            powers = np.empty((len(block), 1 + 2 * width), np.float32)
            powers[:, 0] = 1
            powers[:, 1 : 1 + width] = block
            np.square(powers[:, 1 : 1 + width], out=powers[:, 1 + width :])
            density = self._coefficients.T @ powers.T
            peak = density.max(axis=0)
            density -= peak
            np.exp(np.maximum(density, LOWEST_LOG_POSTERIOR, out=density), out=density)
            total = density.sum(axis=0)
            powers /= total[:, None]
            yield density, powers, peak + np.log(total)

    def posteriors(self, frames: Floats) -> Floats:
        """Return each Gaussian's share of each frame, as (gaussians, n)."""
        blocks = self._align(frames)
        return np.hstack([density * powers[:, 0].copy() for density, powers, _ in blocks])

    def log_likelihoods(self, frames: Floats) -> Floats:
        """Return the log-likelihood of each of the (n, features) frames."""
        return np.concatenate([scores for _, _, scores in self._align(frames)])

    def statistics(self, frames: Floats) -> tuple[Floats, Floats]:
        """Return the Baum-Welch statistics of orders zero and one.

        The counts are (gaussians,). The sums are (gaussians, features), taken about each
        Gaussian's mean and in units of its standard deviation.
        """
        columns = 1 + self.means.shape[1]
        moments = np.zeros((len(self.weights), columns), np.float32)
        for density, powers, _ in self._align(frames):
            moments += density @ powers[:, :columns]
        counts = moments[:, 0]
        sums = (moments[:, 1:] - counts[:, None] * self.means) / np.sqrt(self.variances)
        return counts, sums.astype(np.float32, copy=False)

    def em_step(self, batches: Iterable[Floats]) -> tuple[Gmm, float]:
        """Return the mixture after one pass of EM, and this one's log-likelihood a frame."""
        moments, likelihood = np.zeros(self._coefficients.T.shape), 0.0
        for frames in batches:
            for density, powers, scores in self._align(frames):
                moments += density @ powers
                likelihood += scores.sum(dtype=np.float64)
        counts, (first, second) = moments[:, :1], np.hsplit(moments[:, 1:], 2)
        total = counts.sum()
        overall = second.sum(axis=0) / total - (first.sum(axis=0) / total) ** 2
        means = first / counts
        variances = np.maximum(second / counts - means**2, VARIANCE_FLOOR * overall + 1e-6)
        seen = counts >= FEWEST_FRAMES
        updated = Gmm(
            counts[:, 0] / total,
            np.where(seen, means, self.means),
            np.where(seen, variances, self.variances),
        )
        return updated, float(likelihood / total)

    def split(self, count: int, rng: np.random.Generator) -> Gmm:
        """Return a mixture in which each of the `count` heaviest Gaussians has become two."""
        heavy = np.argsort(-self.weights, kind="stable")[:count]
        shift = 0.2 * np.sqrt(self.variances[heavy]) * rng.standard_normal(self.means[heavy].shape)
        weights, means = self.weights.copy(), self.means.copy()
        weights[heavy] /= 2
        means[heavy] -= shift
        return Gmm(
            np.concatenate([weights, weights[heavy]]),
            np.concatenate([means, self.means[heavy] + shift]),
            np.concatenate([self.variances, self.variances[heavy]]),
        )


def grow_gmm(
    sample: Callable[[int], Iterable[Floats]], features: int, gaussians: int, seed: int = 0
) -> Gmm:
    """Grow a mixture from one Gaussian by splitting, as a start for `Gmm.em_step`.

    `sample(n)` yields batches that hold about n frames from all over the data.
    """
    rng = np.random.default_rng(seed)
    gmm = Gmm(np.ones(1), np.zeros((1, features)), np.ones((1, features)))
    gmm, _ = gmm.em_step(sample(20_000))
    while (size := len(gmm.weights)) < gaussians:
        gmm = gmm.split(min(size, gaussians - size), rng)
        batches = list(sample(20_000 + 300 * size))
        for _ in range(5):
            gmm, _ = gmm.em_step(batches)
    return gmm
