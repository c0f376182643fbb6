"""The analyst's decisions as stored, and what they leave on speakers."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from numpy.typing import NDArray

from graphmine.speakers.anchors import Anchor
from graphmine.speakers.rulings import Decision
from graphmine.store.database import Row
from graphmine.store.graph import Graph
from graphmine.store.schema import Extractor
from graphmine.store.utterances import VECTOR


class Placed(NamedTuple):
    """A stored utterance. `speaker` is a number, and `recording` an id; either may be None."""

    number: int
    id: str
    anchor: Anchor
    speaker: int | None
    recording: str | None
    channel: int
    file: str | None
    turns: list[tuple[float, float]]


def read_decisions(graph: Graph) -> list[Decision[Anchor]]:
    """All decisions, the undone too, oldest first."""
    return [
        Decision(sides=_unpack(row.pop("sides")), **row)
        for row in graph.database.read("decisions/read")
    ]


def next_number(graph: Graph) -> int:
    return graph.database.read("decisions/next_number")[0]["number"]


def add_decision(graph: Graph, decision: Decision[Anchor]) -> None:
    properties = {
        key: getattr(decision, key) for key in ("kind", "person", "role", "former", "ids")
    }
    graph.database.write(
        "decisions/add", number=decision.number, facts=properties | {"sides": pack(decision.sides)}
    )


def mark_undone(graph: Graph, number: int) -> None:
    graph.database.write("decisions/undo", number=number)


def pack(sides: Sequence[Sequence[Anchor]]) -> str:
    return json.dumps(sides, ensure_ascii=False, separators=(",", ":"))


def _unpack(text: str) -> list[list[Anchor]]:
    return [
        [Anchor(source, channel, tuple(starts), tuple(ends)) for source, channel, starts, ends in s]
        for s in json.loads(text)
    ]


def find_placed(
    graph: Graph,
    *,
    ids: Iterable[str] = (),
    numbers: Iterable[int] = (),
    hashes: Iterable[str] = (),
    recordings: Iterable[str] = (),
    speakers: Iterable[str] = (),
) -> list[Placed]:
    """The utterances that any of the arguments selects, in the order of their numbers."""
    rows = graph.database.read(
        "decisions/find_placed",
        ids=list(ids),
        numbers=list(map(int, numbers)),
        hashes=list(hashes),
        recordings=list(recordings),
        speakers=list(speakers),
    )
    return list(map(_placed, rows))


def _placed(row: Row) -> Placed:
    digest, starts, ends = row.pop("hash"), tuple(row.pop("starts")), tuple(row.pop("ends"))
    audio = digest and starts
    anchor = Anchor(digest, row["channel"], starts, ends) if audio else Anchor(row["id"])
    return Placed(anchor=anchor, turns=list(zip(starts, ends, strict=True)), **row)


def read_marked(graph: Graph) -> dict[int, Row]:
    """The speakers who are named or ignored, or have a role, by number."""
    return {row.pop("speaker"): row for row in graph.database.read("decisions/read_marked")}


def set_marks(graph: Graph, properties: Mapping[int, Mapping[str, Any]]) -> None:
    graph.database.write_batches("decisions/set_marks", list(properties.items()))


def read_enrolled(graph: Graph) -> dict[str, str]:
    """The recordings that only `enrol` brought in, each `whole` or `part`."""
    return {row["id"]: row["enrolled"] for row in graph.database.read("decisions/read_enrolled")}


def drop_enrolled(graph: Graph, ids: Sequence[str]) -> None:
    if ids:
        graph.begin_run()
        graph.database.write("decisions/drop_enrolled", ids=ids)


def swap_vectors(graph: Graph, extractor: Extractor, vectors: Mapping[int, NDArray]) -> None:
    """Give every utterance, by number, its vector from another embedder: all of them or none."""
    graph.begin_run()
    graph.database.write(
        "decisions/change_embedder",
        extractor=vars(extractor),
        numbers=list(vectors),
        vectors=[vector.astype(VECTOR).tobytes() for vector in vectors.values()],
    )


def adopt_enrolled(graph: Graph, hashes: Iterable[str]) -> None:
    graph.database.write_batches("decisions/adopt_enrolled", list(hashes))


def revive_speakers(graph: Graph, utterances: Mapping[str, Sequence[int]]) -> None:
    """Give each id, if it is retired, back to these numbered utterances. A run must follow."""
    graph.begin_writing()
    graph.database.write("decisions/revive", rows=[row for row in utterances.items() if row[1]])
