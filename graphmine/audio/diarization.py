"""Who speaks when, from a speaker vector for each short window of one channel.

Windows are put into too many groups, and groups are joined until each two are further apart than
one voice drifts. Distances are measured against the recording's own scatter, so no figure here
is a cosine of one extractor.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from graphmine.audio.decoding import Samples
from graphmine.audio.turns import Turns, joined
from graphmine.scoring.backend import unit, usable
from graphmine.scoring.space import in_order

Labels = NDArray[np.intp]

WINDOW_SECONDS = 0.5
# The squared distance that one voice may wander, beyond luck, in units of `_Track.scale`.
DRIFT = 0.21

_LUCK = 1.7  # Neighbours share their noise, and the groups were chosen to differ.
_LUCK_GROWS = 0.15  # With the power of the number of windows that there were to choose from.
_FEW_WINDOWS = 40
_CHANGE_IN_SPEECH, _CHANGE_IN_PAUSE = 0.25, 0.15
_SEED_SECONDS = 1.5
_BLOCK_SECONDS = 240
_MOST_SEEDS = 16
_LEAST_SIGNAL = 0.03
_WHOLE_TURN_SECONDS = 2.5
_MOST_TURN_NOISE = 0.3


class SegmentVoice(NamedTuple):
    """One voice among a recording's segments: their row numbers, its turns and its vector."""

    rows: Labels
    turns: Turns
    vector: Samples


def cut_windows(turns: Turns) -> Turns:
    """Cut each turn into equal windows of about WINDOW_SECONDS."""
    counts = np.maximum(np.rint(np.diff(turns)[:, 0] / WINDOW_SECONDS), 1).astype(int)
    edges = [np.linspace(a, b, count + 1) for (a, b), count in zip(turns, counts, strict=True)]
    return np.vstack([np.column_stack([edge[:-1], edge[1:]]) for edge in edges])


def diarize(windows: Turns, vectors: Samples, drift: float = DRIFT) -> Labels:
    """Number the voices from 0, in the order in which they first speak.

    `windows` are in order of time and may overlap. Time and memory are linear in their number.
    """
    track = _Track.of(windows, vectors)
    if track is None:
        return np.zeros(len(windows), np.intp)
    count = int(np.ceil(track.seconds.sum() / _BLOCK_SECONDS))
    blocks = np.array_split(np.arange(len(windows)), min(count, len(windows)))
    labels = np.zeros(len(windows), np.intp)
    for rows in blocks:
        block = track.take(rows)
        labels[rows] = block.settle(block.seeds(), drift) + rows[0]
    if len(blocks) > 1:
        labels = track.merge(in_order(labels), drift)
        labels = track.settle(labels, drift)
    return labels


def join_alike(windows: Turns, vectors: Samples, labels: Labels, drift: float) -> Labels:
    """Join the groups of windows that can be one voice, and move no boundary."""
    track = _Track.of(windows, vectors)
    return labels if track is None else track.merge(labels, drift)


def group_segments(segments: Turns, vectors: Samples) -> list[SegmentVoice]:
    """Group one recording's segment vectors, from any extractor, into voices.

    The segments may overlap and come in any order. Unusable vectors belong to no voice.
    """
    rows = np.flatnonzero(usable(vectors) & (segments[:, 1] > segments[:, 0]))
    rows = rows[np.argsort(segments[rows].mean(axis=1), kind="stable")]
    if not len(rows):
        return []
    directions, shares = unit(vectors[rows]), _shares(segments[rows])
    # All-positive vectors share a direction that says nothing of the voice.
    labels = diarize(segments[rows], directions - directions.mean(axis=1, keepdims=True))
    seconds = np.diff(shares)[:, 0] + 1e-6
    return [
        SegmentVoice(
            rows[own],
            joined(shares[own]),
            np.average(vectors[rows[own]], axis=0, weights=seconds[own]).astype(np.float32),
        )
        for own in labels == np.unique(labels)[:, None]
    ]


