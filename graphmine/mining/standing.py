"""Where the stored decisions stand among today's utterances, and their marks on speakers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import mode
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmine.speakers.anchors import Anchor, resolve
from graphmine.speakers.rulings import Decision, Rulings, Side
from graphmine.store import decisions as store
from graphmine.store.decisions import Placed
from graphmine.store.graph import Graph

_MARKS = ("name", "role", "ignored")


@dataclass(frozen=True)
class Standing:
    rulings: Rulings
    found: dict[Anchor, int]
    """The number of each anchor's utterance."""
    placed: dict[int, Placed]

    def utterances(self, side: Iterable[Anchor]) -> list[Placed]:
        return [self.placed[self.found[anchor]] for anchor in side if anchor in self.found]

    def speakers(self, decision: Decision[Anchor]) -> list[int]:
        """The speaker who has most of each side today, each once."""
        sides = ([one.speaker for one in self.utterances(side)] for side in decision.sides)
        return list(filter(None, dict.fromkeys(mode(side) for side in sides if side)))


def read_standing(graph: Graph, decisions: Sequence[Decision[Anchor]] | None = None) -> Standing:
    """Replay these decisions, or else the stored ones. The undone have no effect."""
    if decisions is None:
        decisions = [decision for decision in store.read_decisions(graph) if not decision.undone]
    anchors = {anchor for decision in decisions for side in decision.sides for anchor in side}
    ids = {anchor.source for anchor in anchors if not anchor.starts}
    hashes = {anchor.source for anchor in anchors if anchor.starts}
    placed = store.find_placed(graph, ids=ids, hashes=hashes) if anchors else []
    found = resolve(anchors, {one.anchor: one.number for one in placed})
    numbered = [
        replace(cast(Any, d), sides=[[found[a] for a in side if a in found] for side in d.sides])
        for d in decisions
        if not d.undone
    ]
    calls = {one.number: Side(one.recording, one.channel) for one in placed if one.recording}
    return Standing(Rulings(numbered, calls), found, {one.number: one for one in placed})


def rows_of(numbers: NDArray, members: Iterable[int]) -> list[int]:
    """The places of some utterances among all the ascending `numbers`."""
    return np.searchsorted(numbers, list(members)).tolist()


class Marks:
    """Gives speakers the name, role and `ignored` that decisions call for.

    Beside each stands its decision's number. While that holds, the value is not written again,
    so one that the analyst has changed in Cypher lasts.
    """

    def __init__(self, graph: Graph, rulings: Rulings, speakers: pd.Series) -> None:
        """`speakers` gives each utterance's speaker, by their numbers."""
        self._graph = graph
        self._stored = {
            (speaker, key): row[f"{key}_decision"]
            for speaker, row in store.read_marked(graph).items()
            for key in _MARKS
            if row[f"{key}_decision"]
        }
        self._due = {
            (int(speakers[person.members[0]]), key): mark
            for person in rulings.people
            for key, mark in person.marks.items()
        }

    def clear(self) -> None:
        """Call before speakers are retired, or their heirs would gain what no longer holds."""
        changes: dict[int, dict[str, Any]] = {}
        for (speaker, key), decision in self._stored.items():
            if (speaker, key) not in self._due or self._due[speaker, key].decision != decision:
                blank = f"S{speaker}" if key == "name" else None
                changes.setdefault(speaker, {}).update({key: blank, f"{key}_decision": None})
        store.set_marks(self._graph, changes)

    def write(self) -> None:
        changes: dict[int, dict[str, Any]] = {}
        for (speaker, key), (decision, value) in self._due.items():
            if self._stored.get((speaker, key)) != decision:
                changes.setdefault(speaker, {}).update({key: value, f"{key}_decision": decision})
        store.set_marks(self._graph, changes)
