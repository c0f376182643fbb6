"""Change a workspace's embedder. Turns, ids and decisions stay; only the vectors change."""

import time
from contextlib import closing
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphmine.audio.sources import Source, content_hash
from graphmine.audio.speech import Voice
from graphmine.embedding.embedder import Embedder
from graphmine.embedding.recordings import Refused, embed_recordings
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, counted, some
from graphmine.formats.vectors import MAX_DIMENSIONS, is_vector_file, read_vectors
from graphmine.mining.embedders import choose_embedder
from graphmine.mining.publishing import Changes
from graphmine.mining.run import update_answers
from graphmine.scoring.backend import usable
from graphmine.store import cache
from graphmine.store.decisions import Placed, find_placed, swap_vectors
from graphmine.store.folder import WorkspaceFolder
from graphmine.store.graph import Graph, writing
from graphmine.store.schema import Extractor
from graphmine.store.utterances import read_utterances

_SAVE_EVERY = 30.0  # Seconds: the most work that a kill can undo.
_UNCHANGED = "Nothing was changed."

Vectors = dict[int, NDArray[np.float32]]


def change_embedder(folder: WorkspaceFolder, choice: str, feedback: Feedback) -> Changes | None:
    """Make all the new vectors first, then swap them in by one transaction."""
    with writing(folder) as graph:
        own = graph.collection().extractor
        placed = find_placed(graph, numbers=read_utterances(graph)["number"])
        if is_vector_file(Path(choice)):
            extractor, vectors = _from_file(Path(choice), placed)
        else:
            embedder, extractor = choose_embedder(choice, feedback)
            if extractor.checksum == own.checksum:
                feedback.say(f"The workspace has {own} already.")
                return update_answers(graph, feedback)
            vectors = _from_audio(graph, embedder, placed, feedback)
        swap_vectors(graph, extractor, vectors)
        feedback.say(f"The workspace now has {extractor}.")
        return update_answers(graph, feedback)


def _from_file(path: Path, placed: list[Placed]) -> tuple[Extractor, Vectors]:
    given = read_vectors(path)
    rows = {given.ids[row]: row for row in np.flatnonzero(usable(given.vectors))}
    if missing := [one.id for one in placed if one.id not in rows]:
        raise GraphmineError(f"{path} has no usable vector for {some(missing)}. {_UNCHANGED}")
    dimensions = given.vectors.shape[1]
    if not 2 <= dimensions <= MAX_DIMENSIONS:
        raise GraphmineError(f"Vectors have 2 to {MAX_DIMENSIONS} dimensions, not {dimensions}.")
    extractor = Extractor(given.embedder or "an unnamed extractor", given.checksum, dimensions)
    return extractor, {one.number: given.vectors[rows[one.id]] for one in placed}


def _from_audio(
    graph: Graph, embedder: Embedder, placed: list[Placed], feedback: Feedback
) -> Vectors:
    if bare := [one.id for one in placed if not one.anchor.starts]:
        raise GraphmineError(
            f"{some(bare)} came as vectors, with no audio to embed. Give a file of new vectors "
            f"under the same ids in place of a model. {_UNCHANGED}"
        )
    name = f"reembedding-{embedder.checksum[:32]}"
    saved = cache.load_arrays(graph, name)
    vectors = dict(zip(saved["numbers"].tolist(), saved["vectors"], strict=True)) if saved else {}
    work: dict[Source, list[Placed]] = {}
    for one in placed:
        work.setdefault(Source(Path(one.file or ""), one.recording or ""), []).append(one)
    work = {s: own for s, own in work.items() if any(one.number not in vectors for one in own)}
    _require_audio(work, feedback)
    given = {
        source: [Voice(one.channel, one.anchor.turns, str(one.number)) for one in own]
        for source, own in work.items()
    }

    def save() -> None:
        arrays = {"numbers": np.array(list(vectors)), "vectors": np.array(list(vectors.values()))}
        cache.save_arrays(graph, name, arrays)

    due = time.monotonic() + _SAVE_EVERY
    with closing(embed_recordings(work, embedder, given=given)) as results:  # type: ignore[type-var]
        try:
            for result in feedback.progress(results, "Embedding", len(work)):
                if isinstance(result, Refused):
                    feedback.say(f"{result.source.name}: {result.reason}")
                else:
                    vectors |= {int(one.label): one.vector for one in result.utterances}
                if time.monotonic() > due:
                    save()
                    due = time.monotonic() + _SAVE_EVERY
        finally:
            save()
    if failed := [one.id for one in placed if one.number not in vectors]:
        raise GraphmineError(
            f"{embedder.name} gave no vector for {some(failed)}. {_UNCHANGED} "
            "Choose another model, or `graphmine forget` those utterances."
        )
    return vectors


def _require_audio(work: dict[Source, list[Placed]], feedback: Feedback) -> None:
    missing = [
        str(source.path)
        for source in feedback.progress(work, "Reading", len(work))
        if not source.path.is_file() or content_hash(source.path) != work[source][0].anchor.source
    ]
    if missing:
        raise GraphmineError(
            f"The audio of {counted(len(missing), 'recording')} is gone or changed: "
            f"{some(missing)}. {_UNCHANGED} `graphmine mine FOLDER` notes where it is now."
        )
