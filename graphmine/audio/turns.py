"""Stretches of time, as rows of start and end seconds."""

import numpy as np
from numpy.typing import NDArray

Turns = NDArray[np.float64]

NO_TURNS: Turns = np.empty((0, 2))


def seconds(turns: Turns) -> float:
    return float(np.diff(turns).sum())


def joined(turns: NDArray, max_gap: float = 0) -> NDArray:
    """Sort the turns, and join those that overlap or are at most `max_gap` apart."""
    if not len(turns):
        return turns
    starts, ends = np.sort(turns, axis=0).T
    apart = starts[1:] - ends[:-1] > max_gap
    return np.column_stack([starts[np.r_[True, apart]], ends[np.r_[apart, True]]])


def within(turns: Turns, others: Turns) -> Turns:
    """Return the times that both cover."""
    return _select(turns, others, covered=True)


def without(turns: Turns, others: Turns) -> Turns:
    """Return the times that `turns` covers and `others` does not."""
    return _select(turns, others, covered=False)


def bridged(turns: Turns, max_gap: float, others: Turns) -> Turns:
    """Join turns across pauses of at most `max_gap` in which none of `others` lies."""
    pauses = without(joined(turns, max_gap), turns)
    taken = within(pauses, others).mean(axis=1)
    free = np.diff(np.searchsorted(taken, pauses))[:, 0] == 0
    return joined(np.vstack([turns, pauses[free]]))


def _select(turns: Turns, others: Turns, covered: bool) -> Turns:
    edges = np.union1d(turns, others)
    stretches = np.column_stack([edges[:-1], edges[1:]])
    mine, theirs = (
        np.searchsorted(joined(side).ravel(), edges[:-1], "right") % 2 == 1
        for side in (turns, others)
    )
    return joined(stretches[mine & (theirs == covered)])
