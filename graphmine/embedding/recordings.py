"""From files to utterances with their vectors, on all cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from graphmine.audio.decoding import Sound, UnusableAudioError
from graphmine.audio.sources import Source
from graphmine.audio.speech import Voice
from graphmine.embedding.embedder import Coder, Embedder
from graphmine.embedding.voices import Listener, Utterance

if TYPE_CHECKING:
    from graphmine.embedding.cluster import Cluster
    from graphmine.embedding.journal import Journal
    from graphmine.embedding.workers import Workers


_MAX_THREADS = 16
_FILES_A_PROCESS = 40  # Fewer are done before a process would have paid for its start.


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


@dataclass(frozen=True)
class Job:
    """A file, and all that is known of it beforehand."""

    source: Source
    given: Sequence[Voice] = ()
    left_out: Sequence[Voice] = ()


def embed_recordings(
    sources: Iterable[Source],
    embedder: Embedder,
    *,
    given: Mapping[Source, Sequence[Voice]] | None = None,
    left_out: Mapping[Source, Sequence[Voice]] | None = None,
    coder: Coder | None = None,
    journal: Journal | None = None,
    scheduler: str | None = None,
) -> Iterator[Embedded | Refused]:
    """Yield what each file gives, in order. A result depends on its own file alone.

    A file with `given` voices is not diarized. Stretches `left_out` belong to nobody.
    With a `coder`, each utterance has a codebook.
    A `journal` keeps each result as it is made. A `scheduler`'s Dask workers are sent the audio.
    """
    threads = min(cpu_count(), _MAX_THREADS)
    jobs = [Job(s, (given or {}).get(s, ()), (left_out or {}).get(s, ())) for s in sources]
    # The model has a pool of its own, so that the pieces of one long file use every core too.
    model, models = ThreadPoolExecutor(threads), name_models(embedder, coder)
    mapper = partial(in_order, model, ahead=threads)
    workers: Cluster | Workers | None = None

    def embed(job: Job) -> Embedded | Refused:
        return (workers and workers.embed(job)) or embed_file(job, embedder, coder, mapper)

    with threadpool_limits(1, "blas"), ExitStack() as opened:
        if scheduler:
            from graphmine.embedding.cluster import joined  # Late: Dask is optional.

            workers = opened.enter_context(joined(scheduler, embedder, coder))
        elif threads > 1 and len(jobs) >= _FILES_A_PROCESS * threads:
            from graphmine.embedding.workers import started

            workers = opened.enter_context(started(threads, embedder, coder))
        width = workers.width if workers else threads
        readers = ThreadPoolExecutor(width)
        work = partial(journal.recall, models=models, work=embed) if journal else embed
        try:
            yield from in_order(readers, work, jobs, 8 * width)
        finally:
            # With the model's pool shut, a reader stops at its next piece.
            readers.shutdown(wait=False, cancel_futures=True)
            model.shutdown(cancel_futures=True)


def embed_file(
    job: Job,
    embedder: Embedder,
    coder: Coder | None = None,
    mapper: Callable[[Callable, Iterable], Iterator] = map,
) -> Embedded | Refused:
    """Decode, diarize and embed one file, here or on a worker."""
    sound = Sound(job.source.path)
    listener = Listener(sound, embedder, mapper, coder)
    try:
        utterances, brief = (
            listener.embed_given(job.given, job.left_out)
            if job.given
            else listener.diarize(job.left_out)
        )
    except UnusableAudioError as error:
        return Refused(job.source, str(error))
    remarks = tuple(
        f"{voice.label or f'channel {voice.channel}'} is left out: "
        f"only {voice.seconds:.2f} s of speech"
        for voice in brief
    )
    return Embedded(job.source, sound.seconds, sound.channels, utterances, remarks)


def name_models(embedder: Embedder, coder: Coder | None) -> str:
    return f"{embedder.checksum}{'-coded' if coder else ''}"


def in_order[Item, Result](
    pool: ThreadPoolExecutor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    """Map like `pool.map`, which would take all the items into memory at once."""
    pending: deque[Future[Result]] = deque()
    for item in items:
        pending.append(pool.submit(work, item))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
