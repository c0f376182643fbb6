"""Codebooks adapted from one background codebook, so that word i is the same sound in all."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphmine.audio.decoding import resample
from graphmine.codebook.cepstra import MFCC, kmeans_codebook
from graphmine.codebook.graphs import Words
from graphmine.codebook.packaged import SIZE, packaged_arrays
from graphmine.embedding.tv.gmm import Floats, Gmm
from graphmine.scoring.backend import Vectors, unit

SPREAD = 0.15  # The RMS distance of every codebook from the background, whatever its length.
_RELEVANCE = 16
_SOFTNESS = 0.5  # The variance about a codeword, by which a frame is shared among the nearest.
_NUISANCE = 8


@dataclass(frozen=True, eq=False)
class Background:
    """`words` are in cepstra less their mean, over `scale`.

    `centre` is the average adapted codebook. `nuisance` has, as orthonormal rows, the directions
    in which lines, rooms and noise move a whole codebook most.
    """

    scale: Floats
    words: Words
    centre: Words
    nuisance: Floats

    @classmethod
    def packaged(cls, size: int = SIZE) -> Self:
        return cls(**packaged_arrays("background", size))

    @classmethod
    def train(cls, utterances: Sequence[Floats], speakers: ArrayLike, size: int) -> Self:
        """Learn from each utterance's cepstra. A speaker should have several, on other lines."""
        step = max(sum(map(len, utterances)) // 100_000, 1)
        frames = np.vstack([(own - own.mean(axis=0))[::step] for own in utterances])
        scale = frames.std(axis=0)
        words = kmeans_codebook(frames / scale, size)
        plain = cls(scale, words, words, np.zeros((0, words.size)))
        adapted = np.array([plain._adapted(plain.statistics(own)) for own in utterances])
        changes = adapted.reshape(len(adapted), -1).copy()
        for speaker in np.unique(np.asarray(speakers)):
            own = np.asarray(speakers) == speaker
            changes[own] -= changes[own].mean(axis=0)
        nuisance = np.linalg.svd(changes, full_matrices=False).Vh[:_NUISANCE]
        return replace(plain, centre=adapted.mean(axis=0), nuisance=nuisance)

    def statistics(self, cepstra: Floats) -> Floats:
        """Sum up a piece of speech. The statistics of an utterance's pieces are added together."""
        counts, sums = self._mixture.statistics((cepstra - cepstra.mean(axis=0)) / self.scale)
        return np.column_stack([counts, sums * _SOFTNESS**0.5])

    def listen(self, speech: NDArray[np.float32], rate: int) -> Floats:
        """The `statistics` of mono samples."""
        return self.statistics(MFCC(resample(speech, rate, MFCC.sample_rate)))

    def codebook(self, statistics: Floats) -> NDArray[np.float16]:
        """Half precision is what gets stored, so every score is computed from it too."""
        offset = (self._adapted(statistics) - self.centre).ravel()
        direction = unit(offset - self.nuisance.T @ (self.nuisance @ offset))
        spread = SPREAD * np.sqrt(offset.size) * direction.reshape(self.centre.shape)
        return (self.centre + spread).astype(np.float16)

    def directions(self, codebooks: Words) -> Vectors:
        """Unit vectors of (n, words, features) codebooks. Their cosine is close to 1 - hybrid."""
        return unit((codebooks - self.centre).reshape(len(codebooks), -1))

    def _adapted(self, statistics: Floats) -> Words:
        return self.words + statistics[:, 1:] / (statistics[:, :1] + _RELEVANCE)

    @cached_property
    def _mixture(self) -> Gmm:
        weights = np.full(len(self.words), 1 / len(self.words))
        return Gmm(weights, self.words, np.full(self.words.shape, _SOFTNESS))
