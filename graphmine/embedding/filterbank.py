"""Kaldi's log mel filter banks, with its defaults and no dither."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

_PREEMPHASIS = np.float32(0.97)
_FRAMES_AT_ONCE = 256  # So that the work stays in the processor's cache.


def log_mel(
    samples: NDArray[np.float32],
    rate: int,
    bins: int,
    window: str,
    low: float = 20,
    high: float | None = None,
    milliseconds: int = 25,
) -> NDArray[np.float32]:
    """Return (frames, bins) for frames of `milliseconds` every 10 ms.

    `window` is povey or hamming. The filters span `low` to `high` Hz, by default half the rate.
    """
    length, hop = rate * milliseconds // 1000, rate // 100
    if len(samples) < length:
        return np.empty((0, bins), np.float32)
    size = 1 << (length - 1).bit_length()
    taper = np.hamming(length) if window == "hamming" else np.hanning(length) ** 0.85
    taper = taper.astype(np.float32)
    frames = sliding_window_view(samples, length)[::hop]
    energies = np.empty((len(frames), bins), np.float32)
    # Frames overlap, so the samples are emphasised once. Each frame's mean comes off afterwards.
    emphasised = samples.copy()
    emphasised[1:] -= _PREEMPHASIS * samples[:-1]
    sharp = sliding_window_view(emphasised, length)[::hop]
    padded = np.zeros((min(len(frames), _FRAMES_AT_ONCE), size), np.float32)
    for start in range(0, len(frames), _FRAMES_AT_ONCE):
        rows = slice(start, start + _FRAMES_AT_ONCE)
        means = np.einsum("ij->i", frames[rows]) / np.float32(length)
        block = padded[: len(means), :length]
        np.subtract(sharp[rows], (1 - _PREEMPHASIS) * means[:, None], out=block)
        block[:, 0] = (1 - _PREEMPHASIS) * (frames[rows, 0] - means)
        block *= taper
        power = np.square(np.abs(fft.rfft(padded[: len(means)])))
        energies[rows] = power @ _triangles(rate, size, bins, low, high or rate / 2)
    return np.log(np.maximum(energies, np.finfo(np.float32).eps))


@cache
def _triangles(rate: int, size: int, bins: int, low: float, high: float) -> NDArray[np.float32]:
    mels = np.log1p(fft.rfftfreq(size, 1 / rate) / 700)
    edges, width = np.linspace(np.log1p(low / 700), np.log1p(high / 700), bins + 2, retstep=True)
    return np.maximum(1 - np.abs(mels[:, None] - edges[1:-1]) / width, 0).astype(np.float32)
