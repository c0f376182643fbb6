import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmine.relational.graphs import distance_graph, knn_graph
from graphmine.relational.neighbourhood import adamic_adar, common_neighbours, jaccard, overlap
from graphmine.relational.neighbours import nearest
from graphmine.relational.paths import n_step_markov, shortest_path
from tests.relational import oracle


@settings(derandomize=True, deadline=None, max_examples=30)
@given(n=st.integers(2, 60), k=st.integers(1, 12), seed=st.integers(0, 999), size=st.integers(3, 9))
def test_features_agree_with_networkx(n, k, seed, size):
    vectors, _ = oracle.voices(n, seed, dimensions=size)
    graph, plain = knn_graph(*nearest(vectors, k)), oracle.graph_of(vectors, k)
    first = np.random.default_rng(seed).integers(n, size=12)
    second = (first + np.random.default_rng(seed + 1).integers(1, n, size=12)) % n
    shared = overlap(graph, first, second)
    lengths, hops = shortest_path(distance_graph(graph), first, second)
    visits = n_step_markov(distance_graph(graph), first, second)
    for i, (a, b) in enumerate(zip(first.tolist(), second.tolist(), strict=True)):
        for name, value in oracle.neighbourhood(plain, a, b).items():
            assert getattr(shared, name)[i] == pytest.approx(value, abs=1e-4), name
        assert (lengths[i], hops[i]) == pytest.approx(oracle.path(plain, a, b), abs=1e-4)
        assert visits[i] == pytest.approx(oracle.nsm(plain, a, b), abs=1e-4)


def chain(n):
    """Each node lists the next, at a cosine of 0.5 and so a distance of 1."""
    return knn_graph(np.append(np.arange(1, n), -1)[:, None], np.full((n, 1), 0.5))


def test_a_chain_has_the_values_worked_by_hand():
    graph, first, second = chain(4), np.array([0, 0]), np.array([2, 3])
    assert common_neighbours(graph, first, second).tolist() == [1, 0]
    assert jaccard(graph, first, second).tolist() == [0.5, 0]
    assert adamic_adar(graph, first, second) == pytest.approx([1 / np.log(2), 0])
    assert shortest_path(distance_graph(graph), first, second)[0].tolist() == [2, 3]
    assert shortest_path(distance_graph(graph), first, second, limit=2.5)[0].tolist() == [2, np.inf]


def test_a_floor_ends_unlikely_walks():
    graph, first, second = distance_graph(chain(40)), np.array([20, 20]), np.array([21, 30])
    exact, cut = (n_step_markov(graph, first, second, floor=floor) for floor in (0, 0.02))
    assert cut[0] == pytest.approx(exact[0], rel=0.02)
    assert cut[1] == 0 < exact[1]


def test_a_mutual_graph_keeps_only_edges_listed_from_both_ends():
    indices, scores = np.array([[1], [0], [1]]), np.array([[0.0], [0.0], [-0.5]])
    assert knn_graph(indices, scores).nnz == 4
    assert knn_graph(indices, scores, mutual=True).indices.tolist() == [1, 0]
