"""Write the codebook graphs that the analyst asks for."""

from collections.abc import Sequence
from typing import NamedTuple

from graphmine.codebook.hybrid import Match, match_anchored
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, some
from graphmine.store import codebooks
from graphmine.store.folder import WorkspaceFolder
from graphmine.store.graph import Graph, reading
from graphmine.store.utterances import find_utterances


class Written(NamedTuple):
    graphs: int
    match: Match | None
    """Where two utterances were named."""


def write_codebooks(
    folder: WorkspaceFolder, utterances: Sequence[str], feedback: Feedback
) -> Written:
    """With no utterance named, write every graph that is missing."""
    with reading(folder, feedback.say, whole=False) as graph, folder.mining():
        return _write_named(graph, utterances) if utterances else _write_all(graph, feedback)


def _write_all(graph: Graph, feedback: Feedback) -> Written:
    numbers, size = codebooks.undrawn(graph), codebooks.GRAPHS_A_BATCH
    starts = range(0, len(numbers), size)
    for start in feedback.progress(starts, "Storing codebooks", len(starts)):
        codebooks.write_graphs(
            graph, codebooks.read_codebooks(graph, numbers[start : start + size])
        )
    return Written(len(numbers), None)


def _write_named(graph: Graph, utterances: Sequence[str]) -> Written:
    """Two utterances get their pairing too."""
    numbers = find_utterances(graph, list(dict.fromkeys(utterances)))
    if unknown := [repr(id) for id in utterances if id not in numbers]:
        raise GraphmineError(
            f"There is no utterance {some(unknown)}. `graphmine export utterances` lists them."
        )
    stored = codebooks.read_codebooks(graph, numbers.values())
    if bare := [id for id, number in numbers.items() if number not in stored]:
        raise GraphmineError(f"A codebook needs audio, and only a vector is known of {some(bare)}.")
    codebooks.write_graphs(graph, stored)
    if len(numbers) != 2:
        return Written(len(numbers), None)
    match = match_anchored(*(codebooks.read_graph(graph, id) for id in numbers))
    first, second = numbers.values()
    codebooks.write_pairings(graph, [(first, second, match.pairs[:, 0])])
    return Written(2, match)
