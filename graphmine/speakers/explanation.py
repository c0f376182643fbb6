"""What each feature adds to one pair's score, from the state that a miner left."""

from dataclasses import fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphmine.relational.scale_free import SimilarityGraph, table
from graphmine.scoring.space import Labels, Space, standardise
from graphmine.speakers.analysis import BY_DISTANCE, Analysis
from graphmine.speakers.clustering import Clustering
from graphmine.speakers.constraints import Constraints
from graphmine.speakers.growth import State
from graphmine.speakers.ranker import Ranker


class Breakdown(NamedTuple):
    """The SVM's score is `start` plus all that is `added`."""

    start: float
    values: dict[str, float]
    added: dict[str, float]
    shared: Labels
    """The rows that are neighbours of both."""


def break_down(
    state: State, vectors: NDArray, ranker: Ranker, first: int, second: int
) -> Breakdown:
    """Explain two rows of the vectors that `state` was fitted to."""
    order = state["order"]
    first, second = order.argsort()[[first, second]]
    found = _restore(state, vectors[order], ranker)
    columns = found.features(np.array([first]), np.array([second]))
    added: dict[str, float] = {}
    for name, part in zip(columns, ranker.mining.contributions(table(columns))[0], strict=True):
        feature = name.removesuffix(BY_DISTANCE)
        added[feature] = added.get(feature, 0) + float(part)
    values = {name: float(columns[name][0]) for name in added}
    shared = np.intersect1d(*(found.graph.union[[row]].indices for row in (first, second)))
    return Breakdown(ranker.mining.bias, values, added, np.sort(order[shared]))


def _restore(state: State, vectors: NDArray, ranker: Ranker) -> Analysis:
    count, labels = len(vectors), state["labels"]
    space = Space(*(state[field.name] for field in fields(Space)))
    points = space.place(standardise(vectors))
    links = _matrix(state, "link", (count, count))
    clustering = Clustering(points, links, Constraints.of(count), ranker.groups)
    clustering.labels = labels
    graph = SimilarityGraph(points, state["neighbours"], state["cosines"])
    found = Analysis(space, graph, links, clustering)
    # The run's own, which took in the recordings, the decisions and the codebooks.
    vars(found)["chances"] = _matrix(state, "speaker", (count, int(labels.max()) + 1))
    return found


def _matrix(state: State, name: str, shape: tuple[int, int]) -> csr_array:
    return csr_array(tuple(state[f"{name}_{key}"] for key in ("chances", "ends", "starts")), shape)
