"""What `forget` keeps so that nothing comes back: hashes and time ranges."""

import hashlib
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from graphmine.store.graph import Graph
from graphmine.store.utterances import VECTOR

if TYPE_CHECKING:
    from graphmine.audio.speech import Voice


def forgotten_hashes(graph: Graph) -> set[str]:
    """The hashes of the recordings, vectors and vector ids that are wholly forgotten."""
    if not graph.find_collection():
        return set()
    return {row["hash"] for row in graph.database.read("forget/read") if not row["starts"]}


def forgotten_stretches(graph: Graph) -> dict[str, list[Voice]]:
    """What belongs to nobody in the recordings that remain, by their hash."""
    from graphmine.audio.speech import Voice  # Late: slow to import.

    found: dict[str, list[Voice]] = {}
    for row in graph.database.read("forget/read"):
        if row["starts"]:
            turns = np.column_stack([row["starts"], row["ends"]])
            found.setdefault(row["hash"], []).append(Voice(row["channel"], turns))
    return found


def vector_hashes(id: str, vector: NDArray) -> list[str]:
    """A vector is known again under its id, and under another."""
    contents = id.encode(errors="backslashreplace"), vector.astype(VECTOR).tobytes()
    return [hashlib.sha256(content).hexdigest() for content in contents]
