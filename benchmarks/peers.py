"""What other toolkits do with speaker vectors, each tuned with the answers."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from graphmine.relational.neighbours import nearest, pair_dots
from graphmine.scoring.measures import b_cubed, eer
from graphmine.scoring.normalisation import cohort_statistics, snorm
from graphmine.scoring.space import Floats, Labels, unit_length
from graphmine.scoring.trials import Pairs


def centred(vectors: Floats) -> Floats:
    return unit_length(vectors - vectors.mean(axis=0))


def pairwise_eers(vectors: Floats, trials: Pairs) -> dict[str, float]:
    unit, sides = centred(vectors), trials[:2]
    cosine = pair_dots(unit, unit, *sides)
    scores = {
        "cosine": cosine,
        "S-norm": snorm(cosine, *sides, cohort_statistics(unit, unit)),
        "AS-norm": snorm(cosine, *sides, cohort_statistics(unit, unit, 300)),
    }
    return {name: eer(values, trials.is_target) for name, values in scores.items()}


def averaging_eer(vectors: Floats, trials: Pairs) -> float:
    """Each vector averaged twice with its k neighbours, at the best k."""
    unit = centred(vectors)
    indices, errors = nearest(unit, 30)[0], []
    for k in 1, 2, 3, 5, 7, 10, 15, 20, 30:
        averaged = unit
        for _ in range(2):
            averaged = unit_length(averaged + averaged[indices[:, :k]].sum(axis=1))
        errors.append(eer(pair_dots(averaged, averaged, *trials[:2]), trials.is_target))
    return min(errors)


def ahc(vectors: Floats) -> Iterator[Labels]:
    """Average-link clustering on centred cosines, at each threshold."""
    tree = linkage(_cosine_distances(centred(vectors)), "average")
    return (fcluster(tree, cut, "distance") for cut in np.arange(0.1, 1.0, 0.01))


def _cosine_distances(unit: Floats) -> NDArray[np.float64]:
    """What `pdist` gives, by matrix products, which are many times faster."""
    distances, place = np.empty(len(unit) * (len(unit) - 1) // 2), 0
    for top in range(0, len(unit), 512):
        for row, scores in enumerate(np.maximum(1 - unit[top : top + 512] @ unit[top:].T, 0), 1):
            distances[place : place + len(scores) - row] = scores[row:]
            place += len(scores) - row
    return distances


def infomaps(vectors: Floats) -> Iterator[Labels]:
    """Infomap on the kNN graph, at each k and floor."""
    indices, cosines = nearest(centred(vectors), 50)
    for k in 5, 10, 20, 50:
        for floor in np.arange(0.25, 0.8, 0.05):
            yield infomap(indices[:, :k], cosines[:, :k], floor)


def infomap(indices: NDArray, cosines: Floats, floor: float) -> Labels:
    from infomap import Infomap  # GPL, so never imported by the package.

    first, place = np.nonzero(cosines > floor)
    labels = -1 - np.arange(len(indices))
    if len(first):
        graph = Infomap("--two-level --silent --seed 1")
        graph.add_links(np.column_stack([first, indices[first, place], cosines[first, place]]))
        graph.run()
        modules = graph.get_modules()
        labels[list(modules)] = list(modules.values())
    return labels


def best(partitions: Iterator[Labels], speakers: NDArray) -> Labels:
    return max(partitions, key=lambda labels: b_cubed(labels, speakers).f)
