"""The 135 relational features of Karam et al. (table 1), and the S-normed TV score."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from graphmine.errors import GraphmineError
from graphmine.relational.dense import common_sums, cutoffs, degree_and_energy, score_matrix
from graphmine.relational.graphs import distance, distance_graph, epsilon_graph, row_sums
from graphmine.relational.neighbourhood import Overlap, adamic_share, ratio, weighted_adamic_share
from graphmine.relational.paths import shortest_path
from graphmine.relational.walks import indirect_flow
from graphmine.scoring.backend import centred
from graphmine.scoring.comparison import Comparison

Floats = NDArray[np.float32]
Column = tuple[str, NDArray]

KS = (5, 10, 20, 50, 100, 250, 500, 750, 1000)
BINARY_FLOORS = (0.35, 0.4, 0.45)
WEIGHTED_FLOORS = (-0.4, -0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3, 0.4)
RADII = (1.1, 1.2, 1.3)
BINARY = ("common", "jaccard", "adamic")
WEIGHTED = ("inner", "inner_by_product", "inner_by_sum", "weighted_adamic", "landmark")
PATHS = ("shortest_path", "hops", "nsm")

MAX_NODES = 25_000
MAX_PAIRS = 2_000_000

_FLOORS = sorted({*BINARY_FLOORS, *WEIGHTED_FLOORS})


def _graph_names(floors: tuple[float, ...] | list[float]) -> list[str]:
    return [f"k{k}" for k in KS] + [f"above{floor:g}" for floor in floors]


NAMES = (
    *(f"{name}@{graph}" for name in BINARY for graph in _graph_names(BINARY_FLOORS)),
    *(f"{name}@{graph}" for name in WEIGHTED for graph in _graph_names(WEIGHTED_FLOORS)),
    *(f"{name}@within{radius:g}" for name in PATHS for radius in RADII),
    "tv_score",
)

# Below a score of 0.3 most edges join strangers, so these features grow with this power of the
# graph's size. Taking them per 1,000 nodes lets one SVM serve graphs of any size. Within one
# graph it changes nothing, as standardising cancels it.
GROWTH = {
    f"{name}@above{floor:g}": power
    for name, power in zip(WEIGHTED, (1, 0, 0.5, 1, 0.5), strict=True)
    for floor in WEIGHTED_FLOORS
    if floor < 0.3
}


def paper_features(comparison: Comparison) -> Floats:
    """Return (pairs, 136), in the order of `NAMES`."""
    _check_size(comparison)
    first, second = comparison.first, comparison.second
    features = np.empty((len(NAMES), len(first)), np.float32)
    features[-1] = comparison.snorm()
    direct = comparison.cosine()
    alone = comparison.background is not None
    if comparison.background is None:
        among = entering = score_matrix(comparison.unit)
    else:
        nodes = centred(comparison.background, comparison.population)
        among, entering = score_matrix(nodes), score_matrix(comparison.unit, nodes)
    for name, values in _neighbourhoods(among, entering, first, second, direct):
        features[NAMES.index(name)] = values / (len(among) / 1000) ** GROWTH.get(name, 0)

    floors = [1 - radius**2 / 2 for radius in RADII]
    graphs = [distance_graph(epsilon_graph(among, floor)) for floor in floors]
    entries = [distance_graph(epsilon_graph(entering, f)) for f in floors] if alone else graphs
    del among, entering  # The walks need the room.
    for radius, graph, edges in zip(RADII, graphs, entries, strict=True):
        for name, values in _paths(graph, edges, first, second, distance(direct), radius):
            features[NAMES.index(f"{name}@within{radius:g}")] = values
    return features.T


def _check_size(comparison: Comparison) -> None:
    background = () if comparison.background is None else comparison.background
    nodes = len(comparison.vectors) + len(background)
    if nodes > MAX_NODES or len(comparison.first) > MAX_PAIRS:
        raise GraphmineError(
            f"The paper's graphs are dense, so its method takes up to {MAX_NODES:,} utterances and "
            f"{MAX_PAIRS:,} different trials, not {nodes:,} and {len(comparison.first):,}. "
            "Use --method graph."
        )


def _neighbourhoods(
    among: Floats, entering: Floats, first: NDArray, second: NDArray, direct: Floats
) -> Iterator[Column]:
    """`among` scores the graph's nodes with each other, and `entering` the pairs' with them.

    In mining they are one matrix. In recognition the pair's own edges are added to the graph.
    """
    alone = entering is not among
    node_cuts = cutoffs(among, KS, _FLOORS)
    node_sums = degree_and_energy(among, node_cuts, node_cuts)
    cuts = cutoffs(entering, KS, _FLOORS) if alone else node_cuts
    degrees, energies = degree_and_energy(entering, cuts, node_cuts) if alone else node_sums
    shares = [adamic_share(node_sums[0] + 2 * alone), weighted_adamic_share(node_sums[1])]
    sums = common_sums(entering, cuts, node_cuts, np.array(shares, np.float32), first, second)
    for graph, cut, common, degree, energy in zip(
        _graph_names(_FLOORS), cuts, sums, degrees, energies, strict=True
    ):
        joined = alone & (direct >= np.minimum(cut[first], cut[second]))
        ends = [degree[side] + joined for side in (first, second)]
        ends += [energy[side] + joined * direct**2 for side in (first, second)]
        shared = Overlap._make([*common, *ends])
        for feature in BINARY + WEIGHTED:
            if (name := f"{feature}@{graph}") in NAMES:
                yield name, getattr(shared, feature)


def _paths(
    graph: csr_array,
    entries: csr_array,
    first: NDArray,
    second: NDArray,
    direct: Floats,
    radius: float,
) -> Iterator[Column]:
    """As in `_neighbourhoods`, `entries` is `graph` in mining. All three hold distances."""
    alone = entries is not graph
    edge = np.where((direct < radius) & (first != second), direct, 0)
    # No detour is shorter than a straight line, so only pairs with no edge are searched.
    lengths, hops, far = edge.astype(np.float64), np.ones(len(edge)), edge == 0
    whole, offset = graph, 0
    if alone:  # Edges lead only out of the pairs' nodes, so no path passes through another's.
        whole, offset = vstack([graph, entries], format="csr"), graph.shape[0]
        whole.resize(whole.shape[0], whole.shape[0])
    lengths[far], hops[far] = shortest_path(whole, first[far] + offset, second[far] + offset)
    yield "shortest_path", np.exp2(-lengths)
    yield "hops", np.exp2(-hops)

    # A background node keeps room for one more edge, so that all trials can share its walks.
    strength = row_sums(graph, graph.data) + alone * radius
    flow: NDArray = edge + indirect_flow(graph, strength, entries, first, second)
    leaving = row_sums(entries, entries.data)
    there, back = (ratio(flow, leaving[side] + alone * edge) for side in (first, second))
    yield "nsm", (there + back) / 2
