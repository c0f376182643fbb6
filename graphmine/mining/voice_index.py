"""The cached index that lets `search` answer without reading the collection."""

from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray

from graphmine.errors import GraphmineError
from graphmine.scoring.space import in_order
from graphmine.speakers.identities import NOBODY
from graphmine.speakers.search import VoiceIndex
from graphmine.store import cache
from graphmine.store.graph import Graph
from graphmine.store.questions import counts
from graphmine.store.utterances import read_utterances


def index_voices(numbers: NDArray, vectors: NDArray, labels: NDArray) -> cache.Arrays:
    """A negative label is nobody."""
    heard = labels >= 0
    if not heard.any():
        return {}
    # Numbered by first utterance, so that a rebuilt index is the same as the run's own.
    speakers = in_order(labels[heard])
    firsts = np.unique(speakers, return_index=True)[1]
    index = VoiceIndex.build(vectors if heard.all() else vectors[heard], speakers)
    return index.to_arrays() | {"examples": numbers[heard][firsts]}


def remember_voices(graph: Graph, index: cache.Arrays) -> None:
    """Keep the index of a run that is whole."""
    if index:
        cache.save_arrays(graph, "voices", index | {"run": _stamp(graph)})


def load_voices(graph: Graph) -> tuple[VoiceIndex, NDArray]:
    """Return the index, and the number of one utterance of each speaker in it."""
    arrays = cache.load_arrays(graph, "voices")
    if not arrays or arrays["run"] != _stamp(graph):
        numbers, vectors = cache.load_vectors(graph)
        speakers = read_utterances(graph).set_index("number")["speaker"].loc[numbers].to_numpy()
        labels = np.where(speakers == NOBODY, -1, speakers)
        arrays = index_voices(numbers, vectors, labels)
        remember_voices(graph, arrays)
    if not arrays:
        raise GraphmineError(f"{graph.folder.path} holds no speaker. Give `mine` some input.")
    return VoiceIndex.from_arrays(arrays), arrays["examples"]


def _stamp(graph: Graph) -> NDArray[np.str_]:
    """Between mining runs, a merge or a split changes this and a name does not."""
    collection = graph.collection()
    mined = collection.whole_run and collection.whole_run.next_utterance
    marks = mined, collection.next_speaker, counts(graph)["speakers"], version("graphmine")
    return np.array(repr(marks))
