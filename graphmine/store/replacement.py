"""Give stored recordings other utterances, in place as far as the audio is the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from graphmine.audio.turns import Turns, seconds, within
from graphmine.store.graph import Graph
from graphmine.store.utterances import find_utterances, utterance_properties

if TYPE_CHECKING:
    from graphmine.embedding.voices import Utterance


@dataclass(frozen=True)
class StoredUtterance:
    id: str
    number: int
    channel: int
    turns: Turns


@dataclass(frozen=True)
class Replacement:
    """All of a recording's utterances, and properties for the recording to take with them."""

    utterances: Sequence[Utterance]
    properties: Mapping[str, Any] = field(default_factory=dict)
    kept: Sequence[StoredUtterance] = ()
    """Stored utterances that stay as they are."""


def read_turns(graph: Graph, recordings: Sequence[str]) -> dict[str, list[StoredUtterance]]:
    """Return the utterances of each recording, given by its id."""
    found: dict[str, list[StoredUtterance]] = {id: [] for id in recordings}
    for row in graph.database.read("inputs/read_turns", ids=list(found)):
        turns = np.column_stack([row["starts"], row["ends"]])
        found[row["recording"]].append(
            StoredUtterance(row["id"], row["number"], row["channel"], turns)
        )
    return found


def replace_utterances(graph: Graph, replacements: Mapping[str, Replacement]) -> None:
    """Replace the utterances of recordings, by id, in one transaction that can be repeated.

    An utterance that is mostly a stored one's audio takes over its node, so its id, its speaker
    and the analyst's properties last. The others get ids that were never given out.
    """
    if not replacements:
        return
    graph.begin_run()
    stored = read_turns(graph, list(replacements))
    (counts,) = graph.database.read("inputs/read_voices", ids=list(replacements))
    number, rows = graph.collection().next_utterance, []
    for id, voices in zip(counts["id"], counts["voices"], strict=True):
        replacement = replacements[id]
        utterances = [{"id": old.id, "number": old.number} for old in replacement.kept]
        heirs = _heirs(stored[id], replacement.utterances)
        for index, utterance in enumerate(replacement.utterances):
            if index in heirs:
                key = {"id": heirs[index].id, "number": heirs[index].number}
            else:
                voices = next(
                    n for n in count(voices + 1) if not find_utterances(graph, [f"{id}#{n}"])
                )
                key = {"id": f"{id}#{voices}", "number": number}
                number += 1
            utterances.append(key | utterance_properties(utterance))
        recording = {**replacement.properties, "voices": voices}
        rows.append({"id": id, "recording": recording, "utterances": utterances})
    graph.database.write("inputs/replace_utterances", rows=rows, next_utterance=number)


def _heirs(
    stored: Sequence[StoredUtterance], utterances: Sequence[Utterance]
) -> dict[int, StoredUtterance]:
    """Pair new utterances, by index, with stored ones: the largest overlap first."""
    overlaps = [
        (seconds(within(old.turns, new.turns)), index, old)
        for old in stored
        for index, new in enumerate(utterances)
        if old.channel == new.channel
    ]
    heirs: dict[int, StoredUtterance] = {}
    taken = set()
    for shared, index, old in sorted(overlaps, key=lambda overlap: -overlap[0]):
        enough = 2 * shared >= min(seconds(old.turns), utterances[index].seconds)
        if enough and index not in heirs and old.number not in taken:
            heirs[index] = old
            taken.add(old.number)
    return heirs
