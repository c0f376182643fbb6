"""A workspace's answers as files for other tools."""

from collections.abc import Callable
from pathlib import Path

from graphmine.errors import GraphmineError
from graphmine.formats.rttm import Turn, recording_ids, write_rttm
from graphmine.formats.tables import write_csv
from graphmine.store import questions
from graphmine.store.graph import Graph
from graphmine.store.utterances import read_recordings


def _rttm(graph: Graph, path: Path) -> None:
    turns = questions.turns(graph)
    if turns.empty:
        raise GraphmineError(
            "Vectors have no times, so there is no RTTM. `export utterances` has their speakers."
        )
    ids = recording_ids(read_recordings(graph)["id"])
    rows = turns.assign(recording=turns["recording"].map(ids)).itertuples(index=False)
    write_rttm(map(Turn._make, rows), path)


def _graphml(graph: Graph, path: Path) -> None:
    from graphmine.report.network import write_graphml
    from graphmine.reporting import read_network

    write_graphml(read_network(graph), path)


EXPORTS: dict[str, Callable[[Graph, Path], None]] = {
    "rttm": _rttm,
    "utterances": lambda graph, path: write_csv(questions.utterances(graph), path),
    "contacts": lambda graph, path: write_csv(questions.contacts(graph, None, None), path),
    "graphml": _graphml,
}
