"""The stages that take a collection's vectors to its speakers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from graphmine.relational.neighbours import nearest
from graphmine.relational.scale_free import NEIGHBOURS, Columns, Paths, SimilarityGraph, table
from graphmine.relational.svm import LinearSvm
from graphmine.scoring.mismatch import find_nuisance
from graphmine.scoring.space import Floats, Labels, Points, Space
from graphmine.speakers.clustering import Clustering
from graphmine.speakers.constraints import Constraints
from graphmine.speakers.context import Voices
from graphmine.speakers.network import Network

# Edges of a neighbour graph are about this much more often false than true, in log-odds.
_EDGE_PRIOR = -0.5
# A group can itself be a wrong join, which its members' chances do not show. It raises the odds of
# a mistake by about this factor at every level of confidence, on the `train` speakers.
_GROUP_DOUBT = 1.65
BY_DISTANCE = "_by_distance"
_GLANCE, _SAMPLE = 300, 12_000  # utterances that the space is learnt from


@dataclass(frozen=True)
class Analysis:
    space: Space
    graph: SimilarityGraph
    links: csr_array
    clustering: Clustering
    held: Floats | None = None  # the confidence of the rows outside the clustering's focus

    @cached_property
    def chances(self) -> csr_array:
        """(utterances, speakers): the probability of belonging with the rest of each."""
        labels, chances = self.clustering.labels, self.clustering.chances()
        if self.held is None:
            return chances
        rows = np.flatnonzero(~self.clustering.near & (np.bincount(labels)[labels] > 1))
        return chances + csr_array((self.held[rows], (rows, labels[rows])), chances.shape)

    @cached_property
    def confidence(self) -> Floats:
        """The probability that each utterance is with its speaker or, if alone, with no other."""
        labels, chances = self.clustering.labels, self.chances
        own = chances[np.arange(len(labels)), labels]
        fresh = np.where(np.bincount(labels)[labels] > 1, own, 1 - chances.max(axis=1).toarray())
        fresh /= fresh + (1 - fresh) * _GROUP_DOUBT
        return fresh if self.held is None else np.where(self.clustering.near, fresh, self.held)

    @cached_property
    def voices(self) -> Voices:
        found = self.clustering
        return Voices(self.space, found.points, found.labels, self.chances, found.cohesion())

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.links)

    def features(self, first: Labels, second: Labels) -> Columns:
        """Describe pairs of utterances for the SVM that scores them."""
        first, second = np.minimum(first, second), np.maximum(first, second)
        local = self.graph.features(first, second)
        columns = {
            **local,
            **self.paths.features(first, second),
            **self.voices.features(first, second, local["snorm"]),
        }
        # Evidence counts differently for near neighbours and for a pair that is far apart.
        distance = np.tanh(-local["below_nearest_min"] / 3)
        weighted = {f"{name}{BY_DISTANCE}": distance * values for name, values in columns.items()}
        return columns | weighted | {"distance": distance}


def similarity_graph(raw: Floats, space: Space) -> SimilarityGraph:
    points = space.place(raw)
    return SimilarityGraph(points, *nearest(points.unit, NEIGHBOURS))


def link_probabilities(
    graph: SimilarityGraph, svm: LinearSvm, first: Labels, second: Labels
) -> csr_array:
    """Return the symmetric matrix with the probability that each edge joins one speaker."""
    chances = np.empty(len(first), np.float32)
    for some in graph.batches(len(first)):
        scores = svm.score(table(graph.features(first[some], second[some])))
        chances[some] = expit(scores + _EDGE_PRIOR).clip(1e-4)
    upper = csr_array((chances, (first, second)), graph.union.shape)
    return upper + upper.T


def sample_rows(count: int, size: int) -> Labels:
    return np.sort(np.random.default_rng(0).permutation(count)[:size])


def analyse(
    raw: Floats,
    constraints: Constraints,
    link_svm: LinearSvm,
    network: Network,
    start: Callable[[Points, csr_array, Constraints, Network], Clustering] = Clustering,
) -> Analysis:
    """Find the speakers of two or more `standardise`d vectors."""

    def begin(rows: Floats, space: Space, known: Constraints) -> Analysis:
        graph = similarity_graph(rows, space)
        links = link_probabilities(graph, link_svm, *graph.edges())
        graph.lighten()  # Merging is when memory peaks.
        clustering = start(graph.points, links, known, network)
        clustering.merge(0.95, 0.8)
        return Analysis(space, graph, links, clustering)

    # Each pass finds speakers enough to fit the next one's space. The smallest keeps a voice that
    # fills the collection from being taken for its centre.
    sizes = (_GLANCE, _SAMPLE) if len(raw) > 2 * _GLANCE else (_SAMPLE,)
    samples = [sample_rows(len(raw), size) for size in sizes]
    space = Space.fit(raw[samples[0]])
    for sample in samples:
        rough = begin(raw[sample], space, constraints.take(sample))
        space = Space.fit(raw[sample], rough.clustering.labels)
    if len(nuisance := find_nuisance(raw[sample], rough.clustering.labels)):
        space = Space.fit(raw[sample], rough.clustering.labels, nuisance)
        rough = begin(raw[sample], space, constraints.take(sample))
        space = Space.fit(raw[sample], rough.clustering.labels, nuisance)
    found = begin(raw, space, constraints)
    found.clustering.settle()
    return found
