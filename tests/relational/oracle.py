"""The paper's features, written plainly on a NetworkX graph whose edges have a `cosine`."""

from math import inf, log, sqrt

import networkx as nx
import numpy as np


def voices(n, seed, speakers=6, dimensions=16, noise=0.8):
    """Unit vectors of a few made-up speakers, and who each is."""
    rng = np.random.default_rng(seed)
    who = rng.integers(speakers, size=n)
    vectors = rng.normal(size=(speakers, dimensions))[who]
    vectors += noise * rng.normal(size=vectors.shape)
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32), who


def graph_of(vectors, k=None, floor=None):
    scores = vectors.astype(float) @ vectors.astype(float).T
    graph = nx.empty_graph(len(vectors))
    for a, row in enumerate(scores):
        others = [b for b in np.argsort(-row).tolist() if b != a]
        for b in others[:k] if k else [b for b in others if row[b] > floor]:
            graph.add_edge(a, b, cosine=row[b], distance=sqrt(max(2 - 2 * row[b], 1e-6)))
    return graph


def neighbourhood(graph, a, b):
    def edges(node):
        vector = np.zeros(len(graph))
        for other, edge in graph[node].items():
            vector[other] = edge["cosine"]
        return vector

    common = list(nx.common_neighbors(graph, a, b))
    inner, norms = edges(a) @ edges(b), [np.linalg.norm(edges(node)) for node in (a, b)]
    return {
        "common": len(common),
        "jaccard": next(nx.jaccard_coefficient(graph, [(a, b)]))[2],
        "adamic": next(nx.adamic_adar_index(graph, [(a, b)]))[2],
        "inner": inner,
        "inner_by_product": inner and inner / (norms[0] * norms[1]),
        "inner_by_sum": inner and inner / sum(norms),
        "weighted_adamic": sum(1 / log(2 + np.linalg.norm(edges(z))) for z in common),
        "landmark": np.linalg.norm(edges(a) - edges(b)),
    }


def path(graph, a, b):
    if not nx.has_path(graph, a, b):
        return inf, inf
    length, nodes = nx.single_source_dijkstra(graph, a, b, weight="distance")
    return length, len(nodes) - 1


def nsm(graph, a, b, steps=15):
    weights = nx.to_numpy_array(graph, weight="distance")
    moves = weights / weights.sum(axis=1, keepdims=True).clip(1e-30)
    visits = sum(np.linalg.matrix_power(moves, step) for step in range(1, steps + 1))
    return (visits[a, b] + visits[b, a]) / 2


def alone_in(background, enrol, test, k=None, floor=None):
    """The background's graph with the pair added as its last two nodes. No edge is taken away."""
    graph, m = graph_of(background, k, floor), len(background)
    vectors = np.vstack([background, enrol, test]).astype(float)
    scores = vectors @ vectors.T

    def lists(a, b):
        rivals = [z for z in range(m) if z not in (a, b)]
        return np.sum(scores[a, rivals] > scores[a, b]) < k if k else scores[a, b] > floor

    graph.add_nodes_from([m, m + 1])
    for a in (m, m + 1):
        for b in range(a):
            if lists(a, b) or lists(b, a):
                graph.add_edge(a, b, cosine=scores[a, b], distance=sqrt(2 - 2 * scores[a, b]))
    return graph


def nsm_alone(graph, radius, steps=15):
    """Walks from each of the last two nodes to the other that stay in the background between."""
    weights = nx.to_numpy_array(graph, weight="distance")
    sums = np.append(weights[:-2, :-2].sum(axis=1) + radius, weights[-2:].sum(axis=1))
    moves, visits = weights / sums.clip(1e-30)[:, None], 0
    for a, b in ((-2, -1), (-1, -2)):
        chances = moves[a]
        for _ in range(steps):
            visits += chances[b] / 2
            chances = chances[:-2] @ moves[:-2]
    return visits
