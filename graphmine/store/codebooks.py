"""Codebooks: in compact form on every utterance, and as Codeword nodes for some."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from graphmine.codebook.graphs import CodebookGraph
from graphmine.codebook.packaged import SIZE
from graphmine.store.graph import Graph

CODEBOOK = np.dtype("<f2")
GRAPHS_A_BATCH = 50


def pack_codebook(words: NDArray | None) -> bytes | None:
    return None if words is None else words.astype(CODEBOOK).tobytes()


def read_codebooks(graph: Graph, numbers: Iterable[int]) -> dict[int, NDArray[np.float16]]:
    """The codebook of each numbered utterance that has one."""
    (row,) = graph.database.read("codebooks/read_compact", numbers=list(map(int, numbers)))
    return {
        number: np.frombuffer(data, CODEBOOK).reshape(SIZE, -1)
        for number, data in zip(row["number"], row["codebook"], strict=True)
    }


def undrawn(graph: Graph) -> list[int]:
    """The numbers of the utterances that have a codebook and no Codeword nodes."""
    return graph.database.read("codebooks/undrawn")[0]["number"]


def write_graphs(graph: Graph, codebooks: Mapping[int, NDArray]) -> None:
    """Each graph is written whole or not at all, and never twice."""
    rows = []
    for number, words in codebooks.items():
        drawn = CodebookGraph.of(words)
        rows.append([number, drawn.words.tolist(), *drawn.edges.T.tolist()])
    graph.database.write_batches("codebooks/add_graphs", rows, GRAPHS_A_BATCH)


def read_graph(graph: Graph, utterance: str) -> CodebookGraph:
    rows = graph.database.read("codebooks/read_graph", utterance=utterance)
    directed = np.zeros((len(rows), len(rows)), bool)
    for index, row in enumerate(rows):
        directed[index, row["near"]] = True
    return CodebookGraph(np.array([row["centroid"] for row in rows]), directed | directed.T)


def write_pairings(graph: Graph, pairings: Iterable[tuple[int, int, NDArray]]) -> None:
    """Join the paired codewords, given by index, of two utterances whose graphs are written."""
    rows = [[*sorted((first, second)), paired.tolist()] for first, second, paired in pairings]
    graph.database.write_batches("codebooks/add_pairings", rows, 500)


def mark_pairs(graph: Graph, rows: Sequence[Sequence[float]]) -> None:
    """Put each (number, number, D_MCS, hybrid distance, change of score) on the pair's edges."""
    graph.database.write_batches("codebooks/mark_pairs", rows)
