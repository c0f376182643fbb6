"""Centring, WCCN and S-norm learnt from a collection itself, with no labels."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.float32]
Labels = NDArray[np.integer]

# Each estimate is pulled toward a neutral value as if by this many more voices. Without that, a
# few voices would be centred on themselves and look like opposites.
_ORIGIN_PRIOR = 8
_COHORT_PRIOR = 10
_NEUTRAL_SPREAD = 0.12
_WCCN_PRIOR = 4  # residuals for each dimension
_WCCN_FLOOR = 0.25
# An axis with a larger share of the variance, such as sex, would make all on one side look alike.
# Among few voices an axis rightly holds more.
_WIDEST_AXIS, _AXIS_OF_FEW = 0.1, 1.5


class Points(NamedTuple):
    """Utterances in a space, a row each."""

    raw: Floats  # unit vectors, not centred: the only view that can tell one voice from many
    unit: Floats  # unit vectors whose dot product is the TV score
    mean: Floats  # of the utterance's scores against the cohort
    spread: Floats

    def snorm(self, cosine: Floats, first: Labels, second: Labels) -> Floats:
        """S-norm the pairs' cosines, as the mean of the two sides' standard scores."""
        sides = [(cosine - self.mean[side]) / self.spread[side] for side in (first, second)]
        return (sides[0] + sides[1]) / 2


@dataclass(frozen=True)
class Space:
    origin: Floats
    projection: Floats | None
    cohort_mean: Floats
    cohort_covariance: Floats
    nuisance: Floats  # orthonormal rows that are projected out before all else

    @classmethod
    def fit(
        cls, raw: Floats, speakers: Labels | None = None, nuisance: Floats | None = None
    ) -> Self:
        """Fit to `standardise`d vectors. Given found speakers, each counts once and WCCN is on."""
        nuisance = raw[:0].copy() if nuisance is None else nuisance
        raw = without(raw, nuisance)
        labels = np.arange(len(raw)) if speakers is None else speakers
        sizes = np.bincount(labels)
        voices = np.count_nonzero(sizes)
        weights = (1 / sizes[labels]).astype(np.float32)
        origin = weights @ raw / np.float32(voices + _ORIGIN_PRIOR)
        projection = None if speakers is None else _shrunk_wccn(raw, speakers)
        unit = _project(raw, origin, projection)
        shares, axes = np.linalg.eigh(unit.T * weights @ unit / voices)
        if shares[-1] > (most := _WIDEST_AXIS + _AXIS_OF_FEW / voices):
            damping = (axes * np.sqrt(most / np.maximum(shares, most)) @ axes.T).astype(np.float32)
            projection = damping if projection is None else projection @ damping
            unit = _project(raw, origin, projection)
        mean = weights @ unit / np.float32(voices + _COHORT_PRIOR)
        unit -= mean
        unit *= np.sqrt(weights)[:, None]
        neutral = _COHORT_PRIOR * _NEUTRAL_SPREAD**2 * np.eye(raw.shape[1], dtype=np.float32)
        covariance = (unit.T @ unit + neutral) / (voices + _COHORT_PRIOR)
        return cls(origin, projection, mean, covariance.astype(np.float32), nuisance)

    def place(self, raw: Floats) -> Points:
        raw = without(raw, self.nuisance)
        return self.locate(raw, _project(raw, self.origin, self.projection))

    def locate(self, raw: Floats, unit: Floats) -> Points:
        """Give S-norm statistics to unit vectors that are in this space already."""
        covariance = self.cohort_covariance
        variance = np.concatenate([np.vecdot(unit[s] @ covariance, unit[s]) for s in _blocks(unit)])
        return Points(raw, unit, unit @ self.cohort_mean, np.sqrt(variance))


def standardise(vectors: NDArray[np.floating]) -> Floats:
    """Take off what differs between extractors and says nothing of a voice: length and offset."""
    peaks = np.maximum(vectors.max(axis=1), -vectors.min(axis=1))
    scaled = (vectors / peaks[:, None]).astype(np.float32, copy=False)
    # Short vectors cannot spare the dimension. A trace stays so that a constant row is not zero.
    if scaled.shape[1] >= 32:
        scaled -= 0.999 * scaled.mean(axis=1, keepdims=True)
    return unit_length(scaled)


def unit_length(vectors: Floats) -> Floats:
    """Scale each row to length one, in place."""
    vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + np.float32(1e-12)
    return vectors


def without(unit: Floats, axes: Floats) -> Floats:
    """Project orthonormal `axes` out of each row, and give it length one again."""
    return unit_length(unit - unit @ axes.T @ axes) if len(axes) else unit


def membership(labels: Labels) -> csr_array:
    """Return the (groups, rows) matrix that sums rows by their label."""
    # With wider indices, every product of this matrix would get them too.
    columns, rows = labels.astype(np.int32), np.arange(len(labels) + 1, dtype=np.int32)
    shape = len(labels), int(labels.max()) + 1
    return csr_array((np.ones(len(labels), np.float32), columns, rows), shape).T.tocsr()


def compact(labels: NDArray) -> Labels:
    """Renumber labels from 0, with no gaps."""
    return np.unique(labels, return_inverse=True)[1]


def in_order(labels: NDArray) -> NDArray[np.intp]:
    """Renumber labels from 0, in the order in which they first appear."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return first.argsort().argsort()[inverse]


def _project(raw: Floats, origin: Floats, projection: Floats | None) -> Floats:
    unit = raw - origin
    if projection is not None:
        for rows in _blocks(unit):
            unit[rows] = unit[rows] @ projection
    return unit_length(unit)


def _blocks(rows: NDArray) -> list[slice]:
    """A few thousand rows at a time need no second copy of a large collection."""
    return [slice(start, start + 4096) for start in range(0, len(rows) or 1, 4096)]


def _shrunk_wccn(raw: Floats, speakers: Labels) -> Floats:
    """Whiten what varies within a speaker, as far as the number of repeats can be trusted."""
    dimensions = raw.shape[1]
    sizes = np.bincount(speakers)
    means = membership(speakers) @ raw / np.maximum(sizes, 1).astype(np.float32)[:, None]
    residuals = raw - means[speakers]
    within = (residuals.T @ residuals).astype(np.float64)
    freedom = len(raw) - np.count_nonzero(sizes)
    trust = (1 - _WCCN_FLOOR) * freedom / (freedom + _WCCN_PRIOR * dimensions)
    within *= trust * dimensions / (np.trace(within) + 1e-9)
    values, axes = np.linalg.eigh(within + (1 - trust) * np.eye(dimensions))
    return (axes / np.sqrt(values) @ axes.T).astype(np.float32)
