"""The parts that diarization proposed within an utterance, kept until the collection can judge."""

from collections.abc import Sequence
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmine.store.codebooks import pack_codebook
from graphmine.store.graph import Graph

if TYPE_CHECKING:
    from graphmine.embedding.voices import Utterance


class Parts(NamedTuple):
    vectors: NDArray[np.float32]
    turns: NDArray[np.float64]
    """Rows of the part's index, start and end."""
    codebooks: NDArray[np.uint8]
    """The bytes of each part's."""


def pack_parts(parts: Sequence[Utterance]) -> bytes | None:
    """Return the value of an utterance's `parts`: the three arrays in NumPy's own form."""
    if not parts:
        return None
    longest_first = sorted(parts, key=lambda part: -part.seconds)
    turns = [np.insert(part.turns, 0, index, axis=1) for index, part in enumerate(longest_first)]
    codebooks = [bytearray(pack_codebook(part.codebook) or b"") for part in longest_first]
    packed = BytesIO()
    np.save(packed, np.stack([part.vector for part in longest_first]).astype("<f4"))
    np.save(packed, np.vstack(turns).round(3))
    np.save(packed, np.array(codebooks, np.uint8))
    return packed.getvalue()


def read_parts(graph: Graph) -> dict[int, Parts]:
    """Return the parts of each utterance that has any, by its number."""
    files = {
        row["number"]: BytesIO(row["parts"]) for row in graph.database.read("store/read_parts")
    }
    return {
        number: Parts(np.load(file), np.load(file), np.load(file)) for number, file in files.items()
    }


def split_utterance(graph: Graph, number: int, parts: Parts) -> None:
    """Make an utterance of each part. The longest keeps the node and its id."""
    rows = []
    for index, vector in enumerate(parts.vectors):
        _, starts, ends = parts.turns[parts.turns[:, 0] == index].T
        seconds = round(float((ends - starts).sum()), 3)
        times = {"starts": starts.tolist(), "ends": ends.tolist(), "seconds": seconds}
        codebook = parts.codebooks[index].tobytes() or None
        rows.append(times | {"vector": vector.tobytes(), "codebook": codebook})
    graph.revise()
    graph.database.write("store/split_utterance", number=number, parts=rows)
