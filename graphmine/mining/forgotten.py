"""Keep what was forgotten out of later runs."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import compress
from pathlib import Path

from graphmine.audio.sources import Source
from graphmine.feedback import Feedback, counted
from graphmine.formats.vectors import VectorSet
from graphmine.store.graph import Graph
from graphmine.store.tombstones import forgotten_hashes, vector_hashes


def unforgotten_files(
    graph: Graph, hashes: Mapping[Source, str], feedback: Feedback
) -> dict[Source, str]:
    forgotten = forgotten_hashes(graph)
    kept = {source: digest for source, digest in hashes.items() if digest not in forgotten}
    _tell(len(hashes) - len(kept), "file", feedback)
    return kept


def unforgotten_vectors(
    graph: Graph, files: Mapping[Path, VectorSet], feedback: Feedback
) -> dict[Path, VectorSet]:
    if not (files and (forgotten := forgotten_hashes(graph))):
        return dict(files)
    kept = {}
    for path, given in files.items():
        hashes = map(vector_hashes, given.ids, given.vectors, strict=True)
        keep = list(map(forgotten.isdisjoint, hashes))
        _tell(keep.count(False), "vector", feedback)
        if any(keep):
            ids = list(compress(given.ids, keep))
            kept[path] = replace(given, ids=ids, vectors=given.vectors[keep])
    return kept


def _tell(count: int, noun: str, feedback: Feedback) -> None:
    if count:
        feedback.say(f"Forgotten before, and left out: {counted(count, noun)}.")
