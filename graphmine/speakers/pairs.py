"""The ranked pairs of an analysed collection, and a second opinion on the doubtful ones."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from graphmine.relational.scale_free import table
from graphmine.scoring.space import Floats, Labels
from graphmine.speakers.analysis import Analysis
from graphmine.speakers.ranker import Ranker

# Takes pairs of rows and their log-likelihood ratios, and returns better ratios.
SecondOpinion = Callable[[Labels, Labels, Floats], NDArray]

_SURE = 0.99
_MOST_DOUBTED = 5000


class RankedPairs(NamedTuple):
    """Each utterance's likeliest matches. `score` is a natural-log likelihood ratio."""

    first: Labels
    second: Labels
    rank: Labels  # from 1, among the pairs of `first`
    cosine: Floats
    snorm: Floats
    score: Floats
    probability: Floats


def rank_pairs(found: Analysis, ranker: Ranker, rows: Labels, edges: int) -> RankedPairs:
    """Score each of these rows against its `edges` nearest neighbours."""
    listed = found.graph.indices[rows, :edges]
    first, second = np.repeat(rows, listed.shape[1]), listed.ravel()
    cosine, snorm, score = np.empty((3, len(first)), np.float32)
    low, high, place = _distinct(first, second, len(found.graph.indices))
    for some in found.graph.batches(len(low)):
        columns = found.features(low[some], high[some])
        cosine[some], snorm[some] = columns["cosine"], columns["snorm"]
        score[some] = ranker.mining.score(table(columns))
    cosine, snorm, score = cosine[place], snorm[place], score[place]
    if found.clustering.opinions is not None and len(first):
        score += found.clustering.opinions[first, second]
    sizes = found.voices.size
    evidence = edge_evidence(score, sizes[first], sizes[second], len(sizes))
    probability = expit(evidence @ ranker.posterior).astype(np.float32)
    rank = np.argsort(-score.reshape(listed.shape), axis=1).argsort(axis=1).ravel() + 1
    return RankedPairs(first, second, rank, cosine, snorm, score, probability)


def edge_evidence(scores: NDArray, sizes: Labels, other_sizes: Labels, count: int) -> NDArray:
    """An edge's score, its log prior from the sizes of the speakers at its ends, and 1."""
    prior = np.log(np.sqrt(sizes * other_sizes.astype(float)) / count)
    return np.column_stack([scores, prior, np.ones(len(scores))])


def reconsider(
    found: Analysis, ranker: Ranker, rows: Labels, edges: int, opinion: SecondOpinion
) -> Analysis:
    """Ask about the pairs of the doubtful among `rows`, least sure first, and decide again."""
    doubtful = rows[np.argsort(found.confidence[rows], kind="stable")[:_MOST_DOUBTED]]
    pairs = rank_pairs(found, ranker, doubtful[found.confidence[doubtful] < _SURE], edges)
    order = np.argsort(np.abs(pairs.probability - 0.5), kind="stable")
    order = order[np.abs(pairs.probability[order] - 0.5) < _SURE - 0.5]
    count = len(found.graph.indices)
    place = _distinct(pairs.first[order], pairs.second[order], count)[2]
    order = order[np.sort(np.unique(place, return_index=True)[1])]
    if not len(order):
        return found
    first, second, score = pairs.first[order], pairs.second[order], pairs.score[order]
    change = (opinion(first, second, score.copy()) - score).astype(np.float32)
    if not change.any():
        return found
    one_way = csr_array((change, (first, second)), (count, count))
    found.clustering.opinions = one_way + one_way.T
    found.clustering.revise()
    return replace(found)  # A copy, with nothing cached from the old partition.


def _distinct(first: Labels, second: Labels, count: int) -> tuple[Labels, Labels, Labels]:
    """Return each undirected pair once, and where each given pair stands among those."""
    keys = np.minimum(first, second).astype(np.int64) * count + np.maximum(first, second)
    distinct, place = np.unique(keys, return_inverse=True)
    return distinct // count, distinct % count, place
