"""Features of a trial that is put alone into a background collection's graph."""

import numpy as np

from graphmine.relational.neighbours import Indices, listed, nearest_in, pair_dots
from graphmine.relational.scale_free import NEIGHBOURS, Columns, both_sides
from graphmine.scoring.space import Floats, Points, Space, unit_length

_SHARPNESS = 1.5  # of the weights on neighbours, for each unit of S-norm


def features_alone(space: Space, background: Points, enrol: Floats, test: Floats) -> Columns:
    """Describe row-by-row pairs of `standardise`d vectors. No pair affects another."""
    sides = np.concatenate([enrol, test])
    keys = np.ascontiguousarray(sides).view(f"V{sides.shape[1] * sides.itemsize}")[:, 0]
    _, rows, place = np.unique(keys, return_index=True, return_inverse=True)
    first, second = place.reshape(2, -1)
    points = space.place(sides[rows])
    indices, cosines = _neighbours(points, background)
    standard = (cosines - points.mean[:, None]) / points.spread[:, None]
    weights = np.exp(_SHARPNESS * (standard - standard[:, :1]))
    weights /= weights.sum(axis=1, keepdims=True)
    near = listed(indices, weights, len(background.unit))
    listing = listed(indices, np.ones_like(weights), len(background.unit))
    around = unit_length(near @ background.unit)
    # How likely the nearest neighbours are the speaker's own, and not just like them.
    known = np.clip(standard[:, 0] / 2 - 1.5, 0, 1)
    averaged = unit_length((points.unit + known[:, None] * around).astype(np.float32))

    def dots(vectors: Floats) -> Floats:
        return pair_dots(vectors, vectors, first, second)

    cosine = dots(points.unit)
    common = listing[first].multiply(listing[second]).sum(axis=1)
    best, last = (
        [(cosine - cosines[side, place]) / points.spread[side] for side in (first, second)]
        for place in (0, -1)
    )
    return {
        "cosine": cosine,
        "snorm": points.snorm(cosine, first, second),
        **both_sides("below_nearest", *best),
        "above_last_neighbour": last[0] + last[1],
        "jaccard": common / (2 * indices.shape[1] - common),
        "shared_weight": np.sqrt(near[first].multiply(near[second]).sum(axis=1)),
        "neighbourhood_cosine": dots(around),
        "averaged_cosine": dots(averaged),
        "few_utterances": np.full(len(first), len(background.unit) ** -0.5),
    }


def _neighbours(points: Points, background: Points) -> tuple[Indices, Floats]:
    """A vector that is in the background too is not its own neighbour."""
    indices, cosines = nearest_in(points.unit, background.unit, NEIGHBOURS + 1)
    if indices.shape[1] == 1:
        return indices, cosines
    itself = cosines[:, :1] > 1 - 1e-5
    return tuple(np.where(itself, both[:, 1:], both[:, :-1]) for both in (indices, cosines))  # type: ignore[return-value]
