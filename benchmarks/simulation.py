"""Simulated speaker vectors, for collections larger or stranger than the real speech gives."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Extractor:
    """A linear Gaussian model of an extractor: vector = mean + speaker + session + noise."""

    mean: Floats
    between: Floats  # square roots of the covariances
    within: Floats
    session: float = 0.05  # a session's variance, as a share of a speaker's
    uneven: float = 0.2  # log deviation of the noise level from utterance to utterance

    @classmethod
    def like(cls, vectors: Floats, speakers: NDArray) -> Self:
        """Take the mean and the two covariances from real labelled vectors."""
        unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        labels = np.unique(speakers, return_inverse=True)[1]
        sizes = np.bincount(labels)
        means = np.stack([unit[labels == speaker].mean(axis=0) for speaker in range(len(sizes))])
        residuals = unit - means[labels]
        within = residuals.T @ residuals / (len(unit) - len(sizes))
        between = np.cov(means.T) - np.mean(1 / sizes) * within
        return cls(means.mean(axis=0), _root(between), _root(within))

    def draw(
        self, sizes: NDArray, rng: np.random.Generator, session_size: float = 1
    ) -> tuple[Floats, NDArray]:
        """Return shuffled vectors and their speakers, `sizes[s]` of them for speaker s."""
        speakers = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        counts = np.ceil(sizes / session_size).astype(int)
        sessions = (np.cumsum(counts) - counts)[speakers] + rng.integers(counts[speakers])

        def normal(rows: int, root: Floats, uneven: float) -> Floats:
            level = rng.lognormal(0, uneven, (rows, 1)).astype(np.float32)
            return level * rng.standard_normal((rows, len(root)), np.float32) @ root

        drift = np.float32(np.sqrt(self.session)) * self.between
        vectors = normal(len(speakers), self.within, self.uneven)
        vectors *= rng.lognormal(0, self.uneven / 2, (len(sizes), 1)).astype(np.float32)[speakers]
        vectors += normal(counts.sum(), drift, self.uneven)[sessions]
        vectors += (self.mean + normal(len(sizes), self.between, 0))[speakers]
        return vectors, speakers


def long_tail(utterances: int, rng: np.random.Generator, exponent: float = 1.8) -> NDArray:
    """Draw speaker sizes from Zipf's law, none above a twentieth of the whole."""
    sizes = np.minimum(rng.zipf(exponent, utterances), max(utterances // 20, 10))
    sizes = sizes[: np.searchsorted(np.cumsum(sizes), utterances) + 1]
    sizes[-1] -= sizes.sum() - utterances
    return sizes


def _root(covariance: NDArray) -> Floats:
    values, axes = np.linalg.eigh(covariance)
    return (axes * np.sqrt(np.maximum(values, 0.02 * values.mean()))).T.astype(np.float32)
