import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import special_ortho_group

from graphmine.codebook.exact import MOST_VERTICES, maximum_common_subgraph
from graphmine.codebook.graphs import CodebookGraph
from graphmine.codebook.hybrid import affine_map, match_free
from graphmine.codebook.pairing import (
    anchored_pairing,
    free_pairing,
    likeliest_partners,
    walk_profiles,
)
from graphmine.codebook.search import local_search

quick = settings(max_examples=60, deadline=None, derandomize=True)
seeds, densities = st.integers(0, 10**6), st.sampled_from([0, 0.15, 0.5, 0.8, 1])


def random_graph(size, density, rng):
    upper = np.triu(rng.random((size, size)) < density, 1)
    return upper | upper.T


def random_codebook(size, seed):
    return CodebookGraph.of(np.random.default_rng(seed).normal(0, 1 / np.arange(1, 13), (size, 12)))


def common_size(first, second, pairs):
    """The size of a mapping, once it is seen to be a common induced subgraph."""
    left, right = pairs.T
    assert len(set(left)) == len(set(right)) == len(pairs) and pairs.min(initial=0) >= 0
    assert np.array_equal(first[np.ix_(left, left)], second[np.ix_(right, right)])
    return len(pairs)


def test_the_graph_joins_words_if_either_is_near_the_other():
    words = np.array([[0.0], [1], [3], [10], [11]])
    assert CodebookGraph.of(words, 1).edges.tolist() == [[0, 1], [1, 2], [3, 4]]
    assert len(CodebookGraph.of(words).edges) == 10


@quick
@given(st.integers(1, 7), st.integers(1, 7), densities, densities, seeds)
def test_the_exact_solver_agrees_with_ismags(n, m, one, other, seed):
    rng = np.random.default_rng(seed)
    first, second = random_graph(n, one, rng), random_graph(m, other, rng)
    oracle = nx.isomorphism.ISMAGS(nx.from_numpy_array(first), nx.from_numpy_array(second))
    largest = len(next(oracle.largest_common_subgraph(symmetry=False)))
    assert common_size(first, second, maximum_common_subgraph(first, second)) == largest
    assert common_size(first, second, local_search(first, second, 2000)) == largest


@quick
@given(st.integers(1, 140), st.integers(1, 140), densities, st.sampled_from([0.02, 0.3, 1]), seeds)
def test_the_search_keeps_to_allowed_pairs_from_any_start(n, m, density, share, seed):
    rng = np.random.default_rng(seed)
    first, second = random_graph(n, density, rng), random_graph(m, 0.2, rng)
    allowed, start = rng.random((n, m)) < share, rng.integers(0, (n, m), (20, 2))
    pairs = local_search(first, second, 300, allowed, start, seed)
    assert bool(common_size(first, second, pairs)) == allowed.any()
    assert allowed[tuple(pairs.T)].all()


@pytest.mark.parametrize("seed", range(5))
def test_the_search_nears_the_exact_answer_at_the_papers_limit(seed):
    first, second = random_codebook(20, seed), random_codebook(20, seed + 10)
    graphs = first.adjacency, second.adjacency
    largest = common_size(*graphs, maximum_common_subgraph(*graphs))
    assert largest - 1 <= common_size(*graphs, local_search(*graphs, 5000)) <= largest
    assert common_size(*graphs, free_pairing(first, second)) == largest


def test_the_exact_solver_refuses_what_would_take_too_long():
    graph = np.zeros((MOST_VERTICES + 1,) * 2, bool)
    with pytest.raises(ValueError, match="at most"):
        maximum_common_subgraph(graph, graph)


@pytest.mark.parametrize("size", [20, 64, 128, 256])
def test_a_shuffled_rotated_scaled_and_shifted_copy_is_at_no_distance(size):
    rng, graph = np.random.default_rng(size), random_codebook(size, size)
    order, turn = rng.permutation(size), 7 * special_ortho_group.rvs(12, random_state=rng)
    copy = CodebookGraph.of(graph.words[order] @ turn + 3)
    match = match_free(copy, graph)
    assert common_size(copy.adjacency, graph.adjacency, match.pairs) == size
    assert (match.mcs, match.hybrid) == (0, 0)
    assert match.pairs[:, 1].tolist() == order.tolist()
    assert np.allclose(affine_map(graph.words[order], copy.words), np.vstack([turn, [3] * 12]))


def test_a_bare_graph_is_found_in_its_shuffled_copy():
    rng = np.random.default_rng(0)
    graph, order = random_graph(64, 0.15, rng), rng.permutation(64)
    copy = graph[np.ix_(order, order)]
    start = likeliest_partners(walk_profiles(graph), walk_profiles(copy))
    assert common_size(graph, copy, local_search(graph, copy, 100, start=start)) == 64


@pytest.mark.parametrize("pairing", [free_pairing, anchored_pairing])
@pytest.mark.parametrize("size", [64, 256])
def test_a_pairing_is_a_common_subgraph_whichever_side_comes_first(pairing, size):
    first, second = random_codebook(size, 1), random_codebook(size, 2)
    pairs = pairing(first, second)
    assert common_size(first.adjacency, second.adjacency, pairs) > size / 10
    assert sorted(pairing(second, first)[:, ::-1].tolist()) == pairs.tolist()


def test_the_anchored_pairing_nears_the_largest_clique_of_agreeing_words():
    for seed in range(5):
        first = random_codebook(32, seed)
        second = CodebookGraph.of(first.words + 0.4 * random_codebook(32, 9).words)
        agree = (first.adjacency == second.adjacency) & ~np.eye(32, dtype=bool)
        _, largest = nx.max_weight_clique(nx.from_numpy_array(agree), None)
        pairs = anchored_pairing(first, second)
        assert largest - 1 <= common_size(first.adjacency, second.adjacency, pairs) <= largest
        assert np.array_equal(*pairs.T)
