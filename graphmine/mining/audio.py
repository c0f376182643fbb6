"""Take in recordings: embed those whose content is new, and store each as it is done."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

import pandas as pd

from graphmine.audio.sources import Source
from graphmine.audio.speech import Voice
from graphmine.codebook.background import Background
from graphmine.feedback import Feedback, counted, some
from graphmine.mining.embedders import workspace_embedder
from graphmine.mining.forgotten import unforgotten_files
from graphmine.mining.given_turns import GivenTurns
from graphmine.mining.hashing import hash_files
from graphmine.mining.rehearing import hear_again, nothing_is_left
from graphmine.store import guides, utterances
from graphmine.store.decisions import adopt_enrolled
from graphmine.store.graph import Graph
from graphmine.store.utterances import NewRecording

if TYPE_CHECKING:
    from graphmine.embedding.recordings import Embedded
    from graphmine.mining.run import Request

_STORE_EVERY = 2.0  # Seconds. Meanwhile the journal holds what is finished.


@dataclass
class Intake:
    """What became of the files of one run."""

    recordings: dict[Source, str] = field(default_factory=dict)
    """The id of each file's recording, whether that is new or was known."""
    refused: dict[Source, str] = field(default_factory=dict)


def add_audio(
    graph: Graph,
    sources: list[Source],
    request: Request,
    turns: GivenTurns | None,
    feedback: Feedback,
) -> Intake:
    intake = Intake()
    hashes, unreadable = hash_files(sources, graph.folder.cache, feedback) if sources else ({}, {})
    for source, reason in unreadable.items():
        _refuse(source, reason, intake, feedback)
    hashes = hashes and unforgotten_files(graph, hashes, feedback)
    stored = pd.DataFrame(columns=["id", "hash", "path", "file"])
    taken: set[str] = set()
    if (sources or turns) and graph.find_collection():
        stored = utterances.read_recordings(graph)
        taken = {*stored["id"], *utterances.read_vector_ids(graph)["id"]}
    ids, files = (dict(zip(stored["hash"], stored[c], strict=True)) for c in ("id", "file"))
    given = turns.by_hash(hashes, stored, feedback) if turns else {}
    firsts = {digest: source for source, digest in reversed(hashes.items())}
    new = {s: digest for s, digest in hashes.items() if digest not in ids and firsts[digest] == s}
    if new or (sources and request.embedder != "auto"):
        ids |= _embed(graph, new, given, taken, request, intake, feedback)
    for source, digest in hashes.items():
        if digest in ids:
            intake.recordings[source] = ids[digest]
        elif source not in intake.refused:
            _refuse(source, intake.refused[firsts[digest]], intake, feedback)
    known = {digest: source for digest, source in firsts.items() if digest in files}
    _note_moves(graph, known, files, new)
    if known:
        feedback.say(f"Mined before: {counted(len(known), 'recording')}.")
    if graph.find_collection():
        _revisit(graph, {digest: ids[digest] for digest in files}, given, firsts, request, feedback)
    if copies := [
        f"{source.name} (a copy of {firsts[digest].name})"
        for source, digest in hashes.items()
        if digest in ids and firsts[digest] != source
    ]:
        feedback.say(f"Counted once: {some(copies)}.")
    return intake


def _embed(
    graph: Graph,
    new: dict[Source, str],
    given: dict[str, list[Voice]],
    taken: set[str],
    request: Request,
    intake: Intake,
    feedback: Feedback,
) -> dict[str, str]:
    """Embed and store the files, each given with its hash. Return the id for each hash."""
    from graphmine.embedding.journal import Journal  # Late: slow to import.
    from graphmine.embedding.recordings import Embedded, Refused, embed_recordings
    from graphmine.mining.replays import Survey, surveyed_lots

    embedder, extractor = workspace_embedder(graph, request.embedder, feedback)
    voices = {source: given.get(digest, []) for source, digest in new.items()}
    batch: list[NewRecording] = []
    ids: dict[str, str] = {}
    due = 0.0

    def store() -> None:
        if batch:
            graph.create_collection(extractor, request.synthetic)
            utterances.add_recordings(graph, batch)
            ids.update({recording.hash: recording.id for recording in batch})
            batch.clear()

    def embedded() -> Generator[tuple[Embedded | Refused, Survey]]:
        unsurveyed = [{source: Survey() for source in new}]
        for lot in unsurveyed if request.keep_replayed else surveyed_lots(graph, list(new)):
            for result in embed_recordings(
                lot,
                embedder,
                given=voices,
                left_out={source: survey.replayed for source, survey in lot.items()},
                coder=Background.packaged(),
                journal=Journal(graph.folder.journal),
                scheduler=request.scheduler,
            ):
                yield result, lot[result.source]
            store()

    with closing(embedded()) as results:
        try:
            for result, survey in feedback.progress(results, "Embedding", len(new)):
                source = result.source
                if isinstance(result, Refused) and nothing_is_left(result, survey.replayed):
                    feedback.say(f"{source.name} has no voice besides replayed sound.")
                    result = Embedded(source, survey.seconds, survey.channels, [])
                if isinstance(result, Refused):
                    _refuse(source, result.reason, intake, feedback)
                else:
                    recording = new_recording(result, new[source], taken, feedback)
                    own = survey.properties | guides.given_properties(voices[source])
                    batch.append(replace(recording, properties=own))
                if graph.is_connected and time.monotonic() > due:
                    store()
                    due = time.monotonic() + _STORE_EVERY
        except KeyboardInterrupt:
            store()
            raise
    return ids


def _revisit(
    graph: Graph,
    known: dict[str, str],
    given: dict[str, list[Voice]],
    at_hand: dict[str, Source],
    request: Request,
    feedback: Feedback,
) -> None:
    """Apply this run's turns and options to the recordings that were `known`, by their hash."""
    changes = {known[h]: guides.given_properties(given[h]) for h in known.keys() & given.keys()}
    if request.keep_replayed:
        restored = guides.replay_properties([]) | guides.fingerprint_properties(None)
        for digest in known.keys() & at_hand.keys():
            changes[known[digest]] = changes.get(known[digest], {}) | restored
    guides.set_guides(graph, changes)
    adopt_enrolled(graph, known.keys() & at_hand.keys())
    hear_again(graph, at_hand, request.scheduler, feedback)


def new_recording(
    embedded: Embedded, digest: str, taken: set[str], feedback: Feedback
) -> NewRecording:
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
