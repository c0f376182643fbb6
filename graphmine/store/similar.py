"""Write the SIMILAR edges, which are most of a large run's time in the server."""

from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray

from graphmine.feedback import Feedback
from graphmine.store.graph import Graph

if TYPE_CHECKING:
    from graphmine.speakers.pairs import RankedPairs

_EDGES_A_BATCH = 2500  # The server's cost of an edge grows with its transaction.
_MOST_WRITERS = 4
_ROUNDS_A_STEP = 8

Batch = tuple[str, NDArray]  # A query, and rows of the tables.


def write_similar(
    graph: Graph,
    pairs: RankedPairs,
    numbers: NDArray,
    speakers: NDArray,
    fresh: int,
    feedback: Feedback,
) -> None:
    """Give each utterance that is `first` in a miner's `pairs_` those edges and no others.

    Utterances numbered `fresh` and above have no edge yet, which makes them quicker to write.
    """
    if not len(pairs.first):
        return
    order = np.lexsort((pairs.rank, pairs.first)).reshape(-1, pairs.rank.max())
    first, second = pairs.first[order[:, 0]], pairs.second[order]
    scores = (pairs.cosine, pairs.snorm, pairs.score, pairs.probability)
    size = max(_EDGES_A_BATCH // order.shape[1], 1)

    def batches(rows: NDArray) -> list[Batch]:
        # A transaction is cheaper if its edges share their ends, as one speaker's do.
        rows = rows[np.argsort(speakers[first[rows]], kind="stable")]
        new = numbers[first[rows]] >= fresh
        kinds = {"store/add_similar": rows[new], "store/update_similar": rows[~new]}
        return [
            (q, own[n : n + size]) for q, own in kinds.items() for n in range(0, len(own), size)
        ]

    def write(lane: list[Batch]) -> None:
        for query, rows in lane:
            columns = [numbers[first[rows]], numbers[second[rows]]]
            columns += [score[order[rows]].astype(float).round(6) for score in scores]
            graph.database.write(query, rows=list(zip(*(c.tolist() for c in columns), strict=True)))

    # Writers deadlock on nodes that they share, so each has speakers of its own. Edges that lead
    # to another writer's go last, alone. So do updates, whose old edges may lead anywhere.
    writers = min(cpu_count(), _MOST_WRITERS)
    lane = _lanes(speakers, writers)
    inside = (lane[second] == lane[first, None]).all(axis=1) & (numbers[first] >= fresh)
    lanes = [batches(np.flatnonzero(inside & (lane[first] == n))) for n in range(writers)]
    steps = [*_steps(lanes), *_steps([batches(np.flatnonzero(~inside))])]
    with ThreadPoolExecutor(writers) as pool:
        for step in feedback.progress(steps, "Storing pairs", len(steps)):
            list(pool.map(write, step))


def _lanes(speakers: NDArray, count: int) -> NDArray:
    """Deal whole speakers out in order, about as many utterances to each lane."""
    sizes = np.bincount(speakers + 1)
    return ((np.cumsum(sizes) - sizes) * count // len(speakers))[speakers + 1]


def _steps(lanes: list[list[Batch]]) -> list[tuple[list[Batch], ...]]:
    """Cut the lanes into steps of a second or so, which can be counted and interrupted."""
    size = _ROUNDS_A_STEP
    cut = ([lane[n : n + size] for n in range(0, len(lane), size)] for lane in lanes)
    return list(zip_longest(*cut, fillvalue=[]))
