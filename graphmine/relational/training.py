"""Collections of many shapes, drawn from one labelled set."""

import numpy as np

from graphmine.scoring.space import Labels


def subsample(speakers: Labels, rng: np.random.Generator) -> Labels:
    """Draw the rows of a collection with a random number of speakers and a random tail."""
    labels = np.unique(speakers, return_inverse=True)[1]
    sizes = np.bincount(labels)
    few = rng.random() < 0.3
    low, high = (1, 12) if few else (12, 400)
    count = int(np.exp(rng.uniform(np.log(low), np.log(high))))
    # Most speakers of a corpus may have one clip; some collections must hold none of those.
    odds = sizes ** rng.choice([0.0, 1.0, 3.0]) if count > 1 else sizes**3.0
    chosen = rng.choice(len(sizes), min(count, len(sizes)), replace=False, p=odds / odds.sum())
    caps = [
        sizes[chosen],
        sizes[chosen],
        rng.zipf(rng.uniform(1.3, 2.5), len(chosen)),
        rng.integers(1, rng.choice([2, 3, 4, 8, 16]), len(chosen)),
        np.full(len(chosen), rng.integers(1, 9)),
        np.where(rng.random(len(chosen)) < rng.uniform(0.05, 0.4), sizes[chosen], 1),
        rng.choice([1, 2, 5], len(chosen), p=rng.dirichlet([5, 4, 1])),
    ][rng.integers(7)]
    rows = [
        rng.permutation(np.flatnonzero(labels == speaker))[: max(cap, 2 // len(chosen))]
        for speaker, cap in zip(chosen, caps, strict=True)
    ]
    return rng.permutation(np.concatenate(rows))
