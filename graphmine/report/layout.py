"""Where each speaker stands in a picture of the network, about one unit from the nearest."""

from collections import defaultdict

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

Points = NDArray[np.float64]

# A spring layout takes time in the square of the size, and past this draws a tangle.
_MOST_SPRUNG = 300
_PULL_ACROSS = 0.04  # Of a contact between two communities, where one within pulls with 1.
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def lay_out(network: nx.Graph) -> dict[str, tuple[float, float]]:
    """Draw each island by itself, a large one community by community, and pack the drawings.

    Nodes may have a `community`.
    """
    groups = sorted(_groups(network), key=len, reverse=True)
    if not groups:
        return {}
    drawings = [_draw(network, group) for group in groups]
    radii = np.array([np.linalg.norm(points, axis=1).max() + 0.8 for points in drawings])
    centres = _pack(radii)
    return {
        node: (x, y)
        for group, points, centre in zip(groups, drawings, centres, strict=True)
        for node, (x, y) in zip(group, (points + centre).round(2).tolist(), strict=True)
    }


def _groups(network: nx.Graph) -> list[list[str]]:
    groups = defaultdict(list)
    for number, island in enumerate(nx.connected_components(network)):
        for node in sorted(island, key=lambda node: (-network.degree[node], node)):
            community = network.nodes[node].get("community")
            groups[number, community if len(island) > _MOST_SPRUNG else None].append(node)
    return list(groups.values())


def _draw(network: nx.Graph, group: list[str]) -> Points:
    """Place nodes, which come the best connected first, around the origin."""
    if 3 < len(group) <= _MOST_SPRUNG:
        points = _sprung(network, group)
        spread = (0.45 * np.sqrt(len(group)) + 0.5) / np.linalg.norm(points, axis=1).mean()
        points = _separate(points * spread)
    else:
        points = _spiral(np.sqrt(np.arange(len(group))) * 0.65 + 0.4)
    return points - (points.min(axis=0) + points.max(axis=0)) / 2


def _sprung(network: nx.Graph, group: list[str]) -> Points:
    """Fruchterman-Reingold, started from a layout of the communities so that none interleave."""
    community = {node: network.nodes[node].get("community", "") for node in group}
    springs, circles = (
        nx.empty_graph(group),
        nx.empty_graph(list(dict.fromkeys(community.values()))),
    )
    for a, b in sorted(map(sorted, network.subgraph(group).edges)):
        springs.add_edge(a, b, weight=1 if community[a] == community[b] else _PULL_ACROSS)
        circles.add_edge(community[a], community[b])
    # One who has no contact in the group would fly off.
    springs.add_edges_from([(group[0], node) for node in nx.isolates(springs)], weight=0.5)
    centres, rng = nx.spring_layout(circles, seed=0), np.random.default_rng(0)
    spread = 0.05 if len(circles) > 1 else 0.5
    start = {node: rng.normal(centres[community[node]], spread) for node in group}
    placed = nx.spring_layout(springs, pos=start, iterations=100, seed=0)
    return np.array([placed[node] for node in group])


def _spiral(distances: NDArray[np.float64]) -> Points:
    angles = _GOLDEN_ANGLE * np.arange(len(distances))
    return distances[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def _separate(points: Points) -> Points:
    """Push apart the points that are nearer than one unit."""
    points = points + _spiral(np.full(len(points), 0.01))  # Twins need a direction to part in.
    for _ in range(60):
        first, second = KDTree(points).query_pairs(1, output_type="ndarray").T
        apart = points[first] - points[second]
        push = apart * (1 / np.linalg.norm(apart, axis=1, keepdims=True) - 1) / 2
        np.add.at(points, first, push)
        np.subtract.at(points, second, push)
    return points


def _pack(radii: NDArray[np.float64]) -> Points:
    """Set discs, which come about the largest first, in rings around the first."""
    centres = np.zeros((len(radii), 2))
    inner, start = radii[0], 1
    while start < len(radii):
        rest = radii[start:]
        ring = inner + rest.max()
        arcs = 2 * np.arcsin(rest / ring)
        count = int(np.searchsorted(arcs.cumsum(), 2 * np.pi))
        ends = arcs[:count].cumsum()
        angles = (ends - arcs[:count] / 2) * 2 * np.pi / ends[-1]
        centres[start : start + count] = ring * np.column_stack([np.cos(angles), np.sin(angles)])
        inner, start = ring + rest[:count].max(), start + count
    return centres
