"""From files to utterances with their vectors, on all cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from graphmine.audio.decoding import Sound, UnusableAudioError
from graphmine.audio.sources import Source
from graphmine.audio.speech import Voice
from graphmine.embedding.embedder import Embedder
from graphmine.embedding.voices import Listener, Utterance

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MAX_THREADS = 16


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


def embed_recordings(
    sources: Iterable[Source],
    embedder: Embedder,
    *,
    given: Mapping[Source, Sequence[Voice]] | None = None,
    left_out: Mapping[Source, Sequence[Voice]] | None = None,
) -> Iterator[Embedded | Refused]:
    """Yield what each file gives, in order. A result depends on its own file alone.

    A file with `given` voices is not diarized. Stretches `left_out` belong to nobody.
    """
    threads = min(cpu_count(), _MAX_THREADS)
    # The model has a pool of its own, so that the pieces of one long file use every core too.
    readers, model = ThreadPoolExecutor(threads), ThreadPoolExecutor(threads)

    def embed_file(source: Source) -> Embedded | Refused:
        sound = Sound(source.path)
        listener = Listener(sound, embedder, partial(_in_order, model, ahead=threads))
        voices, aside = ((stated or {}).get(source, ()) for stated in (given, left_out))
        try:
            utterances, brief = (
                listener.embed_given(voices, aside) if voices else listener.diarize(aside)
            )
        except UnusableAudioError as error:
            return Refused(source, str(error))
        remarks = tuple(
            f"{voice.label or f'channel {voice.channel}'} is left out: "
            f"only {voice.seconds:.2f} s of speech"
            for voice in brief
        )
        return Embedded(source, sound.seconds, sound.channels, utterances, remarks)

    with threadpool_limits(1, "blas"):
        try:
            yield from _in_order(readers, embed_file, sources, 8 * threads)
        finally:
            # With the model's pool shut, a reader stops at its next piece.
            readers.shutdown(wait=False, cancel_futures=True)
            model.shutdown(cancel_futures=True)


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
