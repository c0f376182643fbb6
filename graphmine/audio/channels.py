"""Decide from the sound which channels carry a voice of their own, and when.

A copy of another channel, its crosstalk and its echo all follow that channel's level, at some
gain and delay. Speech that rises well above what the other channel accounts for is a new voice.
"""

import numpy as np
from scipy import ndimage

from graphmine.audio.activity import FRAMES_PER_SECOND, Activity, Mask
from graphmine.audio.decoding import Samples

_MARGIN_DB = 10.0
_MAX_DELAY_FRAMES = 30
_FOLLOWS = 0.5
_SMEAR_FRAMES = 2
_DECAY_DB = 2.0  # For each frame: a room whose echo dies away in 0.6 s.
_MIN_OWN_FRAMES = 10  # Voiced and unaccounted for, within one second.


def own_frames(channels: list[Activity]) -> dict[int, Mask]:
    """Map each channel that has its own voice (from 0) to its frames that are not crosstalk."""
    heard = [index for index, channel in enumerate(channels) if channel.voiced.any()]
    heard.sort(key=lambda index: -_energy(channels[index]))
    own: dict[int, Mask] = {}
    for index in heard:
        channel = channels[index]
        mine = np.ones_like(channel.voiced)
        gains = {}
        for other, theirs in own.items():
            source, gains[other] = _leak(channels[other], theirs, channel)
            mine &= channel.level > source + gains[other] + _MARGIN_DB
        if own and _most_in_a_second(mine & channel.voiced) < _MIN_OWN_FRAMES:
            continue
        for other, theirs in own.items():
            source, gain = _leak(channel, mine, channels[other])
            # Two microphones in one room may be less than the margin apart: then split the gap.
            margin = min(_MARGIN_DB, -(gain + gains[other]) / 2)
            theirs &= channels[other].level > source + gain + margin
        own[index] = mine
    return dict(sorted(own.items()))


def _energy(channel: Activity) -> float:
    return float(np.sum(10 ** (channel.level[channel.voiced] / 10)))


def _leak(source: Activity, speaking: Mask, target: Activity) -> tuple[Samples, float]:
    """Return the source's level as it would arrive in the target, and the gain on the way."""
    voiced = source.voiced & speaking
    if not voiced.any():
        return source.level, -np.inf
    levels = np.sort(source.level[voiced])
    energy = np.cumsum(10 ** (levels / 10), dtype=float)
    # Weighed by energy, so that crosstalk in the source itself counts for little.
    least = levels[np.searchsorted(energy, 0.1 * energy[-1])]
    delay, fit = _delay(source, speaking & (source.level > least - _MARGIN_DB), target)
    level = source.level[np.clip(np.arange(len(voiced)) - delay, 0, len(voiced) - 1)]
    loud = np.flatnonzero(voiced & (source.level >= least))
    gains = target.level[np.clip(loud + delay, 0, len(voiced) - 1)] - source.level[loud]
    # A target that does not follow the source has its own sound, and only its dips tell the leak.
    gain = float(np.percentile(gains, 40 if fit > _FOLLOWS else 2))
    level = ndimage.maximum_filter1d(level, 2 * _SMEAR_FRAMES + 1)
    slope = _DECAY_DB * np.arange(len(voiced))
    return np.maximum.accumulate(level + slope) - slope, gain


def _delay(source: Activity, speaking: Mask, target: Activity) -> tuple[int, float]:
    """Return the lag at which the target's rises and falls best follow the source's, and their
    correlation there."""
    ahead, behind = (
        ndimage.correlate1d(side.level, [-1, 0, 0, 0, 1]).clip(-10, 10) for side in (source, target)
    )
    ahead, behind = ahead * speaking, np.pad(behind, _MAX_DELAY_FRAMES)
    spread = np.sqrt(np.correlate(behind**2, speaking) * (ahead @ ahead))
    fit = np.correlate(behind, ahead) / (spread + 1e-9)
    return int(fit.argmax()) - _MAX_DELAY_FRAMES, float(fit.max())


def _most_in_a_second(mask: Mask) -> int:
    return int(np.convolve(mask, np.ones(FRAMES_PER_SECOND)).max())
