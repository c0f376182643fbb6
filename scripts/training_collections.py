"""Varied collections to train the ranker on, so that it leans on no one extractor or shape."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from benchmarks.simulation import Extractor, Floats, long_tail
from graphmine.relational.training import subsample
from graphmine.scoring.space import compact, membership, unit_length

Collection = tuple[Floats, NDArray]

LARGEST = 12_000


class Collections:
    """Subsamples of real sets, the same as another extractor might give them, and simulations."""

    def __init__(self, real: list[Collection]) -> None:
        self.real = [(unit_length(vectors.copy()), speakers) for vectors, speakers in real]
        self.extractors = [Extractor.like(*labelled) for labelled in self.real]

    def draw_tiny(self, seed: int) -> Collection:
        """A handful of real utterances, of one to five speakers."""
        rng = np.random.default_rng(seed)
        vectors, speakers = self.real[rng.integers(len(self.real))]
        chosen = speakers[rng.integers(len(speakers), size=rng.choice([1, 1, 2, 2, 3, 4, 5]))]
        rows = rng.permutation(np.flatnonzero(np.isin(speakers, chosen)))[: rng.integers(2, 16)]
        if len(rows) < 2:
            rows = rng.choice(len(speakers), 2, replace=False)
        return vectors[rows], compact(speakers[rows])

    def draw_strangers(self, seed: int) -> Collection:
        """A first small folder, in which few people or none are heard twice."""
        rng = np.random.default_rng(seed)
        vectors, speakers = self.real[rng.integers(len(self.real))]
        order = rng.permutation(len(speakers))
        once = rng.permutation(order[np.unique(speakers[order], return_index=True)[1]])
        once = once[: int(_log_uniform(rng, 5, 150))]
        again = order[np.isin(speakers[order], speakers[once]) & ~np.isin(order, once)]
        rows = np.append(once, again[: int(len(once) * rng.choice([0, 0, 0.1, 0.3]))])
        return vectors[rows], compact(speakers[rows])

    def draw(self, seed: int) -> Collection:
        rng = np.random.default_rng(seed)
        # The first set, of noisy lines, counts twice: most doubtful decisions are made in noise.
        source, kind = max(rng.integers(len(self.real) + 1) - 1, 0), rng.random()
        if kind < 0.6:
            vectors, speakers = self.real[source]
            rows = subsample(speakers, rng)
            vectors, speakers = vectors[rows], speakers[rows]
            if kind < 0.2:
                vectors = _disguise(vectors, speakers, self.extractors[source], rng)
        else:
            model = _vary(self.extractors[source], rng) if kind < 0.92 else _spherical(rng)
            vectors, speakers = model.draw(_sizes(rng), rng, _log_uniform(rng, 1, 200))
        vectors, speakers = vectors[:LARGEST], compact(speakers[:LARGEST])
        if speakers.max() >= 20 and rng.random() < 0.15:
            vectors = _with_dominant_axes(vectors, speakers, rng)
        # Among few voices, or with no repeats, a large common offset cannot be told from one voice.
        if 12 <= speakers.max() < 0.6 * len(speakers) and rng.random() < 0.15:
            offset = unit_length(rng.standard_normal((1, vectors.shape[1]), np.float32))
            vectors = unit_length(vectors) + np.float32(rng.uniform(0.5, 3)) * offset
        if rng.random() < 0.08 and 2 * len(vectors) < LARGEST:
            return _with_copies(vectors, speakers, rng)
        return vectors, speakers


def _with_dominant_axes(vectors: Floats, speakers: NDArray, rng: np.random.Generator) -> Floats:
    """Let a few directions hold much of the variance, as sex does for some extractors."""
    vectors = unit_length(vectors)
    mean, dimensions = vectors.mean(axis=0), vectors.shape[1]
    if rng.random() < 0.5:
        side = (rng.random(speakers.max() + 1) < rng.uniform(0.25, 0.5))[speakers]
        axis = unit_length(rng.standard_normal((1, dimensions), np.float32))
        shift = rng.uniform(0.7, 1.3) * np.linalg.norm(vectors.std(axis=0)) * axis
        return (vectors + (side - side.mean())[:, None] * shift).astype(np.float32)
    axes = np.linalg.eigh(np.cov(vectors.T))[1][:, ::-1]
    gains = (np.arange(1, dimensions + 1) / 4) ** -rng.uniform(0.1, 0.3)
    return (mean + ((vectors - mean) @ axes * gains) @ axes.T).astype(np.float32)


def _with_copies(vectors: Floats, speakers: NDArray, rng: np.random.Generator) -> Collection:
    """Add some utterances again, as they would be after transcoding."""
    again = np.flatnonzero(rng.random(len(vectors)) < rng.choice([0.05, 0.3, 1]))
    scale = rng.choice([0, 0.03, 0.15]) * vectors[again].std(axis=1, keepdims=True)
    copies = vectors[again] + scale * rng.standard_normal((len(again), vectors.shape[1]))
    return np.vstack([vectors, copies], dtype=np.float32), np.append(speakers, speakers[again])


def _log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _disguise(
    vectors: Floats, speakers: NDArray, model: Extractor, rng: np.random.Generator
) -> Floats:
    """Change the noise level, the offset and the axes, and keep the real structure."""
    labels = np.unique(speakers, return_inverse=True)[1]
    sizes = np.bincount(labels)
    if sizes.min() >= 3:
        means = (membership(labels) @ vectors / sizes[:, None])[labels]
        vectors = means + rng.uniform(0.3, 1) * (vectors - means)
    else:
        vectors = vectors + rng.uniform(0, 0.5) * rng.standard_normal(vectors.shape) @ model.within
    vectors = vectors - rng.uniform(0, 1) * model.mean
    if rng.random() < 0.6:
        vectors = vectors @ rng.standard_normal((vectors.shape[1], rng.choice([96, 128, 256])))
    if rng.random() < 0.15:
        vectors = np.maximum(vectors, 0)
    return vectors.astype(np.float32)


def _vary(model: Extractor, rng: np.random.Generator) -> Extractor:
    return replace(
        model,
        mean=np.float32(rng.uniform(0, 1)) * model.mean,
        within=np.float32(_log_uniform(rng, 0.45, 1.25)) * model.within,
        session=_log_uniform(rng, 0.02, 0.3),
        uneven=rng.uniform(0.05, 0.3),
    )


def _spherical(rng: np.random.Generator) -> Extractor:
    """An extractor whose output was whitened."""
    axes = np.eye(rng.choice([16, 32, 64, 128, 192, 256]), dtype=np.float32)
    noise = _log_uniform(rng, 0.15, min(len(axes) ** 0.5 / 7, 1.6))
    session = _log_uniform(rng, 0.01, 0.3) if rng.random() < 0.5 else 0
    return Extractor(0 * axes[0], axes, np.float32(noise) * axes, session, rng.uniform(0, 0.2))


def _sizes(rng: np.random.Generator) -> NDArray:
    """Draw how often each speaker is heard."""
    shape = rng.choice([0, 1, 1, 1, 2, 2, 3, 4, 5])
    large = rng.random() < (0.15 if shape == 2 else 0.02)
    utterances = LARGEST if large else int(_log_uniform(rng, 100 if shape == 1 else 30, 3000))
    if shape == 0:
        return long_tail(utterances, rng, rng.uniform(1.5, 3.5))
    if shape == 1:  # a few large speakers, perhaps only one, and perhaps some guests
        large = np.maximum(utterances * rng.dirichlet(np.ones(rng.choice([1, 1, 2, 3, 5]))), 1)
        return np.r_[large.astype(int), rng.integers(1, 4, rng.choice([0, 2, 10]))]
    if shape == 2:  # hosts or agents, and callers who seldom come back
        callers = 1 + (rng.random(utterances // 2) < _log_uniform(rng, 0.001, 0.3))
        callers[callers > 1] = rng.integers(2, 7, np.count_nonzero(callers > 1))
        hosts = int(_log_uniform(rng, 1, max(utterances // 50, 2)))
        return np.r_[np.full(hosts, int(utterances * rng.uniform(0.3, 1.5) / hosts)), callers]
    if shape == 3:
        return 1 + (rng.random(utterances // 2) < rng.choice([0, 0.1, 0.5]))
    if shape == 4:
        return rng.integers(1, rng.choice([2, 3, 6, 20]), rng.integers(2, 9))
    each = int(_log_uniform(rng, 2, 100))
    return np.full(max(utterances // each, 2), each)
