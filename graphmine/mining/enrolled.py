"""A file that only `enrol` knew becomes an ordinary recording when it is mined."""

from collections.abc import Mapping

from graphmine.audio.sources import Source
from graphmine.codebook.background import Background
from graphmine.feedback import Feedback
from graphmine.mining.embedders import workspace_embedder
from graphmine.store.decisions import read_enrolled
from graphmine.store.graph import Graph
from graphmine.store.replacement import Replacement, replace_utterances
from graphmine.store.utterances import describe


def complete_enrolled(graph: Graph, recordings: Mapping[Source, str], feedback: Feedback) -> None:
    """Add the voices that enrolment passed over."""
    enrolled = read_enrolled(graph) if recordings else {}
    mined = {id: source for source, id in recordings.items() if id in enrolled}
    describe(graph, "recordings", {i: {"enrolled": None} for i in mined if enrolled[i] == "whole"})
    if partial := {source: id for id, source in mined.items() if enrolled[id] == "part"}:
        from graphmine.embedding.recordings import Embedded, embed_recordings  # Slow to import.

        embedder, _ = workspace_embedder(graph, "auto", feedback)
        for result in embed_recordings(partial, embedder, coder=Background.packaged()):
            if isinstance(result, Embedded):
                whole = Replacement(result.utterances, {"enrolled": None})
                replace_utterances(graph, {partial[result.source]: whole})
