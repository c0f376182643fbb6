"""Feature warping and mean normalisation over a sliding window, which take out the channel."""

import numba
import numpy as np
from scipy.special import ndtri

from graphmine.embedding.tv.gmm import Floats


def warp(frames: Floats, window: int) -> Floats:
    """Map each value to the standard normal quantile of its rank in the window around it.

    Near either end the window stops sliding rather than shrinks. Equal values share a rank.
    """
    window = min(window, len(frames))
    quantiles = ndtri((np.arange(2 * window - 1) + 1) / (2 * window)).astype(np.float32)
    return _look_up_ranks(np.ascontiguousarray(frames, np.float32), window, quantiles)


@numba.njit(cache=True, nogil=True)
def _look_up_ranks(frames: Floats, window: int, quantiles: Floats) -> Floats:
    warped, half_ranks = np.empty_like(frames), np.empty(frames.shape[1], np.int32)
    for row in range(len(frames)):
        start = min(max(row - window // 2, 0), len(frames) - window)
        frame, half_ranks[:] = frames[row], -1
        for other in range(start, start + window):
            around = frames[other]
            for k in range(len(frame)):
                half_ranks[k] += np.int32(around[k] < frame[k]) + np.int32(around[k] <= frame[k])
        warped[row] = quantiles[half_ranks]
    return warped


def subtract_mean(frames: Floats, window: int) -> Floats:
    """Take off each frame the mean of the window around it, which slides as in `warp`."""
    if window >= len(frames):
        return frames - frames.mean(axis=0)
    totals = np.zeros((len(frames) + 1, frames.shape[1]))
    np.cumsum(frames, axis=0, dtype=np.float64, out=totals[1:])
    means = ((totals[window:] - totals[:-window]) / window).astype(np.float32)
    return frames - means[np.clip(np.arange(len(frames)) - window // 2, 0, len(means) - 1)]
