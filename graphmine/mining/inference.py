"""From the stored utterances to ranked pairs and clusters."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmine.feedback import Feedback, counted
from graphmine.mining.reranking import Reranking
from graphmine.mining.standing import read_standing, rows_of
from graphmine.mining.vectors import NewVectors
from graphmine.speakers.miner import SpeakerMiner
from graphmine.speakers.rulings import Rulings
from graphmine.store import cache
from graphmine.store.graph import Graph
from graphmine.store.schema import Run
from graphmine.store.utterances import bare_utterances, read_utterances


@dataclass(frozen=True, eq=False)
class Evidence:
    """A row in each for every utterance, in the order of their numbers."""

    utterances: pd.DataFrame
    vectors: NDArray[np.float32]
    rulings: Rulings
    """The analyst's decisions, by utterance number."""


def gather(graph: Graph, arriving: NewVectors | None = None) -> Evidence:
    with ThreadPoolExecutor(1) as background:
        stored = background.submit(read_utterances, graph)
        vectors, rulings = cache.load_vectors(graph)[1], read_standing(graph).rulings
        if not arriving:
            return Evidence(stored.result(), vectors, rulings)
        vectors = np.concatenate([vectors, arriving.vectors]) if len(vectors) else arriving.vectors
        bare = bare_utterances(arriving.first, len(arriving))
        return Evidence(pd.concat([stored.result(), bare], ignore_index=True), vectors, rulings)


def infer(
    graph: Graph, evidence: Evidence, similar: int, reranking: Reranking, feedback: Feedback
) -> SpeakerMiner:
    utterances = evidence.utterances
    feedback.say(
        f"Ranking pairs and finding speakers among {counted(len(utterances), 'utterance')}."
    )
    # An utterance that has no recording is alone in one of its own.
    recordings = pd.factorize(utterances["recording"])[0]
    alone = (utterances["recording"] == "").to_numpy()
    recordings[alone] = len(utterances) + np.flatnonzero(alone)
    numbers = utterances["number"].to_numpy()
    return SpeakerMiner(edges=similar).fit(
        evidence.vectors,
        recordings,
        channels=utterances["channel"].to_numpy(),
        together=[rows_of(numbers, members) for members in evidence.rulings.together],
        apart=[rows_of(numbers, members) for members in evidence.rulings.apart],
        earlier=_earlier_state(graph, similar),
        second_opinion=reranking.of(utterances),
    )


def remember(graph: Graph, miner: SpeakerMiner) -> None:
    """Keep a miner's state for the next run. Call it before publishing, so no kill comes between.

    Runs take turns at two files: if this one is stopped, it starts again from the state before.
    """
    graph.begin_run()
    run = graph.collection().last_run
    cache.save_arrays(graph, _file(run), miner.state_ | {"_stamp": _stamp(run, miner.edges)})


def mined_state(graph: Graph, feedback: Feedback) -> cache.Arrays:
    """The state behind the stored answers, or if the cache has lost it, one made anew."""
    run = graph.collection().whole_run
    similar = (run and run.similar) or 1
    # A decision is a run that mines nothing, so the state may be that of an earlier number.
    states = filter(None, (cache.load_arrays(graph, f"miner-{turn}") for turn in range(2)))
    kept = {int(s["_stamp"][0]): s for s in states if s["_stamp"][-1] == version("graphmine")}
    if run and (whole := [number for number in kept if number <= run.number]):
        return kept[max(whole)]
    return infer(graph, gather(graph), similar, Reranking(graph, False), feedback).state_


def _earlier_state(graph: Graph, similar: int) -> cache.Arrays | None:
    run = graph.collection().whole_run
    state = cache.load_arrays(graph, _file(run))
    if state and np.array_equal(state.pop("_stamp"), _stamp(run, similar)):
        return state or None
    return None


def _file(run: Run | None) -> str:
    return f"miner-{run and run.number % 2}"


def _stamp(run: Run | None, similar: int) -> NDArray[np.str_]:
    return np.array([str(run and run.number), str(similar), version("graphmine")])
