"""From the stored utterances to ranked pairs and clusters."""

from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmine.feedback import Feedback, counted
from graphmine.mining.vectors import NewVectors
from graphmine.speakers.miner import SpeakerMiner
from graphmine.store import cache
from graphmine.store.graph import Graph
from graphmine.store.utterances import bare_utterances, read_utterances


@dataclass(frozen=True, eq=False)
class Evidence:
    """A row in each for every utterance, in the order of their numbers."""

    utterances: pd.DataFrame
    vectors: NDArray[np.float32]


def gather(graph: Graph, arriving: NewVectors | None = None) -> Evidence:
    utterances, (_, vectors) = read_utterances(graph), cache.load_vectors(graph)
    if not arriving:
        return Evidence(utterances, vectors)
    return Evidence(
        pd.concat([utterances, bare_utterances(arriving.first, len(arriving))], ignore_index=True),
        np.concatenate([vectors, arriving.vectors]) if len(vectors) else arriving.vectors,
    )


def infer(graph: Graph, evidence: Evidence, similar: int, feedback: Feedback) -> SpeakerMiner:
    utterances = evidence.utterances
    feedback.say(
        f"Ranking pairs and finding speakers among {counted(len(utterances), 'utterance')}."
    )
    # An utterance that has no recording is alone in one of its own.
    recordings = pd.factorize(utterances["recording"])[0]
    alone = (utterances["recording"] == "").to_numpy()
    recordings[alone] = len(utterances) + np.flatnonzero(alone)
    return SpeakerMiner(edges=similar).fit(
        evidence.vectors,
        recordings,
        channels=utterances["channel"].to_numpy(),
        earlier=_earlier_state(graph, similar),
    )


def remember(graph: Graph, miner: SpeakerMiner) -> None:
    """Keep the state of a miner whose answers are stored, for the next run to go on from."""
    cache.save_arrays(graph, "miner", miner.state_ | {"_stamp": _stamp(graph, miner.edges)})


def _earlier_state(graph: Graph, similar: int) -> cache.Arrays | None:
    state = cache.load_arrays(graph, "miner")
    if state and np.array_equal(state.pop("_stamp"), _stamp(graph, similar)):
        return state or None
    return None


def _stamp(graph: Graph, similar: int) -> NDArray[np.str_]:
    run = graph.collection().whole_run
    return np.array([str(run and run.number), str(similar), version("graphmine")])
