"""Trials drawn from labelled utterances, to train on and to measure with."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Pairs(NamedTuple):
    first: NDArray[np.intp]
    second: NDArray[np.intp]
    is_target: NDArray[np.bool_]


def draw_pairs(
    speakers: ArrayLike,
    targets: int = 10_000,
    others: int = 200_000,
    per_speaker: int = 300,
    seed: int = 0,
) -> Pairs:
    """Draw distinct pairs of rows: up to `targets` of one speaker, and about `others` of two."""
    rng = np.random.default_rng(seed)
    speaker = np.unique(np.asarray(speakers), return_inverse=True)[1]
    members = np.split(np.argsort(speaker, kind="stable"), np.cumsum(np.bincount(speaker))[:-1])
    same = np.vstack([rows[_some_pairs(len(rows), per_speaker, rng)] for rows in members])
    same = rng.permutation(same)[:targets]
    mixed = _some_pairs(len(speaker), others, rng)
    mixed = mixed[speaker[mixed[:, 0]] != speaker[mixed[:, 1]]]
    first, second = rng.permuted(np.vstack([same, mixed]), axis=1).T.copy()
    return Pairs(first, second, speaker[first] == speaker[second])


def _some_pairs(n: int, most: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Up to `most` of the pairs of n things, drawn by their place in the lower triangle."""
    total = n * (n - 1) // 2
    places = rng.choice(total, min(most, total), replace=False)
    high = ((1 + np.sqrt(1 + 8 * places)) // 2).astype(np.intp)
    return np.column_stack([places - high * (high - 1) // 2, high])
