"""Score, rank and vote fusion of several systems (section 4.3).

`scores` is (systems, trials), and higher means more alike. `tests` names each trial's test side.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Scores = NDArray[np.float64]


def fuse(scores: Scores, enrol: Sequence[str], tests: Sequence[str], method: str) -> Scores:
    """Fuse by `score`, `rank` or `vote`.

    The last two give whole numbers. As in the paper their ties are broken by chance: here by a
    fraction below 0.1 that depends on the trial's ids alone.
    """
    if method == "score":
        return fuse_scores(scores)
    lots = [crc32(f"{a} {b}".encode()) / 2**32 / 10 for a, b in zip(enrol, tests, strict=True)]
    return {"rank": fuse_ranks, "vote": fuse_votes}[method](scores, tests) + np.array(lots)


def fuse_scores(scores: Scores) -> Scores:
    """The sum of each system's standard scores."""
    spread = scores.std(axis=1, keepdims=True)
    return ((scores - scores.mean(axis=1, keepdims=True)) / np.where(spread, spread, 1)).sum(axis=0)


def fuse_ranks(scores: Scores, tests: Sequence[str]) -> Scores:
    """Minus the sum of a trial's ranks among those of its test utterance."""
    return -_ranks(scores, tests).sum(axis=1)


def fuse_votes(scores: Scores, tests: Sequence[str]) -> Scores:
    """How many systems rank the trial first among those of its test utterance."""
    return (_ranks(scores, tests) == 1).sum(axis=1, dtype=float)


def _ranks(scores: Scores, tests: Sequence[str]) -> Scores:
    by_test = pd.DataFrame(scores.T).groupby(np.asarray(tests))
    return by_test.rank(method="min", ascending=False).to_numpy()
