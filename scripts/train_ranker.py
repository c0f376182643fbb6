"""Train the packaged ranker on the `train` speakers and on simulated collections.

python -m scripts.train_ranker SHARED SETS, where benchmarks.speaker_sets has filled SETS.
"""

import argparse
import json
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import block_diag
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from benchmarks.speaker_sets import labelled_sets
from graphmine.relational.scale_free import table
from graphmine.relational.svm import LinearSvm
from graphmine.scoring.space import Floats, Labels, Space, membership, standardise
from graphmine.speakers.analysis import analyse, sample_rows, similarity_graph
from graphmine.speakers.clustering import Clustering
from graphmine.speakers.constraints import Constraints
from graphmine.speakers.network import Network
from graphmine.speakers.pairs import edge_evidence
from graphmine.speakers.ranker import PACKAGED, Ranker
from graphmine.speakers.training import Examples, fit_svm, mining_examples, recognition_examples
from scripts.training_collections import Collection, Collections

Questions = list[tuple[Floats, NDArray[np.bool_]]]
Lesson = tuple[Floats, NDArray[np.bool_], Floats]  # questions, answers and weights

WEIGHT_OF_300 = 500  # questions' worth that a collection of 300 utterances counts for
HIDDEN = 48, 24


class Apprentice(Clustering):
    """Clusters with the network so far, and notes each question with its true answer.

    The network so learns from the states that its own mistakes lead to (DAgger, Ross et al. 2011).
    """

    def __init__(self, speakers: Labels, asked: Questions, *arguments: object) -> None:
        super().__init__(*arguments)
        self.speakers, self.asked = speakers[sample_rows(len(speakers), len(self.labels))], asked

    def _log_odds(self, features: Floats, first: Labels, second: Labels, moving: bool) -> Floats:
        counts = membership(self.labels) @ membership(self.speakers).T
        sizes = counts.sum(axis=1)
        if moving:
            own = self.labels[first] == second
            same = (counts[second, self.speakers[first]] - own) / (sizes[second] - own) >= 0.5
        else:
            shared = counts[first].multiply(counts[second]).sum(axis=1)
            same = shared / (sizes[first] * sizes[second]) > 0.4
        self.asked.append((features, same))
        if self.network is None:  # The first round has only the answers, and the cosine's order.
            return np.where(same, 2.0, -8.0).astype(np.float32) + 3 * features[:, 1]
        return self.network.log_odds(features)


def train_links(collections: Collections, count: int) -> LinearSvm:
    examples = []
    for seed in range(count):
        vectors, speakers = collections.draw(seed)
        raw = standardise(vectors)
        graph = similarity_graph(raw, Space.fit(raw))
        first, second = np.random.default_rng(seed).permutation(graph.edges(), axis=1)[:, :400]
        examples.append(
            Examples(graph.features(first, second), speakers[first] == speakers[second])
        )
    return fit_svm(examples)


def ask(
    draw: Callable[[int], Collection], seeds: range, links: LinearSvm, network: Network | None
) -> list[Lesson]:
    lessons = []
    for seed in seeds:
        vectors, speakers = draw(seed)
        asked: Questions = []
        start = partial(Apprentice, speakers, asked)
        analyse(standardise(vectors), Constraints.of(len(vectors)), links, network, start)
        features, same = map(np.concatenate, zip(*asked, strict=True))
        # Late rounds ask few questions, about large groups, and each of those matters most.
        weight = np.concatenate([np.full(len(same), (len(same) + 20) ** -0.5) for _, same in asked])
        weight *= min(len(same), WEIGHT_OF_300 * (len(vectors) / 300) ** 0.4) / weight.sum()
        # Questions that are answered well already are thinned out, and weigh more for it.
        error = np.abs(expit(network.log_odds(features)) - same) if network else 0.1
        chance = np.minimum(weight * (0.15 + 8 * error), 1)
        kept = np.random.default_rng(seed).random(len(same)) < chance
        lessons.append((features[kept], same[kept], (weight / chance)[kept].astype(np.float32)))
    return lessons


