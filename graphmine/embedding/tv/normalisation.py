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
    tracks = np.ascontiguousarray(frames.T, np.float32)
    return _look_up_ranks(tracks, window, quantiles)


@numba.njit(cache=True, nogil=True)
def _look_up_ranks(tracks: Floats, window: int, quantiles: Floats) -> Floats:
    features, length = tracks.shape
    warped = np.empty((length, features), np.float32)
    for feature in range(features):
        for frame in range(length):
            start = min(max(frame - window // 2, 0), length - window)
            value, around = tracks[feature, frame], tracks[feature, start : start + window]
            half_ranks = np.int32(0)
            for index in range(window):
                below = np.int32(around[index] < value) + np.int32(around[index] <= value)
                half_ranks = np.int32(half_ranks + below)
            warped[frame, feature] = quantiles[half_ranks - 1]
    return warped


def subtract_mean(frames: Floats, window: int) -> Floats:
    """Take off each frame the mean of the window around it, which slides as in `warp`."""
    window = min(window, len(frames))
    totals = np.zeros((len(frames) + 1, frames.shape[1]))
    np.cumsum(frames, axis=0, dtype=np.float64, out=totals[1:])
    means = ((totals[window:] - totals[:-window]) / window).astype(np.float32)
    return frames - means[np.clip(np.arange(len(frames)) - window // 2, 0, len(means) - 1)]
