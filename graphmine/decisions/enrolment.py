"""Name a known voice from samples of it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from graphmine.audio.sources import Source, content_hash, find_sources
from graphmine.codebook.background import Background
from graphmine.decisions.corrections import Corrections, Outcome, checked_name
from graphmine.embedding.recordings import Embedded, Refused, embed_recordings
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, counted
from graphmine.formats.vectors import is_vector_file, read_vectors
from graphmine.mining.audio import new_recording
from graphmine.mining.embedders import workspace_embedder
from graphmine.mining.forgotten import unforgotten_vectors
from graphmine.mining.standing import read_standing
from graphmine.mining.vectors import new_vectors
from graphmine.speakers.anchors import Anchor, resolve
from graphmine.speakers.rulings import Decision
from graphmine.store import decisions as store
from graphmine.store import utterances
from graphmine.store.decisions import Placed, find_placed
from graphmine.store.folder import WorkspaceFolder
from graphmine.store.graph import Graph, writing
from graphmine.store.replacement import Replacement, replace_utterances
from graphmine.store.tombstones import forgotten_hashes


def enrol(
    folder: WorkspaceFolder,
    name: str,
    inputs: Sequence[Path],
    voices: Sequence[int],
    role: str | None,
    embedder: str,
    feedback: Feedback,
) -> Outcome:
    """`voices` picks, from 1, the voice in each file that has several, in the files' order."""
    name = checked_name(name)
    vector_sets = {path: read_vectors(path) for path in inputs if is_vector_file(path)}
    sources = find_sources([path for path in inputs if path not in vector_sets])
    if bool(sources) == bool(vector_sets):
        raise GraphmineError(f"Give recordings of {name}, or files of their vectors.")
    folder.create()
    with writing(folder) as graph:
        if exists := bool(graph.find_collection()):
            graph.require_finished()
        samples = _Samples(graph, sources, embedder, feedback)
        anchors = samples.choose(name, voices)
        vector_sets = unforgotten_vectors(graph, vector_sets, feedback)
        vectors = new_vectors(graph, vector_sets, feedback)
        anchors += [Anchor(id) for given in vector_sets.values() for id in given.ids]
        if not (sources or vectors.usable):
            raise GraphmineError("No vector is usable, so nobody was enrolled.")
        corrections, known = Corrections(graph, feedback), _known_as(graph, name) if exists else []
        sides = [[one.anchor for one in known], *([anchor] for anchor in anchors)]
        if exists:
            corrections.check(Decision(store.next_number(graph), "enrol", sides, name))
        samples.store(anchors)
        vectors.store(graph)
        standing = read_standing(graph, [Decision(0, "enrol", sides, undone=True)])
        found = filter(None, map(standing.utterances, sides[1:]))
        return corrections.decide("enrol", [known, *found], name, role)


def _known_as(graph: Graph, name: str) -> list[Placed]:
    standing = read_standing(graph)
    people = [person for person in standing.rulings.people if person.name == name]
    return [standing.placed[member] for person in people for member in person.members]


class _Samples:
    """The voices in some files: as stored where a file was mined, and otherwise embedded now."""

    def __init__(self, graph: Graph, sources: list[Source], choice: str, feedback: Feedback):
        self._graph, self._feedback = graph, feedback
        self._sources = {content_hash(source.path): source for source in sources}
        self._embedded: dict[str, Embedded] = {}
        collection = graph.find_collection()
        if sources and collection and collection.synthetic:
            mine = [s for s in sources if not s.path.is_relative_to(graph.folder.path)]
            if mine:
                raise GraphmineError("Real and synthetic voices are never mixed in a workspace.")
        for digest in self._sources.keys() & forgotten_hashes(graph):
            raise GraphmineError(f"{self._sources[digest].name} was forgotten. Give another file.")
        self._stored = find_placed(graph, hashes=self._sources) if collection else []
        enrolled = store.read_enrolled(graph) if collection else {}
        self._voices: dict[str, list[Anchor]] = {}
        for one in self._stored:
            if enrolled.get(one.recording or "") != "part":
                self._voices.setdefault(one.anchor.source, []).append(one.anchor)
        if new := {d: s for d, s in self._sources.items() if d not in self._voices}:
            embedder, self._extractor = workspace_embedder(graph, choice, feedback)
            results = embed_recordings(new.values(), embedder, coder=Background.packaged())
            for digest, result in zip(new, results, strict=True):
                if isinstance(result, Refused):
                    raise GraphmineError(f"Cannot enrol {result.source.name}: {result.reason}")
                self._embedded[digest] = result
                self._voices[digest] = [
                    Anchor(digest, int(one.channel), *map(tuple, one.turns.round(3).T.tolist()))
                    for one in result.utterances
                ]

    def choose(self, name: str, picks: Sequence[int]) -> list[Anchor]:
        several = [digest for digest in self._sources if len(self._voices[digest]) > 1]
        chosen = dict(zip(several, picks, strict=False))
        fits = all(1 <= chosen.get(d, 0) <= len(self._voices[d]) for d in several)
        if several and not (fits and len(picks) == len(several)):
            lines = [f"Which voice is {name}? Give --voice NUMBER for each file, in this order."]
            for digest in several:
                voices = self._voices[digest]
                lines.append(f"{self._sources[digest].name} has {counted(len(voices), 'voice')}:")
                lines += [f"  {number}: {_where(one)}" for number, one in enumerate(voices, 1)]
            raise GraphmineError("\n".join(lines))
        if not several and set(picks) - {1}:
            raise GraphmineError("No file has a second voice. Leave --voice out.")
        return [self._voices[digest][chosen.get(digest, 1) - 1] for digest in self._sources]

    def store(self, chosen: list[Anchor]) -> None:
        """Store the chosen voices alone: whoever else is heard makes no speaker and no contact."""
        if not self._embedded:
            return
        graph = self._graph
        graph.create_collection(self._extractor, synthetic=False)
        known = {one.anchor.source: one.recording or "" for one in self._stored}
        taken = {*utterances.read_recordings(graph)["id"], *utterances.read_vector_ids(graph)["id"]}
        for digest, embedded in self._embedded.items():
            own = {anchor: index for index, anchor in enumerate(self._voices[digest])}
            wanted = resolve([*chosen, *(one.anchor for one in self._stored)], own)
            kept = [embedded.utterances[index] for index in sorted(set(wanted.values()))]
            mark = {"enrolled": "whole" if len(kept) == len(own) else "part"}
            if digest in known:
                replace_utterances(graph, {known[digest]: Replacement(kept, mark)})
            else:
                embedded = replace(embedded, utterances=kept)
                new = new_recording(embedded, digest, taken, self._feedback)
                utterances.add_recordings(graph, [replace(new, properties=mark)])


def _where(voice: Anchor) -> str:
    start, end = max(voice.turns.tolist(), key=lambda turn: turn[1] - turn[0])
    return f"on channel {voice.channel}, such as from {start:.1f} to {end:.1f} s"
