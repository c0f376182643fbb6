"""Decide from the sound which channels carry a voice of their own, and when.

A copy of another channel, its crosstalk and its echo all follow that channel's level, at some
gain and delay. Speech that rises well above what the other channel accounts for is a new voice.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from graphmine.audio.activity import FRAMES_PER_SECOND, Activity, Mask
from graphmine.audio.decoding import Samples

_MARGIN_DB = 10.0
_MAX_DELAY_FRAMES = 30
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
    loud = np.flatnonzero(voiced & (source.level >= np.median(source.level[voiced])))
    delay = _delay(source, target)
    arrived = np.clip(loud + delay, 0, len(voiced) - 1)
    # A low quantile, because the target's own speaker may be talking too.
    gain = float(np.percentile(target.level[arrived] - source.level[loud], 30))
    level = source.level[np.clip(np.arange(len(voiced)) - delay, 0, len(voiced) - 1)]
    level = sliding_window_view(np.pad(level, _SMEAR_FRAMES, "edge"), 2 * _SMEAR_FRAMES + 1)
    slope = _DECAY_DB * np.arange(len(voiced))
    return np.maximum.accumulate(level.max(axis=1) + slope) - slope, gain


def _delay(source: Activity, target: Activity) -> int:
    """Return the lag, in frames, at which the target's level best follows the source's."""
    ahead, behind = (np.diff(side.level, prepend=0).clip(-6, 6) for side in (source, target))
    fit = np.correlate(np.pad(behind, _MAX_DELAY_FRAMES), ahead * source.audible)
    return int(fit.argmax()) - _MAX_DELAY_FRAMES


def _most_in_a_second(mask: Mask) -> int:
    return int(np.convolve(mask, np.ones(FRAMES_PER_SECOND)).max())
