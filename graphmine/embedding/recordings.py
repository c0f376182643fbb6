"""From files to utterances with their vectors, on all cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from graphmine.audio.decoding import Samples, Sound, UnusableAudioError
from graphmine.audio.sources import Source
from graphmine.audio.speech import Voice, find_voices, long_enough, speech_pieces
from graphmine.embedding.embedder import Embedder

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MAX_THREADS = 16


@dataclass(frozen=True)
class Utterance:
    """All that one voice says in one recording. Channels count from 1, as in RTTM."""

    channel: int
    turns: NDArray[np.float64]
    seconds: float
    vector: NDArray[np.float32]


@dataclass(frozen=True)
class Embedded:
    """A recording and its utterances. `remarks` tell of voices that were left out."""

    source: Source
    seconds: float
    channels: int
    utterances: list[Utterance]
    remarks: tuple[str, ...] = ()

    @property
    def ids(self) -> list[str]:
        if len(self.utterances) == 1:
            return [self.source.name]
        return [f"{self.source.name}#{n + 1}" for n in range(len(self.utterances))]


@dataclass(frozen=True)
class Refused:
    """A file that gave no utterance."""

    source: Source
    reason: str


def embed_recordings(sources: Iterable[Source], embedder: Embedder) -> Iterator[Embedded | Refused]:
    """Yield what each file gives, in order. A result depends on its own file alone."""
    threads = min(cpu_count(), _MAX_THREADS)
    # The model has a pool of its own, so that the pieces of one long file use every core too.
    readers, model = ThreadPoolExecutor(threads), ThreadPoolExecutor(threads)

    def embed_piece(piece: tuple[int, Samples]) -> tuple[int, NDArray[np.float32]]:
        return piece[0], embedder.embed(piece[1])

    def embed_file(source: Source) -> Embedded | Refused:
        sound = Sound(source.path)
        try:
            heard = find_voices(sound)
            voices = long_enough(heard)
            vectors: list[list[NDArray[np.float32]]] = [[] for _ in voices]
            pieces = speech_pieces(sound, voices, embedder.sample_rate)
            for index, vector in _in_order(model, embed_piece, pieces, threads):
                vectors[index].append(vector)
            utterances = list(map(_utterance, voices, vectors))
        except UnusableAudioError as error:
            return Refused(source, str(error))
        remarks = tuple(
            f"channel {voice.channel} is left out: only {voice.seconds:.2f} s of speech"
            for voice in heard
            if not any(voice is kept for kept in voices)
        )
        return Embedded(source, sound.seconds, sound.channels, utterances, remarks)

    with threadpool_limits(1, "blas"):
        try:
            yield from _in_order(readers, embed_file, sources, 8 * threads)
        finally:
            # With the model's pool shut, a reader stops at its next piece.
            readers.shutdown(wait=False, cancel_futures=True)
            model.shutdown(cancel_futures=True)


def _utterance(voice: Voice, pieces: list[NDArray[np.float32]]) -> Utterance:
    vector = np.mean(pieces, axis=0, dtype=np.float32)
    if not (np.isfinite(vector).all() and vector.any()):
        raise UnusableAudioError("the model gave no usable vector for it")
    return Utterance(voice.channel, voice.turns, voice.seconds, vector)


def _in_order(
    pool: ThreadPoolExecutor, work: Callable[[_Item], _Result], items: Iterable[_Item], ahead: int
) -> Iterator[_Result]:
    """Map like `pool.map`, which would take all the items into memory at once."""
    pending: deque[Future[_Result]] = deque()
    for item in items:
        pending.append(pool.submit(work, item))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
