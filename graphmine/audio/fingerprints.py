"""Fingerprints, by which the very same sound is known again (after Haitsma and Kalker, 2002).

Each bit tells whether a band's level rises more than the next band's. A line's gain and colour
cancel in that, and noise changes only the bits of weak bands.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft, ndimage

from graphmine.audio.decoding import Samples, Sound

Fingerprint = NDArray[np.uint32]
"""A code for each (channel, frame). Zero is digital silence."""

FRAMES_PER_SECOND = 50
BITS = 31
LIVELY = 1 << BITS  # The last bit: the sound changes more than steady noise does.

_RATE = 8000
_HOP = _RATE // FRAMES_PER_SECOND
_WINDOW = np.hanning(512).astype(np.float32)
_BAND_EDGES = np.geomspace(300, 2400, BITS + 2) * len(_WINDOW) / _RATE
_SMOOTHING = np.hanning(13)[1:-1]
_LAG = 5  # A rise is measured from this many frames before to as many after.
_LIVELY_RISE = 1.1  # Root mean square over the bands, in nepers of power.
_QUIETEST = 1e-4  # Of a frame's power. What lies below is the codec's doing.
_CONTEXT = len(_SMOOTHING) // 2 + _LAG


def fingerprint(sound: Sound) -> Fingerprint:
    samples, bands, codes = None, None, []
    for block in sound.resampled(_RATE):
        if samples is None or bands is None:
            samples = np.zeros((sound.channels, (len(_WINDOW) - _HOP) // 2), np.float32)
            bands = np.zeros((sound.channels, _CONTEXT, BITS + 1), np.float32)
        samples = np.hstack([samples, block.T])
        if samples.shape[1] >= len(_WINDOW):
            new = _band_powers(samples)
            samples, bands = samples[:, new.shape[1] * _HOP :], np.hstack([bands, new])
            codes.append(_codes(bands))
            bands = bands[:, -2 * _CONTEXT :]
    return np.hstack([np.empty((sound.channels, 0), np.uint32), *codes])


def _band_powers(samples: Samples) -> Samples:
    frames = sliding_window_view(samples, len(_WINDOW), axis=1)[:, ::_HOP]
    edges = np.rint(_BAND_EDGES).astype(int)
    power = np.square(np.abs(fft.rfft(frames * _WINDOW)[..., : edges[-1]]))
    return np.add.reduceat(power, edges[:-1], axis=2)


def _codes(bands: Samples) -> Fingerprint:
    """Code the frames that have their context on both sides."""
    smooth = ndimage.correlate1d(bands, _SMOOTHING, axis=1)
    levels = np.log(smooth + _QUIETEST * smooth.sum(axis=2, keepdims=True) + np.float32(1e-30))
    frames = np.arange(_CONTEXT, bands.shape[1] - _CONTEXT)
    rises = levels[:, frames + _LAG] - levels[:, frames - _LAG]
    lively = np.square(rises).mean(axis=2, keepdims=True) > _LIVELY_RISE**2
    bits = np.dstack([np.diff(rises) > 0, lively])
    return np.packbits(bits, axis=2, bitorder="little").view("<u4")[..., 0]