@dataclass(frozen=True)
class _Track:
    """Windows in a row. A unit vector is its voice's centre plus noise of energy `noise`."""

    vectors: Samples
    seconds: NDArray[np.float64]  # Not shared with a neighbour.
    weights: NDArray[np.float64]  # The same, in windows of the usual length.
    after_pause: NDArray[np.bool_]
    noise: float

    @classmethod
    def of(cls, windows: Turns, vectors: Samples) -> Self | None:
        """Measure the noise, between windows close in time. None if they are too few."""
        vectors, shares = unit(vectors), _shares(windows)
        seconds = np.diff(shares)[:, 0] + 1e-6
        length = float(np.median(np.diff(windows)))
        after_pause = np.r_[True, shares[1:, 0] > shares[:-1, 1] + 1e-3]
        if length > _WHOLE_TURN_SECONDS:
            return cls(vectors, seconds, seconds / length, after_pause, _turn_noise(vectors))
        # The first that has none of a window's sound or context.
        lag = round((length + WINDOW_SECONDS) / float(np.median(seconds)))
        if len(windows) < lag + 3:
            return None
        noise = 1 - np.median(np.einsum("ij,ij->i", vectors[lag:], vectors[:-lag]))
        noise = np.clip(noise, 1e-4, 1 - _LEAST_SIGNAL)
        return cls(vectors, seconds, seconds / length, after_pause, float(noise))

    @property
    def scale(self) -> float:
        """Midway between noise and signal: weak extractors drift by one, strong by the other."""
        return 2 * float(np.sqrt(self.noise * (1 - self.noise)))

    def take(self, rows: Labels) -> Self:
        columns = "vectors", "seconds", "weights", "after_pause"
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})

    def seeds(self) -> Labels:
        """Group stretches of a second or two by Ward's method, more finely than by voice."""
        run = in_order(np.cumsum(self.after_pause, dtype=np.intp))
        lengths = np.bincount(run, self.seconds)
        into = np.cumsum(self.seconds) - self.seconds / 2 - (np.cumsum(lengths) - lengths)[run]
        part = into / lengths[run] * np.maximum(np.rint(lengths / _SEED_SECONDS), 1)[run]
        begins = self.after_pause | (np.diff(part.astype(int), prepend=0) > 0)
        stretch = in_order(np.cumsum(begins, dtype=np.intp))
        centres = self._groups(stretch)[0]
        if len(centres) < 2:
            return stretch
        count = np.clip(round(self.seconds.sum() / (3 * _SEED_SECONDS)), 2, _MOST_SEEDS)
        return in_order(fcluster(linkage(centres, "ward"), count, "maxclust")[stretch])

    def settle(self, labels: Labels, drift: float) -> Labels:
        """Move boundaries and join groups, in turn, until no two can be joined."""
        while labels.any():
            moved = self._resegment(self._resegment(labels))
            labels = self.merge(moved, drift, most=1 + int(moved.max()) // 3)
            if labels.max() == moved.max():
                break
        return labels

    def merge(self, labels: Labels, drift: float, most: int | None = None) -> Labels:
        """Join groups that can be one voice, the least distinct first."""
        centres, sizes = self._groups(labels)
        luck = _LUCK * max(len(labels) / _FEW_WINDOWS, 1) ** _LUCK_GROWS
        products, owner = (centres @ centres.T).astype(float), np.arange(len(sizes))
        for _ in range(most or len(sizes)):
            alive = np.unique(owner)
            energy = products[alive, alive]
            distance = energy[:, None] + energy - 2 * products[np.ix_(alive, alive)]
            chance = 1 / sizes[alive, None] + 1 / sizes[alive]
            alike = distance < luck * self.noise * chance + drift * self.scale
            np.fill_diagonal(alike, False)
            if not alike.any():
                break
            best = np.where(alike, distance / chance, np.inf).argmin()
            pair = alive[list(divmod(best, len(alive)))]
            mix = sizes[pair] / sizes[pair].sum()
            products[pair[0]] = mix @ products[pair]
            products[:, pair[0]] = products[:, pair] @ mix
            sizes[pair[0]] = sizes[pair].sum()
            owner[owner == pair[1]] = pair[0]
        return in_order(owner[labels])

    def _resegment(self, labels: Labels) -> Labels:
        centres = self._groups(labels)[0]
        costs = np.square(centres).sum(axis=1) - 2 * self.vectors @ centres.T
        change = np.where(self.after_pause, _CHANGE_IN_PAUSE, _CHANGE_IN_SPEECH)
        change *= self.scale
        return in_order(cheapest_path(costs * self.weights[:, None], change))

    def _groups(self, labels: Labels) -> tuple[Samples, NDArray[np.float64]]:
        sizes = np.bincount(labels, self.weights).astype(np.float64)
        shares = (self.weights / sizes[labels]).astype(np.float32)
        order = labels.argsort(kind="stable")
        starts = np.searchsorted(labels[order], np.arange(len(sizes)))
        return np.add.reduceat(self.vectors[order] * shares[order, None], starts), sizes


def cheapest_path(costs: NDArray[np.floating], change: NDArray[np.floating]) -> Labels:
    """Choose a state for each row of costs (Viterbi). Changing state at row t costs change[t]."""
    totals = costs.astype(float)
    for row in range(1, len(totals)):
        before = totals[row - 1]
        totals[row] += np.minimum(before, before.min() + change[row])
    path = totals.argmin(axis=1)
    for row in range(len(totals) - 2, -1, -1):
        if totals[row, path[row + 1]] <= totals[row, path[row]] + change[row + 1]:
            path[row] = path[row + 1]
    return path


def _turn_noise(vectors: Samples) -> float:
    """Turns alternate, so measure to the likest of the next few. They may all be strangers."""
    likest = [(vectors[row + 1 : row + 5] @ vectors[row]).max() for row in range(len(vectors) - 1)]
    return float(np.clip(1 - np.median(likest or [0]), 1e-4, _MOST_TURN_NOISE))


def _shares(windows: Turns) -> Turns:
    """Where neighbours overlap, give each half."""
    shares = windows.astype(float)
    overlap = np.flatnonzero(windows[1:, 0] < windows[:-1, 1])
    middle = np.maximum(windows[overlap, 0], windows[overlap + 1, 0]) / 2
    middle += np.minimum(windows[overlap, 1], windows[overlap + 1, 1]) / 2
    shares[overlap, 1] = shares[overlap + 1, 0] = middle
    return np.sort(shares, axis=1)
