"""How well each utterance fits its speaker by voice alone, and who else it might be."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmine.speakers.analysis import Analysis


class Doubts(NamedTuple):
    rows: NDArray[np.int64]
    """The rows that were judged in this fit. The other arrays have an entry for each."""
    fit: NDArray[np.float64]
    """The probability of belonging with the rest of the speaker, whatever decisions say."""
    rival: NDArray[np.int64]
    """The surest row of the likeliest other speaker who is not ruled out, or -1."""
    rival_fit: NDArray[np.float64]


def find_doubts(found: Analysis | None, rows: NDArray[np.int64]) -> Doubts:
    """`rows` gives the caller's row for each of the analysis."""
    if found is None:
        return Doubts(rows, np.ones(len(rows)), np.full(len(rows), -1), np.zeros(len(rows)))
    clustering, chances = found.clustering, found.chances.tocoo()
    labels, (row, group) = clustering.labels, chances.coords
    fit = np.where(np.bincount(labels)[labels] > 1, found.confidence, 1.0)
    other = np.flatnonzero(labels[row] != group)
    cost = clustering.constraints.merge_cost(labels, labels[row[other]], group[other])
    other = other[np.isfinite(cost)]
    other = other[np.argsort(-chances.data[other], kind="stable")]
    best = other[np.unique(row[other], return_index=True)[1]]
    by_fit = np.argsort(-fit, kind="stable")
    surest = by_fit[np.unique(labels[by_fit], return_index=True)[1]]
    rival, rival_fit = np.full(len(labels), -1), np.zeros(len(labels))
    rival[row[best]], rival_fit[row[best]] = rows[surest[group[best]]], chances.data[best]
    # An utterance that fits two speakers well is only one of them.
    rival_fit /= np.maximum(rival_fit + np.where(np.bincount(labels)[labels] > 1, fit, 0), 1)
    near = clustering.near
    return Doubts(rows[near], fit[near].astype(float), rival[near], rival_fit[near])
