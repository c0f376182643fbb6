"""Segment vectors with their `segments` file: an utterance for each voice of each recording."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from graphmine.audio.turns import Turns, seconds
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, counted, some
from graphmine.formats.segments import Segment, is_segments_file, read_segments
from graphmine.formats.vectors import VectorSet, is_vector_file, read_vectors
from graphmine.store.graph import Graph
from graphmine.store.utterances import read_vector_ids

Places = dict[str, tuple[str, Turns]]
"""For each utterance id, its recording and its turns."""


def read_vector_inputs(
    inputs: Sequence[Path], feedback: Feedback
) -> tuple[dict[Path, VectorSet], Places]:
    """Read the vector files among the inputs, and group those that are of segments."""
    files = {path: read_vectors(path) for path in inputs if is_vector_file(path)}
    named = [path for path in inputs if is_segments_file(path)]
    stated = {id: own for path in named for id, own in read_segments(path).items()}
    tables = {path: stated or _beside(path, own.ids, feedback) for path, own in files.items()}
    grouped = [path for path in files if not tables[path].keys().isdisjoint(files[path].ids)]
    if named and not grouped:
        raise GraphmineError(
            f"{named[0]} has the id of no vector. Give it together with the segments' vectors, "
            "such as xvector.ark; for audio, give the data directory or --rttm."
        )
    if not grouped:
        return files, {}
    # Kaldi's jobs deal the segments of one recording out over several archives.
    ids = [id for path in grouped for id in files[path].ids]
    sets = [files.pop(path) for path in grouped]
    if len({(own.checksum, own.vectors.shape[1]) for own in sets}) > 1:
        raise GraphmineError(f"{some(list(map(str, grouped)))} come from different extractors.")
    segments = {id: own for path in grouped for id, own in tables[path].items()}
    vectors = replace(sets[0], ids=ids, vectors=np.concatenate([own.vectors for own in sets]))
    files[grouped[0]], places = _voices(vectors, segments, feedback)
    return files, places


def place_voices(graph: Graph, places: Places) -> None:
    """Give the stored voices their recordings and turns, unless they have them."""
    if not places:
        return
    stored, rows = read_vector_ids(graph), []
    loose = stored[stored["id"].isin(places)]
    for id in loose["id"]:
        recording, turns = places[id]
        starts, ends = turns.round(3).T.tolist()
        times = {"starts": starts, "ends": ends, "seconds": round(seconds(turns), 3)}
        rows.append([id, recording, times | {"channel": 1}])
    before = graph.collection().whole_run
    if rows and before and loose["number"].min() < before.next_utterance:
        graph.revise()
    graph.database.write_batches("inputs/place_segments", rows)


def _beside(path: Path, ids: Sequence[str], feedback: Feedback) -> dict[str, Segment]:
    """Find a file next to the vectors that has all their ids, and several in a recording."""
    for file in (path.with_suffix(".seg"), path.with_name("segments")):
        try:
            segments = read_segments(file) if file.is_file() else {}
        except GraphmineError as error:
            feedback.say(f"Not used: {error}")
            continue
        if segments.keys() >= set(ids) and len({segments[id].recording for id in ids}) < len(ids):
            feedback.say(f"{path.name} holds segment vectors, with their times in {file.name}.")
            return segments
    return {}


def _voices(
    vector_set: VectorSet, segments: Mapping[str, Segment], feedback: Feedback
) -> tuple[VectorSet, Places]:
    from graphmine.audio.diarization import group_segments  # Late: slow to import.

    if lost := [id for id in vector_set.ids if id not in segments]:
        raise GraphmineError(f"The segments file has no line for {some(lost)}. Add them to it.")
    rows = defaultdict(list)
    for id, row in {id: row for row, id in enumerate(vector_set.ids)}.items():
        rows[segments[id].recording].append(row)
    places, vectors, unusable = {}, [], []
    for recording, own in rows.items():
        ids = np.array([vector_set.ids[row] for row in own])
        voices = group_segments(np.array([segments[id][1:] for id in ids]), vector_set.vectors[own])
        unusable += np.delete(ids, [row for voice in voices for row in voice.rows]).tolist()
        for number, voice in enumerate(voices, 1):
            places[f"{recording}#{number}" if len(voices) > 1 else recording] = (
                recording,
                voice.turns,
            )
            vectors.append(voice.vector)
    if unusable:
        feedback.say(f"Left out, as all zero or not finite: {some(unusable)}.")
    if not vectors:
        raise GraphmineError("No segment has a usable vector, so nothing was mined.")
    feedback.say(
        f"Found {counted(len(places), 'voice')} among {counted(len(vector_set), 'segment')} "
        f"of {counted(len(rows), 'recording')}."
    )
    return replace(vector_set, ids=list(places), vectors=np.stack(vectors)), places
