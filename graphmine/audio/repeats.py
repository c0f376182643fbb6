"""Find the stretches that two fingerprints share, by seed and extension as in BLAST.

All the channels lie end to end in one array of codes. A frame is compared with a few others that
have its low bits, so the time is linear even where every recording has the same prompt.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from graphmine.audio.fingerprints import BITS, FRAMES_PER_SECOND, LIVELY

Codes = NDArray[np.uint32]
Indices = NDArray[np.int64]

_SEED_BITS = 18
_NEIGHBOURS = 6  # On each side, among the recordings that have a seed.
_EVEN_ERRORS = 11.5  # Bits a frame that speak neither for nor against. Strangers differ in 15.5.
_PAUSE_COST = 1.0  # A pause holds each line's own noise.
_GIVE_UP = 80.0
_CONVINCING = 500.0  # About two seconds. One voice can say a word twice in nearly the same way.
_BLOCK = 2 * FRAMES_PER_SECOND
_RELATED_ERRORS = 13.0  # Over a block: even a badly degraded copy stays below this.


class Repeats:
    """`bounds` has where each channel starts, and the end; `owners` has each one's recording."""

    def __init__(self, codes: Codes, bounds: Indices, owners: Indices) -> None:
        self._codes, self._bounds, self._owners = codes, bounds, owners
        frames = np.flatnonzero(codes)
        entries = np.sort((codes[frames].astype(np.int64) % (1 << _SEED_BITS)) << 32 | frames)
        # One entry for each recording, lest a loop of music crowd out the other recordings.
        owner = np.repeat(owners.astype(np.int32), np.diff(bounds))[entries % (1 << 32)]
        first = (np.diff(entries >> 32, prepend=-1) > 0) | (np.diff(owner, prepend=-1) != 0)
        self._entries = entries[first]

    def find(self, channels: Indices) -> Indices:
        """Return rows of channel, other channel, start, end, and the shift to the other."""
        rows = _find(self._codes, self._bounds, self._owners, self._entries, channels)
        return np.array(rows, np.int64).reshape(-1, 5)

    def related(self, rows: Indices) -> Indices:
        """For each row, count the lively frames of the whole channel that fit at its shift."""
        return _related(self._codes, self._bounds, rows)


@njit(cache=True)
def _find(codes: Codes, bounds: Indices, owners: Indices, entries: Indices, channels: Indices):  # type: ignore[no-untyped-def]
    rows = []
    for channel in channels:
        low, high = bounds[channel], bounds[channel + 1]
        reached = {0: 0}  # By shift.
        for frame in range(low, high):
            if not codes[frame]:
                continue
            seed = np.int64(codes[frame]) % (1 << _SEED_BITS)
            place = np.searchsorted(entries, seed << 32 | frame)
            for entry in entries[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS + 1]:
                shift = entry % (1 << 32) - frame
                if entry >> 32 != seed or (shift in reached and frame < reached[shift]):
                    continue
                other = np.searchsorted(bounds, frame + shift, "right") - 1
                if owners[other] == owners[channel]:
                    continue
                first, last = max(low, bounds[other] - shift), min(high, bounds[other + 1] - shift)
                back, before = _extend(codes, frame - 1, first - 1, -1, shift)
                ahead, after = _extend(codes, frame, last, 1, shift)
                if before + after >= _CONVINCING:
                    reached[shift] = frame + ahead
                    rows.append((channel, other, frame - back, frame + ahead, shift))
    return rows


@njit(cache=True)
def _extend(codes: Codes, start: int, stop: int, step: int, shift: int) -> tuple[int, float]:
    """Return the number of frames that gives the best score, and that score."""
    length, score, best = 0, 0.0, 0.0
    for frame in range(start, stop, step):
        one, other = codes[frame], codes[frame + shift]
        gain = _EVEN_ERRORS - _errors(one, other)
        score += gain if (one | other) & LIVELY else max(gain, -_PAUSE_COST)
        if score > best:
            length, best = abs(frame - start) + 1, score
        elif score < best - _GIVE_UP:
            break
    return length, best


@njit(cache=True)
def _related(codes: Codes, bounds: Indices, rows: Indices) -> Indices:
    counts = np.zeros(len(rows), np.int64)
    for row, (channel, other, _, _, shift) in enumerate(rows):
        first = max(bounds[channel], bounds[other] - shift)
        last = min(bounds[channel + 1], bounds[other + 1] - shift)
        for start in range(first, last, _BLOCK):
            lively, errors = 0, 0.0
            for frame in range(start, min(start + _BLOCK, last)):
                if codes[frame] & LIVELY:
                    lively += 1
                    errors += _errors(codes[frame], codes[frame + shift])
            counts[row] += lively * (errors < _RELATED_ERRORS * lively)
    return counts


@njit(cache=True)
def _errors(one: int, other: int) -> float:
    if not one or not other:
        return BITS / 2
    differing, count = np.int64(one ^ other) % LIVELY, 0
    while differing:
        differing &= differing - 1
        count += 1
    return count
