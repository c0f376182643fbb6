"""What guides the hearing of a recording: the user's turns, and the replayed sound in it.

A recording whose guides have changed is `stale` until it has been embedded again, so a run that
is stopped in between loses nothing.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from graphmine.audio.fingerprints import Fingerprint
from graphmine.audio.speech import Voice
from graphmine.store.graph import Graph

_CODE = np.dtype("<u4")


@dataclass(frozen=True)
class Stale:
    id: str
    hash: str
    file: Path
    given: list[Voice]
    replayed: list[Voice]


@dataclass(frozen=True)
class Fingerprinted:
    id: str
    fingerprint: Fingerprint
    replayed: list[Voice]


def given_properties(voices: Sequence[Voice]) -> dict[str, Any]:
    """Labels are not kept: the same turns under other labels are the same diarization."""
    rows = [[voice.channel, voice.turns.round(3).tolist()] for voice in voices]
    return {"given_turns": json.dumps(rows) if rows else None}


def replay_properties(voices: Sequence[Voice]) -> dict[str, Any]:
    rows = [(voice.channel, *turn) for voice in voices for turn in voice.turns.tolist()]
    columns: list[Any] = list(map(list, zip(*sorted(rows), strict=True))) if rows else [None] * 3
    return dict(
        zip(("replayed_channels", "replayed_starts", "replayed_ends"), columns, strict=True)
    )


def fingerprint_properties(fingerprint: Fingerprint | None) -> dict[str, Any]:
    return {"fingerprint": None if fingerprint is None else fingerprint.astype(_CODE).tobytes()}


def set_guides(graph: Graph, properties: Mapping[str, Mapping[str, Any]]) -> None:
    """Set properties from the functions above on recordings, by id."""
    graph.database.write_batches("inputs/set_guides", list(properties.items()), 500)


def count_replayed(graph: Graph) -> tuple[int, float]:
    """Return the number of recordings that have replayed sound, and its seconds."""
    (row,) = graph.database.read("inputs/count_replayed")
    return row["recordings"], row["seconds"]


def read_stale(graph: Graph) -> list[Stale]:
    return [
        Stale(row["id"], row["hash"], Path(row["file"]), _given(row), _replayed(row))
        for row in graph.database.read("inputs/read_stale")
    ]


def read_fingerprints(graph: Graph, seconds: float) -> list[Fingerprinted]:
    """Return the latest recordings, about `seconds` of their channels, in order of arrival."""
    latest = graph.database.read_columns("inputs/list_fingerprints")
    ids = latest["id"][latest["seconds"].cumsum() - latest["seconds"] < seconds].tolist()
    return [
        Fingerprinted(
            row["id"],
            np.frombuffer(row["fingerprint"], _CODE).reshape(row["channels"], -1),
            _replayed(row),
        )
        for row in graph.database.read("inputs/read_fingerprints", ids=ids[::-1])
    ]


def _given(row: Mapping[str, Any]) -> list[Voice]:
    voices = json.loads(row["given_turns"] or "[]")
    return [
        Voice(channel, np.array(turns), f"the voice that starts at {turns[0][0]:g} s")
        for channel, turns in voices
    ]


def _replayed(row: Mapping[str, Any]) -> list[Voice]:
    channels, starts, ends = (np.array(column or []) for column in row["replayed"])
    turns = np.column_stack([starts, ends])
    return [Voice(int(channel), turns[channels == channel]) for channel in np.unique(channels)]
