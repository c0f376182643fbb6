"""Speech detection on one channel: sound above the line's own noise that is like a voice.

Every measure is a ratio, so the recording's level does not matter.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft, ndimage

from graphmine.audio import likeness
from graphmine.audio.decoding import Samples
from graphmine.audio.turns import NO_TURNS, Turns, joined

Mask = NDArray[np.bool_]

RATE = 8000
FRAMES_PER_SECOND = 50
_HOP = RATE // FRAMES_PER_SECOND
_WINDOW = np.hanning(2 * _HOP).astype(np.float32)
_FFT = 512
_BAND_EDGES = np.array([10, 20, 30, 42, 56, 74, 96, 124, 156, 192, 232])  # 156 to 3,625 Hz.
# The inverse Fourier transform, at only the lags of a pitch from 60 to 500 Hz.
_PITCH = fft.irfft(np.eye(_FFT // 2 + 1, dtype=np.float32))[:, RATE // 500 : RATE // 60].copy()
_STRETCH = 30 * RATE  # The noise is measured anew for each stretch.

_NOISE_PERCENTILE = 10
_STEADY_FRAMES = 6 * FRAMES_PER_SECOND  # Nobody speaks this long without a dip.
_ABOVE_NOISE_DB = 4.0
_CLEAR_DB = 7.0
_RANGE_DB = 40.0
_PERIODICITY = 0.45
_TONE_SHARE = 0.99  # Of a frame's energy, in its two highest peaks.
_TONAL_RUN = 0.7  # Of a run's energy, in such frames.
_MIN_VOICED_FRAMES = 3
_MAX_PAUSE_FRAMES = 15
_MARGIN_FRAMES = 3


@dataclass(frozen=True)
class Activity:
    """One channel, with an entry for each frame of 20 ms."""

    level: Samples  # dB
    audible: Mask  # Above the noise, and in or next to speech.
    voiced: Mask  # Well above the noise, and periodic.


def measure_activity(blocks: Iterable[Samples]) -> list[Activity]:
    """Measure each channel of a stream of (frames, channels) blocks at RATE."""
    measured = [[_measure(channel) for channel in stretch.T] for stretch in _stretches(blocks)]
    return [
        Activity(*map(np.concatenate, zip(*stretches, strict=True)))
        for stretches in zip(*measured, strict=True)
    ]


def find_turns(activity: Activity, own: Mask) -> Turns:
    """Join the channel's `own` frames into turns of speech: rows of start and end seconds."""
    voiced = activity.voiced & own
    if not voiced.any():
        return NO_TURNS
    # On a very clean line, breath and the room's echo are above the noise too.
    loud = activity.level > np.percentile(activity.level[voiced], 90) - _RANGE_DB
    runs = _runs(activity.audible & own & loud)
    runs = joined(runs[runs[:, 1] - runs[:, 0] > 1], _MAX_PAUSE_FRAMES)
    runs = runs[_sums(voiced, runs) >= _MIN_VOICED_FRAMES]
    runs = np.clip(runs + np.array([-_MARGIN_FRAMES, _MARGIN_FRAMES]), 0, len(own))
    return runs / FRAMES_PER_SECOND


def _stretches(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """Regroup the blocks. The last stretch takes the remainder, lest it be too short to judge."""
    held: list[Samples] = []
    for block in blocks:
        held.append(block)
        while sum(map(len, held)) >= 2 * _STRETCH:
            samples = np.concatenate(held)
            yield samples[:_STRETCH]
            held = [samples[_STRETCH:]]
    if sum(map(len, held)) >= _HOP:
        yield np.concatenate(held)


def describe_frames(samples: Samples) -> Samples:
    """Return what the speech detector sees of each frame of mono samples at RATE."""
    return likeness.describe(*_spectra(samples), _PITCH)


def _spectra(samples: Samples) -> tuple[Samples, Samples, Samples]:
    """Return each frame's power in each bin, in each band, and in decibels above the noise."""
    padded = np.pad(samples - samples.mean(), _HOP // 2, mode="reflect")
    frames = sliding_window_view(padded, len(_WINDOW))[::_HOP]
    power = np.square(np.abs(fft.rfft(frames * _WINDOW, _FFT)))
    power[:, : _BAND_EDGES[0]] = power[:, _BAND_EDGES[-1] :] = 0
    bands = np.add.reduceat(power, _BAND_EDGES[:-1], axis=1) + np.float32(1e-20)
    total = bands.sum(axis=1)

    # Digital silence, from a muted line or from padding, says nothing about the noise.
    live = total > 1e-9 * total.max()
    above = np.zeros_like(bands)
    above[live] = 10 * np.log10(bands[live] / _noise(bands[live]))
    return power, bands, above


def _measure(samples: Samples) -> tuple[Samples, Mask, Mask]:
    power, bands, above = _spectra(samples)
    total = bands.sum(axis=1)
    # The louder half of the bands: a vowel fills the low ones, a fricative the high ones.
    rise = np.sort(above, axis=1)[:, above.shape[1] // 2 :].mean(axis=1)
    rise -= 3  # What steady noise reaches by chance.
    audible, voiced = rise > _ABOVE_NOISE_DB, rise > _CLEAR_DB

    runs = _runs(audible)
    clear = power[voiced]
    tonal = np.zeros_like(voiced)
    tonal[voiced] = _is_tonal(clear)
    for start, end in runs[_sums(tonal * total, runs) > _TONAL_RUN * _sums(total, runs)]:
        audible[start:end] = False
    audible &= likeness.near_speech(likeness.describe(power, bands, above, _PITCH))
    voiced[voiced] = _periodicity(clear) > _PERIODICITY
    return 10 * np.log10(total), audible, voiced & audible


def _noise(bands: Samples) -> Samples:
    """Return the stretch's quiet level in each band, raised wherever more lasts for seconds."""
    smooth = ndimage.correlate1d(bands, np.full(5, 0.2), axis=0)
    steady = ndimage.grey_opening(smooth, size=(_STEADY_FRAMES, 1))
    return np.maximum(steady, np.percentile(bands, _NOISE_PERCENTILE, axis=0))


def _periodicity(power: Samples) -> Samples:
    """Return each frame's highest autocorrelation at the lag of a human pitch."""
    return (power @ _PITCH).max(axis=1) / (power.sum(axis=1) * 2 / _FFT)


def _is_tonal(power: Samples) -> Mask:
    """Find frames that are one or two pure tones: ringing, key presses, beeps."""
    rest, rows = power.copy(), np.arange(len(power))[:, None]
    for _ in range(2):
        rest[rows, rest.argmax(axis=1)[:, None] + np.arange(-3, 4)] = 0
    return rest.sum(axis=1) < (1 - _TONE_SHARE) * power.sum(axis=1)


def _runs(mask: Mask) -> NDArray[np.intp]:
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def _sums(values: NDArray, runs: NDArray[np.intp]) -> NDArray[np.float64]:
    before = np.r_[0, np.cumsum(values, dtype=float)]
    return before[runs[:, 1]] - before[runs[:, 0]]
