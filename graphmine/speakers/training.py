"""Fit the ranker's SVMs to labelled collections."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmine.errors import GraphmineError
from graphmine.relational.scale_free import Columns, table
from graphmine.relational.svm import LinearSvm
from graphmine.relational.training import subsample
from graphmine.scoring.space import Floats, Labels, compact
from graphmine.scoring.trials import draw_pairs
from graphmine.speakers.analysis import Analysis
from graphmine.speakers.recognition import features_alone

if TYPE_CHECKING:
    from graphmine.speakers.ranker import Ranker

_CS = 1e-3, 1e-2, 1e-1
_COLLECTIONS = 60
_LARGEST = 5000
_MAIN_FEATURES = {
    "cosine",
    "snorm",
    "above_last_neighbour",
    "jaccard",
    "averaged_cosine",
    "voice_snorm",
    "voice_shortfall",
    "log_same_speaker_share",
}


class Examples(NamedTuple):
    columns: Columns
    is_target: NDArray[np.bool_]


def fit_svm(examples: Iterable[Examples]) -> LinearSvm:
    """Train on examples from several collections, each of which stays within one fold."""
    parts = [part for part in examples if len(part.is_target)]
    if not parts:
        raise GraphmineError("Training needs two speakers or more, and some heard twice.")
    return LinearSvm.fit(
        np.concatenate([table(part.columns) for part in parts]),
        np.concatenate([part.is_target for part in parts]),
        list(parts[0].columns),
        groups=np.repeat(np.arange(len(parts)), [len(part.is_target) for part in parts]),
        cs=_CS,
    )


def mining_examples(analysis: Analysis, speakers: Labels, count: int, seed: int) -> Examples:
    first, second, is_target = _balanced(speakers, count, seed)
    return Examples(analysis.features(first, second), is_target)


def recognition_examples(
    ranker: Ranker, raw: Floats, speakers: Labels, count: int, seed: int
) -> Examples:
    """Hold out part of a collection, sometimes whole speakers, with the rest as background."""
    rng = np.random.default_rng(seed)
    held = rng.random(int(speakers.max()) + 1)[speakers] < rng.choice([0.0, 0.3, 0.5])
    held |= rng.random(len(raw)) < (0.5 if not held.any() else rng.choice([0, 0.3]))
    if min(held.sum(), (~held).sum()) < 2:
        return Examples({}, np.zeros(0, bool))
    first, second, is_target = _balanced(speakers[held], count, seed)
    if not len(first):
        return Examples({}, is_target)
    found = ranker.analyse(raw[~held])
    sides = raw[held][first], raw[held][second]
    return Examples(features_alone(found.space, found.clustering.points, *sides), is_target)


def retrain(ranker: Ranker, raw: Floats, speakers: NDArray) -> Ranker:
    """Refit the two scoring SVMs on collections of many shapes, drawn from these vectors."""
    rng = np.random.default_rng(0)
    mining, recognition = [], []
    for seed in range(_COLLECTIONS):
        whole = seed % 10 == 0
        rows = (rng.permutation(len(raw)) if whole else subsample(speakers, rng))[:_LARGEST]
        if len(rows) > 1:
            some, labels = raw[rows], compact(speakers[rows])
            mining.append(mining_examples(ranker.analyse(some), labels, 500, seed))
            recognition.append(recognition_examples(ranker, some, labels, 500, seed))
    return replace(
        ranker,
        mining=_adapted(ranker.mining, mining),
        recognition=_adapted(ranker.recognition, recognition),
    )


def _adapted(svm: LinearSvm, examples: list[Examples]) -> LinearSvm:
    """Fit an SVM to the old one's score and the main features, and write it as one model.

    One extractor's labels cannot place all the weights: many features hardly vary within it.
    """
    main = [name for name in svm.names if name in _MAIN_FEATURES]
    new = fit_svm(
        Examples({"old": svm.score(table(columns))} | {n: columns[n] for n in main}, is_target)
        for columns, is_target in examples
        if len(is_target)
    )
    rows, share = [svm.names.index(name) for name in main], new.weights[0] / new.deviation[0]
    weights = share * svm.weights
    weights[rows] += new.weights[1:] / new.deviation[1:] * svm.deviation[rows]
    bias = float(new.score([[svm.bias, *svm.mean[rows]]])[0])
    return replace(svm, weights=weights, bias=bias, c=new.c)


def _balanced(speakers: Labels, count: int, seed: int) -> tuple[Labels, Labels, NDArray[np.bool_]]:
    """Draw targets and others in one proportion, so that no collection's shape sets a prior."""
    pairs = draw_pairs(speakers, count, 6 * count, seed=seed)
    targets, others = np.flatnonzero(pairs.is_target), np.flatnonzero(~pairs.is_target)
    each = min(len(targets), -(-len(others) // 3))
    rows = np.append(targets[:each], others[: 3 * each])
    return pairs.first[rows], pairs.second[rows], pairs.is_target[rows]
