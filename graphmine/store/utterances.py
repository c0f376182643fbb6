"""Recordings and utterances: what mining starts from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmine.store.codebooks import pack_codebook
from graphmine.store.graph import Graph
from graphmine.store.parts import pack_parts

if TYPE_CHECKING:
    from graphmine.embedding.recordings import Embedded, Utterance

VECTOR = np.dtype("<f4")
_BATCH_BYTES = 4 << 20
_PAGE = 100_000
_COLUMNS = {"number": int, "recording": str, "channel": int, "seconds": float} | {
    "started_at": float,
    "speaker": int,
    "confidence": float,
}


@dataclass(frozen=True)
class NewRecording:
    id: str
    hash: str
    utterance_ids: list[str]
    embedded: Embedded
    properties: Mapping[str, Any] = field(default_factory=dict)


def vectors_a_batch(dimensions: int) -> int:
    return min(_BATCH_BYTES // (VECTOR.itemsize * dimensions), 5000)


def add_recordings(graph: Graph, recordings: Sequence[NewRecording]) -> None:
    graph.begin_run()
    number = graph.collection().next_utterance
    rows = []
    for recording in recordings:
        embedded = recording.embedded
        utterances = [
            {"id": id, "number": number + offset, **utterance_properties(utterance)}
            for offset, (id, utterance) in enumerate(
                zip(recording.utterance_ids, embedded.utterances, strict=True)
            )
        ]
        properties = {
            **recording.properties,
            "arrival": number,
            "id": recording.id,
            "path": embedded.source.name,
            "file": file_text(embedded.source.path),
            "seconds": round(float(embedded.seconds), 3),
            "channels": embedded.channels,
            # Counts the utterance ids given out, so that a later one takes no earlier one's.
            "voices": len(utterances),
        }
        number += len(utterances)
        rows.append({"hash": recording.hash, "recording": properties, "utterances": utterances})
    graph.database.write("store/add_recordings", rows=rows, next_utterance=number)


def utterance_properties(utterance: Utterance) -> dict[str, Any]:
    starts, ends = utterance.turns.round(3).T.tolist()
    return {
        "channel": int(utterance.channel),
        "starts": starts,
        "ends": ends,
        "seconds": round(float(utterance.seconds), 3),
        "vector": utterance.vector.astype(VECTOR).tobytes(),
        "codebook": pack_codebook(utterance.codebook),
        "parts": pack_parts(utterance.parts),
    }


def file_text(path: object) -> str:
    """A path as text that Neo4j can hold, even if its name is in an old encoding."""
    return str(path).encode(errors="backslashreplace").decode()


def add_vectors(graph: Graph, first: int, ids: Sequence[str], vectors: NDArray) -> None:
    """Store utterances that have no audio, numbered from `first`."""
    graph.begin_run()
    size = vectors_a_batch(vectors.shape[1])
    for start in range(0, len(ids), size):
        graph.database.write(
            "store/add_vectors",
            first=first + start,
            ids=ids[start : start + size],
            vectors=[row.tobytes() for row in vectors[start : start + size].astype(VECTOR)],
        )


def find_utterances(graph: Graph, ids: Sequence[str]) -> dict[str, int]:
    """Return the number of each id that is stored."""
    found: dict[str, int] = {}
    for start in range(0, len(ids), _PAGE):
        (row,) = graph.database.read("store/find_utterances", ids=ids[start : start + _PAGE])
        found.update(zip(row["id"], row["number"], strict=True))
    return found


def read_utterances(graph: Graph) -> pd.DataFrame:
    """Return a row for each utterance, in the order of their numbers.

    Where there is none, `recording` is empty, `speaker` is 0, and `seconds`, `confidence` and
    `started_at` (milliseconds since 1970) are NaN.
    """
    pages = [
        graph.database.read_columns("store/read_utterances", start=start, stop=start + _PAGE)
        for start in range(0, graph.collection().next_utterance + 1, _PAGE)
    ]
    return pd.concat(pages).astype(_COLUMNS).sort_values("number", ignore_index=True)


def bare_utterances(first: int, count: int) -> pd.DataFrame:
    """The rows that `read_utterances` will give for what `add_vectors` is storing."""
    rows = pd.DataFrame({"number": first + np.arange(count), "recording": "", "channel": 1})
    return rows.assign(speaker=0).reindex(columns=list(_COLUMNS)).astype(_COLUMNS)


def read_recordings(graph: Graph) -> pd.DataFrame:
    """Return `id`, `hash`, `path`, `file` and `started_at` (milliseconds) of each recording."""
    return graph.database.read_columns("store/read_recordings")


def read_vector_ids(graph: Graph) -> pd.DataFrame:
    """Return `id`, `number`, `recording` and `channel` of each utterance that has no audio."""
    return graph.database.read_columns("store/read_vector_ids")


def move_recordings(graph: Graph, files: Mapping[str, str]) -> None:
    graph.database.write_batches("store/move_recordings", list(files.items()))


def place_utterances(graph: Graph, places: Iterable[tuple[str, str, int]]) -> None:
    """Put each (utterance, recording, channel) that has no audio into its recording."""
    graph.begin_run()
    graph.database.write_batches("store/place_utterances", list(places))
    graph.database.write("store/drop_empty_recordings")


def describe(graph: Graph, kind: str, properties: Mapping[str, Mapping[str, Any]]) -> None:
    """Set properties, by id, on `recordings` or `utterances`."""
    graph.database.write_batches(f"store/describe_{kind}", list(properties.items()), 2000)
