"""Cypher on a real Neo4j, the Python code and NetworkX give the same five features."""

from math import inf

import numpy as np
import pytest

from graphmine.relational.graphs import distance_graph, knn_graph
from graphmine.relational.neighbourhood import overlap
from graphmine.relational.neighbours import nearest
from graphmine.relational.paths import n_step_markov, shortest_path
from graphmine.store.queries import cypher
from tests.relational import oracle

QUERIES = "common_neighbours", "jaccard", "adamic", "shortest_path", "nsm"


def store(run_cypher, count, edges):
    run_cypher("UNWIND range(0, $n - 1) AS i CREATE (:Utterance {id: toString(i)})", n=count)
    run_cypher(
        "UNWIND $edges AS e MATCH (a:Utterance {id: toString(e[0])}), "
        "(b:Utterance {id: toString(e[1])}) CREATE (a)-[:SIMILAR {cosine: e[2]}]->(b)",
        edges=edges,
    )


def features(run_cypher, a, b):
    row = {}
    for name in QUERIES:
        (found,) = run_cypher(cypher(f"features/{name}"), first=str(a), second=str(b))
        row |= found
    path = [inf if row[key] is None else row[key] for key in ("length", "hops")]
    assert [row["shortest_path_feature"], row["hops_feature"]] == pytest.approx(0.5 ** np.r_[path])
    return [row["common_neighbours"], row["jaccard"], row["adamic"], *path, row["nsm"]]


@pytest.mark.parametrize(("k", "noise"), [(2, 0.4), (5, 1.5)])
def test_the_three_agree_on_a_nearest_neighbour_graph(run_cypher, k, noise):
    vectors, _ = oracle.voices(40, k, dimensions=5, noise=noise)
    indices, scores = nearest(vectors, k)
    edges = [[a, int(b), float(scores[a, i])] for (a, i), b in np.ndenumerate(indices)]
    store(run_cypher, 40, edges)
    graph, plain = knn_graph(indices, scores), oracle.graph_of(vectors, k)
    first, second = np.arange(10), np.append(indices[:4, 0], np.arange(20, 26))
    shared, lengths = overlap(graph, first, second), distance_graph(graph)
    python = [shared.common, shared.jaccard, shared.adamic]
    python += [*shortest_path(lengths, first, second), n_step_markov(lengths, first, second)]
    for a, b, ours in zip(first.tolist(), second.tolist(), np.transpose(python), strict=True):
        near = oracle.neighbourhood(plain, a, b)
        expected = [near["common"], near["jaccard"], near["adamic"]]
        expected += [*oracle.path(plain, a, b), oracle.nsm(plain, a, b)]
        assert features(run_cypher, a, b) == pytest.approx(expected, abs=1e-4)
        assert ours == pytest.approx(expected, abs=1e-4)


def test_the_shortest_path_is_by_length_and_a_lone_node_gives_zeros(run_cypher):
    quarter = 1 - 0.25**2 / 2
    store(run_cypher, 5, [[0, 3, 0.5], [0, 1, quarter], [2, 1, quarter], [2, 3, quarter]])
    assert features(run_cypher, 0, 3)[3:5] == [0.75, 3]
    assert features(run_cypher, 0, 4) == [0, 0, 0, inf, inf, 0]
    assert features(run_cypher, 4, 4) == [0, 0, 0, 0, 0, 0]
