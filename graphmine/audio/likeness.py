"""How like speech each frame is, by a small network: it tells words from breath and rustle.

`scripts/train_speech_detector.py` makes its weights.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from graphmine.audio.decoding import Samples

WEIGHTS = Path(__file__).with_name("likeness.npz")

_ENVELOPE_BINS = 25  # Wider than the gap between harmonics.
_HARMONIC_BANDS = slice(10, 42), slice(42, 96), slice(96, 200)
_CONTEXT_FRAMES = 5, 13, 35
_PITCH_COLUMN = 10  # Of the features: how evenly the harmonics are spaced, up to 2,500 Hz.
_WORD_FRAMES = 11
_SURE_LOG_ODDS = 1.0
_PLAINLY_HARMONIC = 2.7
_REACH_FRAMES = 12  # For the consonants and fading vowels around what is surely speech.


def describe(power: Samples, bands: Samples, above: Samples, cosines: Samples) -> Samples:
    """Return features of each frame and its context. None depends on the recording's level.

    `power` is (frames, bins); `bands` and their decibels `above` the noise are (frames, 10).
    `cosines` take a spectrum to its autocorrelation at the lags of a human pitch.
    """
    magnitude = np.sqrt(power / bands.max())
    envelope = ndimage.uniform_filter1d(magnitude, _ENVELOPE_BINS, axis=1)
    ripple = (magnitude - envelope) / (np.abs(envelope) + np.float32(1e-9)) * (power > 0)
    columns = []
    for band in _HARMONIC_BANDS:
        part = ripple[:, band]
        columns.append(np.square(part).mean(axis=1))
        # Harmonics stay in place from frame to frame, and the ripple of noise does not.
        for lag in (1, 2):
            columns.append((part * np.roll(part, lag, axis=0)).mean(axis=1))
    for spectrum in (ripple[:, :64], ripple[:, :160]):
        correlation = spectrum @ cosines[: spectrum.shape[1]]
        columns.append(20 * correlation.max(axis=1))
    shape = np.log10(bands / bands.sum(axis=1, keepdims=True) + np.float32(1e-5))
    coarse = np.hstack([above.clip(0, 40) / 20, shape / 2]).reshape(len(power), -1, 2).mean(axis=2)
    frames = np.column_stack([*columns, coarse]).clip(-3, 3)
    context = [ndimage.uniform_filter1d(frames, size, axis=0) for size in _CONTEXT_FRAMES]
    swing = ndimage.uniform_filter1d(np.abs(context[0] - context[1]), _CONTEXT_FRAMES[2], axis=0)
    return np.hstack([frames, *context, swing])


def near_speech(features: Samples) -> NDArray[np.bool_]:
    """Mark the described frames that are in speech or next to it."""
    layers = _layers()
    hidden = np.maximum(features @ layers["first"] + layers["first_bias"], 0)
    log_odds = (hidden @ layers["second"] + layers["second_bias"])[:, 0]
    sure = ndimage.uniform_filter1d(log_odds, _WORD_FRAMES) > _SURE_LOG_ODDS
    # A voice unlike any that the network has heard, a synthetic one say, still has harmonics.
    sure |= ndimage.uniform_filter1d(features[:, _PITCH_COLUMN], _WORD_FRAMES) > _PLAINLY_HARMONIC
    return ndimage.maximum_filter1d(sure, 2 * _REACH_FRAMES + 1)


@cache
def _layers() -> dict[str, Samples]:
    with np.load(WEIGHTS) as file:
        return dict(file)
