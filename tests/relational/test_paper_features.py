import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import random_array

from graphmine.errors import GraphmineError
from graphmine.relational import paper
from graphmine.relational.paper import NAMES, paper_features
from graphmine.relational.paths import n_step_markov
from graphmine.relational.walks import indirect_flow
from graphmine.scoring.backend import centred
from graphmine.scoring.comparison import Comparison
from tests.relational import oracle

GRAPHS = {f"k{k}": {"k": k} for k in paper.KS}
GRAPHS |= {f"above{f:g}": {"floor": f} for f in (*paper.BINARY_FLOORS, *paper.WEIGHTED_FLOORS)}
GRAPHS |= {f"within{radius:g}": {"floor": 1 - radius**2 / 2} for radius in paper.RADII}
cases = given(n=st.integers(3, 45), seed=st.integers(0, 999), size=st.sampled_from([4, 16, 64]))
quick = settings(derandomize=True, deadline=None, max_examples=8)


def plain_features(graph, a, b):
    length, hops = oracle.path(graph, a, b)
    return oracle.neighbourhood(graph, a, b) | {"shortest_path": 2.0**-length, "hops": 2.0**-hops}


def assert_agree(row, expected, graph_name, nodes):
    names = [name for name in NAMES if name.endswith(f"@{graph_name}")]
    assert names
    for name in names:
        value = expected[name.partition("@")[0]] * (1000 / nodes) ** paper.GROWTH.get(name, 0)
        assert row[NAMES.index(name)] == pytest.approx(value, rel=1e-3, abs=2e-5), name


def test_the_families_have_the_sizes_of_table_1():
    kinds = [name.partition("@")[0] for name in NAMES]
    families = paper.BINARY, paper.WEIGHTED, paper.PATHS
    assert [sum(kind in family for kind in kinds) for family in families] == [36, 90, 9]
    assert len(set(NAMES)) == 136


@quick
@cases
def test_mining_agrees_with_networkx(n, seed, size):
    vectors, _ = oracle.voices(n, seed, dimensions=size)
    first, second = np.array([0, 0, 2, n // 2]), np.array([1, n - 1, 1, n - 1])
    features = paper_features(Comparison(vectors, first, second))
    for name, rule in GRAPHS.items():
        graph = oracle.graph_of(centred(vectors), **rule)
        for row, a, b in zip(features, first.tolist(), second.tolist(), strict=True):
            assert_agree(
                row, plain_features(graph, a, b) | {"nsm": oracle.nsm(graph, a, b)}, name, n
            )


@quick
@cases
def test_recognition_agrees_with_networkx_on_each_trial_alone(n, seed, size):
    vectors, _ = oracle.voices(n + 4, seed, dimensions=size)
    trial, background = vectors[:4], vectors[4:]
    first, second = np.array([0, 0, 3]), np.array([1, 2, 2])
    features = paper_features(Comparison(trial, first, second, background))
    nodes, ends = centred(background), centred(trial, background)
    for name, rule in GRAPHS.items():
        plain = oracle.graph_of(nodes, **rule)
        for row, a, b in zip(features, first, second, strict=True):
            graph = oracle.alone_in(nodes, ends[a], ends[b], **rule)
            expected = plain_features(graph, n, n + 1)
            norms = [
                np.linalg.norm([edge["cosine"] for edge in plain[z].values()])
                for z in set(graph[n]) & set(graph[n + 1])
            ]
            expected["weighted_adamic"] = np.sum(1 / np.log(2 + np.array(norms)))
            if name.startswith("within"):
                expected["nsm"] = oracle.nsm_alone(graph, float(name.removeprefix("within")))
            assert_agree(row, expected, name, n)


def test_blocks_of_walks_agree_with_single_walks_on_a_graph_of_several_bands():
    half = random_array((2500, 2500), density=0.002, rng=np.random.default_rng(0), dtype="f4")
    graph = (half + half.T).tocsr()
    first, second = np.random.default_rng(1).integers(2500, size=(2, 100))
    strength = graph.sum(axis=1)
    flow = graph[first, second] + indirect_flow(graph, strength, graph, first, second)
    visits = flow * (1 / strength[first] + 1 / strength[second]) / 2
    assert visits == pytest.approx(n_step_markov(graph, first, second), rel=1e-3)


def test_copies_and_a_vector_against_itself_give_finite_features():
    vectors = np.repeat(oracle.voices(3, 0)[0], 8, axis=0)
    for background in (None, vectors[:1], vectors):
        comparison = Comparison(vectors, np.array([0, 0, 0]), np.array([0, 1, 9]), background)
        assert np.isfinite(paper_features(comparison)).all()


def test_too_many_utterances_are_refused_before_any_work():
    vectors = np.ones((50_000, 2), np.float32)
    with pytest.raises(GraphmineError, match=r"up to 25,000 utterances.*--method graph"):
        paper_features(Comparison(vectors, np.array([0]), np.array([1])))
