"""Take in vector files: find which of their utterances are new."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, counted, some
from graphmine.formats.vectors import VectorSet
from graphmine.scoring.backend import usable
from graphmine.store import cache, utterances
from graphmine.store.graph import Graph
from graphmine.store.schema import Extractor

_ROUNDING = 1e-2  # One model gives slightly different vectors on different processors.


@dataclass(frozen=True, eq=False)
class NewVectors:
    """Utterances that are checked and not yet stored. They will be numbered from `first`."""

    first: int = 0
    ids: list[str] = field(default_factory=list)
    vectors: NDArray[np.float32] = field(default_factory=lambda: np.empty((0, 0), np.float32))
    usable: int = 0
    """How many of the input's vectors were usable, new or not."""
    embedded: list[str] = field(default_factory=list)
    """The ids that `graphmine embed` made, which name their recordings."""
    left_out: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ids)

    def store(self, graph: Graph) -> NewVectors:
        """Store them, and return what is then left to store: nothing."""
        if self.ids:
            utterances.add_vectors(graph, self.first, self.ids, self.vectors)
            cache.remember_vectors(graph, self.first, self.vectors)
        return replace(self, ids=[], vectors=self.vectors[:0])


def new_vectors(graph: Graph, files: Mapping[Path, VectorSet], feedback: Feedback) -> NewVectors:
    if not files:
        return NewVectors()
    extractor = _extractor(graph, files)
    ids = [id for vector_set in files.values() for id in vector_set.ids]
    matrices = [vector_set.vectors for vector_set in files.values()]
    vectors = matrices[0] if len(files) == 1 else np.concatenate(matrices)
    keep = usable(vectors)
    left_out = dict.fromkeys(compress(ids, ~keep), "the vector is all zero or not finite")
    if left_out:
        feedback.say(f"Left out, as all zero or not finite: {some(list(left_out))}.")
        ids, vectors = list(compress(ids, keep)), vectors[keep]
    if not ids:
        return NewVectors(left_out=left_out)
    new = _first_of_each(ids, vectors) & _unknown(graph, ids, vectors, feedback)
    graph.create_collection(extractor, synthetic=False)
    return NewVectors(
        graph.collection().next_utterance,
        list(compress(ids, new)),
        vectors if new.all() else vectors[new],
        len(ids),
        ids if extractor.checksum else [],
        left_out,
    )


def _extractor(graph: Graph, files: Mapping[Path, VectorSet]) -> Extractor:
    extractors = {
        path: Extractor(s.embedder or "an unnamed extractor", s.checksum, s.vectors.shape[1])
        for path, s in files.items()
    }
    collection = graph.find_collection()
    own = collection.extractor if collection else next(iter(extractors.values()))
    for path, extractor in extractors.items():
        own.require_same(extractor, str(path))
    return own


def _first_of_each(ids: list[str], vectors: NDArray) -> NDArray[np.bool_]:
    seen: dict[str, int] = {}
    firsts = np.array([seen.setdefault(id, row) for row, id in enumerate(ids)])
    is_first = firsts == np.arange(len(ids))
    _require_equal(list(compress(ids, ~is_first)), vectors[~is_first], vectors[firsts[~is_first]])
    return is_first


def _unknown(graph: Graph, ids: list[str], vectors: NDArray, feedback: Feedback) -> NDArray:
    found = utterances.find_utterances(graph, ids) if graph.find_collection() else {}
    known = np.array([id in found for id in ids])
    if found:
        numbers, stored = cache.load_vectors(graph)
        again = list(compress(ids, known))
        rows = np.searchsorted(numbers, [found[id] for id in again])
        _require_equal(again, vectors[known], stored[rows])
        feedback.say(f"Mined before: {counted(len(found), 'vector')}.")
    return ~known


def _require_equal(ids: list[str], vectors: NDArray, earlier: NDArray) -> None:
    differ = np.abs(vectors - earlier).max(axis=1) > _ROUNDING * np.abs(earlier).max(axis=1)
    if differ.any():
        raise GraphmineError(
            f"These ids are known with other vectors: {some(list(compress(ids, differ)))}. "
            "Give new utterances new ids, or name a new workspace with --workspace."
        )
