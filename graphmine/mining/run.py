"""The mining run: take in what is new, then bring the answers up to date."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback
from graphmine.formats.metadata import read_metadata
from graphmine.formats.segments import is_segments_file
from graphmine.formats.vectors import is_vector_file
from graphmine.inputs import Recordings, gathered
from graphmine.mining.audio import add_audio
from graphmine.mining.forgotten import unforgotten_vectors
from graphmine.mining.given_turns import GivenTurns
from graphmine.mining.inference import gather, infer, remember
from graphmine.mining.mending import split_blends
from graphmine.mining.metadata import apply_metadata, place_embedded
from graphmine.mining.publishing import Changes, finish_decision, publish, republish
from graphmine.mining.reranking import Reranking
from graphmine.mining.resuming import resumed, unfinished
from graphmine.mining.segments import place_voices, read_vector_inputs
from graphmine.mining.vectors import NewVectors, new_vectors
from graphmine.mining.voice_index import index_voices, remember_voices
from graphmine.relational.scale_free import NEIGHBOURS
from graphmine.store import guides, questions
from graphmine.store.folder import WorkspaceFolder, is_workspace_part
from graphmine.store.graph import Graph, writing
from graphmine.store.rewriting import finish_erasing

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
    rerank: bool | None = None
    """None keeps the workspace's choice, which is on at first."""
    scheduler: str | None = None
    rttm: Path | None = None
    allow_pipes: bool = False
    keep_replayed: bool = False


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
    replayed: tuple[int, float] = (0, 0)
    """The recordings in which replayed sound is set aside, and its seconds."""


def mine(folder: WorkspaceFolder, request: Request, feedback: Feedback) -> Summary:
    request = resumed(folder, request, feedback)
    # Whatever can be refused is refused before the server starts and the long work begins.
    _check(request)
    metadata = read_metadata(request.metadata, request.key) if request.metadata else None
    turns = GivenTurns.from_rttm(request.rttm) if request.rttm else None
    vector_sets, places = read_vector_inputs(request.inputs, feedback)
    with _recordings(request, feedback) as files, ExitStack() as held:
        if request.inputs:
            folder.create()
        finish_erasing(folder)
        graph = held.enter_context(writing(folder))
        held.enter_context(unfinished(folder, request, feedback))
        _keep_demo_apart(graph, request)
        finish_decision(graph)
        audio = add_audio(graph, files.sources, request, turns, feedback)
        vectors = new_vectors(graph, unforgotten_vectors(graph, vector_sets, feedback), feedback)
        if (audio.refused or vectors.left_out) and not (audio.recordings or vectors.usable):
            raise GraphmineError("No input has usable speech or vectors, so nothing was mined.")
        if metadata or vectors.embedded or places:
            vectors = vectors.store(graph)
            place_voices(graph, places)
            place_embedded(graph, vectors.embedded)
        if metadata:
            apply_metadata(graph, metadata, audio, feedback)
        changes = update_answers(graph, feedback, request.similar, vectors, request.rerank)
        left_out = {source.name: reason for source, reason in audio.refused.items()}
        return Summary(
            **questions.counts(graph),
            changes=changes,
            left_out=files.left_out | left_out | vectors.left_out,
            replayed=guides.count_replayed(graph),
        )


def update_answers(
    graph: Graph,
    feedback: Feedback,
    similar: int | None = None,
    arriving: NewVectors | None = None,
    rerank: bool | None = None,
) -> Changes | None:
    """Mine what is stored, if a run was begun or an option differs. The graph must be `writing`.

    `arriving` vectors are stored while they are being mined.
    """
    collection = graph.collection()
    before = collection.whole_run
    similar = similar or (before and before.similar) or SIMILAR
    reranked = not before or before.rerank is not False
    reranking = Reranking(graph, reranked if rerank is None else rerank)
    if before and reranking.wanted != reranked:
        graph.revise()
    elif before and before == collection.last_run and before.similar == similar and not arriving:
        return None
    evidence = gather(graph, arriving)
    if evidence.utterances.empty and before:
        return republish(graph, evidence.utterances, evidence.rulings)
    if evidence.utterances.empty:
        raise GraphmineError(f"{graph.folder.path} holds no utterance. Give `mine` some input.")
    with ThreadPoolExecutor(1) as background:
        stored = background.submit(arriving.store, graph) if arriving else None
        miner = infer(graph, evidence, similar, reranking, feedback)
        if stored:
            stored.result()
    while split_blends(graph, evidence, miner.labels_, feedback):
        evidence = gather(graph)
        miner = infer(graph, evidence, similar, reranking, feedback)
    remember(graph, miner)
    numbers = evidence.utterances["number"].to_numpy()
    with ThreadPoolExecutor(1) as background:
        voices = background.submit(index_voices, numbers, evidence.vectors, miner.labels_)
        changes = publish(graph, evidence, miner, reranking, feedback)
    remember_voices(graph, voices.result())
    return changes


def _check(request: Request) -> None:
    if request.key and not request.metadata:
        raise GraphmineError("--key names a column of the --metadata table. Give the table too.")
    if request.similar is not None and not 1 <= request.similar <= NEIGHBOURS:
        raise GraphmineError(f"--similar is from 1 to {NEIGHBOURS}, not {request.similar}.")
    for path in [*request.inputs, request.metadata, request.rttm]:
        if path and not path.exists():
            raise GraphmineError(f"{path} does not exist. Check the path.")


def _recordings(request: Request, feedback: Feedback) -> AbstractContextManager[Recordings]:
    """Find the recordings, passing over workspaces: their files are a database's or the demo's."""

    @cache
    def is_ours(path: Path) -> bool:
        return is_workspace_part(path) or (path.parent != path and is_ours(path.parent))

    def wanted(path: Path) -> bool:
        return request.synthetic or not is_ours(path)

    inputs = [p for p in request.inputs if not (is_vector_file(p) or is_segments_file(p))]
    return gathered(inputs, request.allow_pipes, feedback, wanted)


def _keep_demo_apart(graph: Graph, request: Request) -> None:
    collection = graph.find_collection()
    if request.inputs and collection and collection.synthetic != request.synthetic:
        holds = "the demo's synthetic voices" if collection.synthetic else "real recordings"
        raise GraphmineError(
            f"{graph.folder.path} holds {holds}, and real and synthetic voices are never mixed. "
            "Name another workspace with --workspace."
        )
