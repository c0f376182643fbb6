"""Take in recordings: embed those whose content is new, and store each as it is done."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from graphmine.audio.sources import Source, content_hash
from graphmine.feedback import Feedback, counted, some
from graphmine.mining.embedders import workspace_embedder
from graphmine.store import utterances
from graphmine.store.graph import Graph
from graphmine.store.utterances import NewRecording

if TYPE_CHECKING:
    from graphmine.embedding.recordings import Embedded

_STORE_EVERY = 2.0  # Seconds: the most work that a kill can undo.


@dataclass
class Intake:
    """What became of the files of one run."""

    recordings: dict[Source, str] = field(default_factory=dict)
    """The id of each file's recording, whether that is new or was known."""
    refused: dict[Source, str] = field(default_factory=dict)


def add_audio(
    graph: Graph, sources: list[Source], choice: str, synthetic: bool, feedback: Feedback
) -> Intake:
    intake = Intake()
    if not sources:
        return intake
    hashes = _hashes(sources, intake, feedback)
    ids, files, taken = {}, {}, set()
    if graph.find_collection():
        stored = utterances.read_recordings(graph)
        ids, files = (dict(zip(stored["hash"], stored[c], strict=True)) for c in ("id", "file"))
        taken = {*stored["id"], *utterances.read_vector_ids(graph)["id"]}
    firsts = {digest: source for source, digest in reversed(hashes.items())}
    new = {s: digest for s, digest in hashes.items() if digest not in ids and firsts[digest] == s}
    if new or choice != "auto":
        ids |= _embed(graph, new, taken, choice, synthetic, intake, feedback)
    for source, digest in hashes.items():
        if digest in ids:
            intake.recordings[source] = ids[digest]
        elif source not in intake.refused:
            _refuse(source, intake.refused[firsts[digest]], intake, feedback)
    known = {digest: source for digest, source in firsts.items() if digest in files}
    _note_moves(graph, known, files, new)
    if known:
        feedback.say(f"Mined before, and not embedded again: {counted(len(known), 'recording')}.")
    if copies := [
        f"{source.name} (a copy of {firsts[digest].name})"
        for source, digest in hashes.items()
        if digest in ids and firsts[digest] != source
    ]:
        feedback.say(f"Counted once: {some(copies)}.")
    return intake


def _hashes(sources: list[Source], intake: Intake, feedback: Feedback) -> dict[Source, str]:
    def attempt(source: Source) -> str | OSError:
        try:
            # Reading a pipe or a device might never end.
            if source.path.exists() and not source.path.is_file():
                raise OSError(0, "not a file that can be read")
            return content_hash(source.path)
        except OSError as error:
            return error

    hashes = {}
    with ThreadPoolExecutor(4) as pool:
        results = feedback.progress(pool.map(attempt, sources), "Reading", len(sources))
        for result, source in zip(results, sources, strict=True):
            if isinstance(result, OSError):
                _refuse(source, str(result.strerror), intake, feedback)
            else:
                hashes[source] = result
    return hashes


def _embed(
    graph: Graph,
    new: dict[Source, str],
    taken: set[str],
    choice: str,
    synthetic: bool,
    intake: Intake,
    feedback: Feedback,
) -> dict[str, str]:
    """Embed and store the files, each given with its hash. Return the id for each hash."""
    from graphmine.embedding.recordings import Refused, embed_recordings  # Late: slow to import.

    embedder, extractor = workspace_embedder(graph, choice, feedback)
    batch: list[NewRecording] = []
    ids: dict[str, str] = {}
    due = 0.0

    def store() -> None:
        if batch:
            graph.create_collection(extractor, synthetic)
            utterances.add_recordings(graph, batch)
            ids.update({recording.hash: recording.id for recording in batch})
            batch.clear()

    with closing(embed_recordings(new, embedder)) as results:  # type: ignore[type-var]
        try:
            for result in feedback.progress(results, "Embedding", len(new)):
                if isinstance(result, Refused):
                    _refuse(result.source, result.reason, intake, feedback)
                else:
                    batch.append(_named(result, new[result.source], taken, feedback))
                if graph.is_connected and time.monotonic() > due:
                    store()
                    due = time.monotonic() + _STORE_EVERY
        except KeyboardInterrupt:
            store()
            raise
    store()
    return ids


def _named(embedded: "Embedded", digest: str, taken: set[str], feedback: Feedback) -> NewRecording:
    """Give a recording and its utterances ids that are not `taken`."""
    source = embedded.source
    for remark in embedded.remarks:
        feedback.say(f"{source.name}: {remark}")
    for id in _spellings(source.name):
        own = replace(embedded, source=replace(source, name=id)).ids
        if taken.isdisjoint([id, *own]):
            break
    taken.update([id, *own])
    if id != source.name:
        feedback.say(f"{source.name} is new content under a known name: it is {id}.")
    return NewRecording(id, digest, own, embedded)


def _spellings(name: str) -> Iterator[str]:
    """Yield a.wav, a~2.wav, a~3.wav and so on."""
    yield name
    suffix = PurePosixPath(name).suffix
    yield from (f"{name.removesuffix(suffix)}~{number}{suffix}" for number in count(2))


def _note_moves(
    graph: Graph, known: dict[str, Source], files: dict[str, str], new: dict[Source, str]
) -> None:
    """Point each recording whose file is gone, or was overwritten, at the copy just seen."""
    overwritten = {str(source.path) for source in new}
    moved = {
        digest: utterances.file_text(source.path)
        for digest, source in known.items()
        if files[digest] in overwritten or not Path(files[digest]).exists()
    }
    if moved:
        utterances.move_recordings(graph, moved)


def _refuse(source: Source, reason: str, intake: Intake, feedback: Feedback) -> None:
    intake.refused[source] = reason
    feedback.say(f"Left out {source.name}: {reason}")
