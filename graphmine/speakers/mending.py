"""Let the collection find utterances in which diarization left two people together."""

from collections.abc import Mapping

import numpy as np

from graphmine.scoring.backend import unit
from graphmine.scoring.space import Floats, Labels, membership, standardise

_FEWEST_REPEATS = 10
_WEAKEST_MATCH = 10  # A percentile of how well utterances match the rest of their speaker.


def find_blends(vectors: Floats, labels: Labels, parts: Mapping[int, Floats]) -> list[int]:
    """Return the rows whose parts are plainly different speakers, each heard elsewhere.

    `labels` are the speakers of `vectors`, or -1. `parts` has the vectors of some rows' parts.
    """
    rows = np.flatnonzero(labels >= 0)
    repeats = np.flatnonzero(np.bincount(labels[rows])[labels[rows]] > 1)
    if len(repeats) < _FEWEST_REPEATS:
        return []
    raw = standardise(vectors[rows])
    origin = raw.mean(axis=0)
    points, speakers = unit(raw - origin), labels[rows]
    sums = membership(speakers) @ points
    centres = unit(sums)
    rests = unit(sums[speakers[repeats]] - points[repeats])
    bar = np.percentile(np.einsum("ij,ij->i", points[repeats], rests), _WEAKEST_MATCH)

    def is_blend(row: int) -> bool:
        own = unit(standardise(parts[row]) - origin)
        scores = own @ centres.T
        rest = sums[labels[row]] - points[np.searchsorted(rows, row)]
        scores[:, labels[row]] = own @ unit(rest)
        known = scores[scores.max(axis=1) > bar]
        if len(known) < 2:
            return False
        matches = known[:, known.argmax(axis=1)]
        lead = matches.diagonal()[:, None] - matches
        # Each of two parts must prefer its own speaker by far: one person may be two clusters.
        return bool((np.minimum(lead, lead.T) > abs(bar) / 4).any())

    return [row for row in parts if labels[row] >= 0 and is_blend(row)]
