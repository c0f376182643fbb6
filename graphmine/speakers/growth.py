"""Add a few utterances to an analysed collection, and redo only what is near them."""

import hashlib
from dataclasses import fields
from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphmine.relational.neighbours import extend
from graphmine.relational.scale_free import NEIGHBOURS, SimilarityGraph
from graphmine.scoring.space import Floats, Labels, Space, compact
from graphmine.speakers.analysis import Analysis, link_probabilities
from graphmine.speakers.clustering import Clustering
from graphmine.speakers.constraints import Constraints, RowLists
from graphmine.speakers.ranker import Ranker

State = dict[str, NDArray]

# Past this growth, the statistics are fitted again and every score may move.
_GROWTH = 1.2


def premises(ranker: Ranker, together: RowLists, apart: RowLists) -> NDArray:
    """A digest of all that an earlier analysis must share with this one to be reused."""
    lists = [sorted(sorted(map(int, rows)) for rows in kind) for kind in (together, apart)]
    text = repr((version("graphmine"), ranker.to_dict(), lists))
    return np.array(hashlib.sha256(text.encode()).hexdigest())


def save(found: Analysis, digest: NDArray, fitted: int, order: Labels) -> State:
    """`order` gives the caller's row for each of the analysis."""
    return {
        "order": order,
        **{field.name: getattr(found.space, field.name) for field in fields(Space)},
        "premises": digest,
        "fitted": np.array(fitted),
        "neighbours": found.graph.indices,
        "cosines": found.graph.cosines,
        "link_chances": found.links.data,
        "link_ends": found.links.indices,
        "link_starts": found.links.indptr,
        "speaker_chances": found.chances.data,
        "speaker_ends": found.chances.indices,
        "speaker_starts": found.chances.indptr,
        "labels": found.clustering.labels,
        "confidence": found.confidence,
    }


def can_grow(earlier: State, digest: NDArray, count: int) -> bool:
    return (
        earlier.get("premises") == digest
        and NEIGHBOURS < len(earlier["labels"]) <= count <= _GROWTH * earlier["fitted"]
    )


def order_after(earlier: State, count: int) -> Labels:
    return np.append(earlier["order"], np.arange(len(earlier["order"]), count))


def grow(earlier: State, raw: Floats, constraints: Constraints, ranker: Ranker) -> Analysis:
    """Analyse `raw`, whose first rows `earlier` describes, in the space fitted then."""
    old, count = len(earlier["labels"]), len(raw)
    space = Space(*(earlier[field.name] for field in fields(Space)))
    points = space.place(raw)
    graph = SimilarityGraph(points, *extend(points.unit, earlier["neighbours"], earlier["cosines"]))
    second, first = graph.union[old:].tocoo().coords
    first, second = first[first < second + old], second[first < second + old] + old
    links = csr_array(
        (earlier["link_chances"], earlier["link_ends"], earlier["link_starts"]), (old, old)
    )
    links.resize(count, count)
    links = links + link_probabilities(graph, ranker.links, first, second)

    near = np.zeros(count, bool)
    near[first] = near[second] = True
    clustering = Clustering(points, links, constraints, ranker.groups)
    clustering.labels = compact(np.append(earlier["labels"], old + np.arange(count - old)))
    clustering.focus(near)
    clustering.merge(0.95, 0.8)
    clustering.settle()
    held = np.append(earlier["confidence"], np.zeros(count - old, np.float32))
    return Analysis(space, graph, links, clustering, held)