def train_network(lessons: list[Lesson], epochs: int, members: int = 1) -> Network:
    """Train several networks and join them side by side: their mean errs less on odd input."""
    features, same, weight = map(np.concatenate, zip(*lessons, strict=True))
    low, high = np.quantile(features, [0.0002, 0.9998], axis=0).astype(np.float32)
    features = features.clip(low, high)
    mean, deviation = features.mean(axis=0), features.std(axis=0) + 1e-6
    features = (features - mean) / deviation
    models = [
        MLPClassifier(HIDDEN, alpha=0.01, batch_size=512, random_state=seed, warm_start=True)
        for seed in range(members)
    ]
    for model, (rate, share) in product(models, [(4e-3, 0.6), (1e-3, 0.25), (2e-4, 0.15)]):
        with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
            model.set_params(learning_rate_init=rate, max_iter=max(round(epochs * share), 1))
            model.fit(features, same, sample_weight=weight / weight.mean())
    first, middle, last = zip(*(model.coefs_ for model in models), strict=True)
    weights = [
        np.hstack(first) / deviation[:, None],
        block_diag(*middle),
        np.vstack(last) / members,
    ]
    # Weights that have decayed to nothing would be subnormal numbers, which are slow.
    weights = [np.where(np.abs(layer) > 1e-6, layer, 0) for layer in weights]
    biases = [np.hstack(layer) for layer in zip(*(m.intercepts_ for m in models), strict=True)]
    return Network(
        low,
        high,
        weights,
        [biases[0] - mean @ weights[0], biases[1], biases[2].mean(keepdims=True)],
    )


def train_scores(collections: Collections, seeds: range, ranker: Ranker) -> Ranker:
    mining, recognition, edges = [], [], []
    for seed in seeds:
        vectors, speakers = collections.draw(seed)
        raw = standardise(vectors)
        found = ranker.analyse(raw)
        mining.append(mining_examples(found, speakers, 200, seed))
        if seed % 2:
            recognition.append(recognition_examples(ranker, raw, speakers, 200, seed))
        listed = found.graph.indices[:, :10]
        first, place = (
            np.random.default_rng(seed).integers(listed.shape, size=(min(len(raw), 200), 2)).T
        )
        second = listed[first, place]
        sizes = found.voices.size
        edges.append(
            (
                found.features(first, second),
                sizes[first],
                sizes[second],
                len(raw),
                speakers[first] == speakers[second],
            )
        )
    svm = fit_svm(mining)
    evidence = [edge_evidence(svm.score(table(e[0])), *e[1:4]) for e in edges]
    line = LogisticRegression(fit_intercept=False)
    line.fit(np.concatenate(evidence), np.concatenate([e[4] for e in edges]))
    posterior = tuple(line.coef_[0].tolist())
    return replace(ranker, mining=svm, recognition=fit_svm(recognition), posterior=posterior)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--collections", type=int, default=1600, help="for each round")
    parser.add_argument("--output", type=Path, default=PACKAGED)
    options = parser.parse_args()
    real = labelled_sets(options.shared, options.sets, "train")
    collections = Collections([(s.vectors, s.speakers) for s in real])
    count = options.collections
    links = train_links(collections, count // 4)
    network = train_network(ask(collections.draw, range(count // 8), links, None), 8)
    lessons: list[Lesson] = []
    for start, share, members in (count, 0.25, 1), (2 * count, 0.35, 1), (3 * count, 0.75, 3):
        seeds = range(start, start + int(share * count))
        lessons += ask(collections.draw, seeds, links, network)
        lessons += ask(collections.draw_tiny, seeds, links, network)
        lessons += ask(collections.draw_strangers, seeds[::3], links, network)
        network = train_network(lessons, 10 + 4 * members, members)
    ranker = Ranker(links, network, links, links, ())
    ranker = train_scores(collections, range(4 * count, 9 * count // 2), ranker)
    plain = json.loads(json.dumps(ranker.to_dict()), parse_float=lambda x: float(f"{float(x):.6g}"))
    options.output.write_text(json.dumps(plain, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
