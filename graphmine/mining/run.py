"""The mining run: take in what is new, then bring the answers up to date."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from graphmine.audio.sources import Source, find_sources
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback
from graphmine.formats.metadata import read_metadata
from graphmine.formats.vectors import is_vector_file, read_vectors
from graphmine.mining.audio import add_audio
from graphmine.mining.inference import gather, infer, remember
from graphmine.mining.mending import split_blends
from graphmine.mining.metadata import apply_metadata, place_embedded
from graphmine.mining.publishing import Changes, publish
from graphmine.mining.vectors import NewVectors, new_vectors
from graphmine.relational.scale_free import NEIGHBOURS
from graphmine.store import questions
from graphmine.store.folder import WorkspaceFolder, is_workspace_part
from graphmine.store.graph import Graph, writing

SIMILAR = 10


@dataclass(frozen=True)
class Request:
    inputs: Sequence[Path] = ()
    embedder: str = "auto"
    metadata: Path | None = None
    key: str | None = None
    similar: int | None = None
    """SIMILAR edges an utterance. None keeps the workspace's number."""
    synthetic: bool = False


@dataclass(frozen=True)
class Summary:
    """What the workspace holds after a run. `changes` is None if there was nothing to do."""

    recordings: int
    utterances: int
    speakers: int
    contacts: int
    changes: Changes | None
    left_out: dict[str, str]
    """The reason for each file or vector that could not be used."""


def mine(folder: WorkspaceFolder, request: Request, feedback: Feedback) -> Summary:
    # Whatever can be refused is refused before the server starts and the long work begins.
    _check(request)
    metadata = read_metadata(request.metadata, request.key) if request.metadata else None
    vector_sets = {path: read_vectors(path) for path in request.inputs if is_vector_file(path)}
    sources = _sources([path for path in request.inputs if path not in vector_sets], request)
    if request.inputs:
        folder.create()
    with writing(folder) as graph:
        _keep_demo_apart(graph, request)
        audio = add_audio(graph, sources, request.embedder, request.synthetic, feedback)
        vectors = new_vectors(graph, vector_sets, feedback)
        if request.inputs and not (audio.recordings or vectors.usable):
            raise GraphmineError("No input has usable speech or vectors, so nothing was mined.")
        if metadata or vectors.embedded:
            vectors = vectors.store(graph)
            place_embedded(graph, vectors.embedded)
        if metadata:
            apply_metadata(graph, metadata, audio, feedback)
        changes = update_answers(graph, feedback, request.similar, vectors)
        left_out = {source.name: reason for source, reason in audio.refused.items()}
        return Summary(
            **questions.counts(graph), changes=changes, left_out=left_out | vectors.left_out
        )


def update_answers(
    graph: Graph, feedback: Feedback, similar: int | None = None, arriving: NewVectors | None = None
) -> Changes | None:
    """Mine what is stored, if a run was begun or an option differs. The graph must be `writing`.

    `arriving` vectors are stored while they are being mined.
    """
    collection = graph.collection()
    before = collection.whole_run
    similar = similar or (before and before.similar) or SIMILAR
    if before and before == collection.last_run and before.similar == similar and not arriving:
        return None
    evidence = gather(graph, arriving)
    if evidence.utterances.empty:
        raise GraphmineError(f"{graph.folder.path} holds no utterance. Give `mine` some input.")
    with ThreadPoolExecutor(1) as background:
        stored = background.submit(arriving.store, graph) if arriving else None
        miner = infer(graph, evidence, similar, feedback)
        if stored:
            stored.result()
    if split_blends(graph, evidence, miner.labels_, feedback):
        evidence = gather(graph)
        miner = infer(graph, evidence, similar, feedback)
    changes = publish(graph, evidence.utterances, miner, feedback)
    remember(graph, miner)
    return changes


def _check(request: Request) -> None:
    if request.key and not request.metadata:
        raise GraphmineError("--key names a column of the --metadata table. Give the table too.")
    if request.similar is not None and not 1 <= request.similar <= NEIGHBOURS:
        raise GraphmineError(f"--similar is from 1 to {NEIGHBOURS}, not {request.similar}.")
    for path in [*request.inputs, request.metadata]:
        if path and not path.exists():
            raise GraphmineError(f"{path} does not exist. Check the path.")


def _sources(inputs: list[Path], request: Request) -> list[Source]:
    """Find the recordings, passing over workspaces: their files are a database's or the demo's."""

    @cache
    def is_ours(path: Path) -> bool:
        return is_workspace_part(path) or (path.parent != path and is_ours(path.parent))

    sources = [s for s in find_sources(inputs) if request.synthetic or not is_ours(s.path)]
    if inputs and not sources:
        raise GraphmineError(f"There is no recording in {', '.join(map(str, inputs))}.")
    return sources


def _keep_demo_apart(graph: Graph, request: Request) -> None:
    collection = graph.find_collection()
    if request.inputs and collection and collection.synthetic != request.synthetic:
        holds = "the demo's synthetic voices" if collection.synthetic else "real recordings"
        raise GraphmineError(
            f"{graph.folder.path} holds {holds}, and real and synthetic voices are never mixed. "
            "Name another workspace with --workspace."
        )
