import networkx as nx
import numpy as np
import pytest

from graphmine.speakers.communities import find_communities


def circles(graph):
    first, second, weights = np.array(list(graph.edges(data="weight", default=1))).T
    nodes, labels = find_communities(first, second, weights)
    return [set(nodes[labels == label].tolist()) for label in range(labels.max() + 1)]


@pytest.mark.parametrize(
    "graph",
    [
        nx.karate_club_graph(),
        nx.connected_caveman_graph(8, 5),
        nx.path_graph(60),
        nx.star_graph(30),
        nx.barabasi_albert_graph(600, 2, seed=1),
        nx.gnm_random_graph(300, 350, seed=2),
        nx.planted_partition_graph(10, 30, 0.3, 0.02, seed=3),
    ],
)
def test_communities_are_connected_and_as_modular_as_those_of_networkx(graph):
    graph = graph.edge_subgraph(graph.edges)
    found = circles(graph)
    oracle = nx.community.louvain_communities(graph, seed=0)
    assert nx.community.modularity(graph, found) > nx.community.modularity(graph, oracle) - 0.03
    assert all(nx.is_connected(graph.subgraph(circle)) for circle in found)
    assert list(map(len, found)) == sorted(map(len, found), reverse=True)


def test_the_order_and_direction_of_edges_do_not_matter():
    edges = np.array(nx.gnm_random_graph(200, 500, seed=0).edges)
    shuffled = np.random.default_rng(0).permutation(edges)[:, ::-1]
    results = [find_communities(*some.T, np.ones(500)) for some in (edges, shuffled)]
    np.testing.assert_array_equal(*results)


def test_two_people_who_speak_only_with_each_other_are_a_community():
    first = np.arange(0, 4000, 2)
    labels = find_communities(first, first + 1, np.ones(2000))[1]
    np.testing.assert_array_equal(labels, np.repeat(np.arange(2000), 2))


def test_no_contacts_give_no_communities():
    none = np.zeros(0, int)
    assert [len(part) for part in find_communities(none, none, none)] == [0, 0]
