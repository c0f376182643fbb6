"""Train a TV model from speech: features, then each system's UBM, T matrix, LDA and WCCN."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from math import ceil
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from graphmine.embedding.tv.augmentation import change_speed, degrade
from graphmine.embedding.tv.background import WHOLE, GuidedUbm, PlainUbm, Ubm
from graphmine.embedding.tv.features import FrontEnd
from graphmine.embedding.tv.gmm import Floats, grow_gmm
from graphmine.embedding.tv.model import FRAMES_A_SECOND, System, TvModel
from graphmine.embedding.tv.recipe import Recipe
from graphmine.embedding.tv.spool import Spool
from graphmine.embedding.tv.subspace import Subspace
from graphmine.errors import GraphmineError
from graphmine.scoring.backend import Backend, unit

# Takes the items, what is being done with them, and their number; yields the same items.
Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]

SEGMENT_SECONDS = 10
UBM_PASSES = 5
FRAMES_A_GAUSSIAN = 3000
FEWEST_FRAMES_A_GAUSSIAN = 50
SEGMENTS_A_BATCH = 128
EARLY_SEGMENTS_A_RANK = 40
MOST_BACKEND_SEGMENTS = 50_000


class _Segments:
    """The frames of each segment, on disk, and the number of its speaker."""

    def __init__(self, file: IO[bytes], front_end: FrontEnd) -> None:
        self.front_end, self.frames = front_end, Spool(file, front_end.dimensions)
        self.speakers, self._ends = array("q"), array("q", [0])

    def __len__(self) -> int:
        return len(self.speakers)

    def __getitem__(self, row: int) -> Floats:
        return self.frames.read(self._ends[row], self._ends[row + 1] - self._ends[row])

    def append(self, speaker: int, samples: Floats) -> None:
        self.frames.append(self.front_end(samples))
        self._ends.append(self.frames.rows)
        self.speakers.append(speaker)

    def sample(
        self, count: int, view: Callable[[Floats], Floats], seed: int
    ) -> Iterator[tuple[Floats, Floats]]:
        """Yield about `count` frames from all over, in batches: their `view`, and themselves."""
        step = int(np.clip(self.frames.rows // count, 1, 4))  # Neighbours are much alike.
        size = min(ceil(len(self) * step * count / self.frames.rows), len(self))
        rows = np.sort(np.random.default_rng(seed).choice(len(self), size, replace=False))
        for batch in np.array_split(rows, ceil(size / SEGMENTS_A_BATCH)):
            segments = [self[row] for row in batch]
            yield (
                np.concatenate([view(frames)[::step] for frames in segments]),
                np.concatenate([frames[::step] for frames in segments]),
            )


def train_tv(
    speech: Iterable[tuple[str, Floats]],
    recipe: Recipe,
    scratch: Path | None = None,
    progress: Progress = lambda items, *_: items,
) -> TvModel:
    """Train on (speaker, samples with the pauses cut), which are read once.

    Features and statistics go to nameless files in the folder `scratch`.
    """
    with ExitStack() as files:
        stores = {
            front_end: _Segments(files.enter_context(TemporaryFile(dir=scratch)), front_end)
            for front_end in dict(recipe.systems)
        }
        numbers: dict[tuple[str, float], int] = {}
        for speaker, samples in _copies(speech, recipe):
            for segments in stores.values():
                segments.append(numbers.setdefault(speaker, len(numbers)), samples)
        for segments in stores.values():
            _check_amount(segments, len({name for name, _ in numbers}), recipe)

        systems, vectors = [], []
        for number, (front_end, guide) in enumerate(recipe.systems):
            segments, seed = stores[front_end], recipe.seed + number
            shown = _titled(progress, f"System {number + 1} of {len(recipe.systems)}")
            ubm = _train_ubm(segments, guide, recipe, seed, shown)
            with TemporaryFile(dir=scratch) as file:
                subspace, ivectors, rows = _train_subspace(segments, ubm, file, recipe, seed, shown)
            speakers = np.array(segments.speakers)[rows]
            if guide is None:
                kept = min(recipe.dimensions, recipe.rank, len(set(speakers)) - 1)
                backend = Backend.fit(ivectors, speakers, kept)
            else:
                backend = _softened(Backend.fit(ivectors, speakers), ivectors)
            systems.append(System(ubm, subspace, backend))
            vectors.append(backend.transform(ivectors))
    joined = np.hstack(vectors)
    axes = eigh(joined.T @ joined)[1][:, ::-1][:, : recipe.dimensions]
    return TvModel(tuple(systems), np.ascontiguousarray(axes))


def _titled(progress: Progress, title: str) -> Progress:
    return lambda items, stage, total: progress(items, f"{title}: {stage}", total)


def _copies(
    speech: Iterable[tuple[str, Floats]], recipe: Recipe
) -> Iterator[tuple[tuple[str, float], Floats]]:
    """Yield each segment and its copies. A speaker at another speed is another speaker."""
    rng, rate = np.random.default_rng(recipe.seed), recipe.sample_rate
    for speaker, samples in speech:
        for segment in np.array_split(samples, ceil(len(samples) / (SEGMENT_SECONDS * rate))):
            yield (speaker, 1), segment
            for speed in (1, *recipe.speeds) if recipe.copies else ():
                played = change_speed(segment, speed)
                for _ in range(recipe.copies):
                    yield (speaker, speed), degrade(played, rate, rng)


def _check_amount(segments: _Segments, speakers: int, recipe: Recipe) -> None:
    if speakers < 2:
        raise GraphmineError(f"Training needs two speakers or more, and found {speakers}.")
    if sum(count > 1 for count in Counter(segments.speakers).values()) < 2:
        raise GraphmineError(
            "LDA needs two speakers who are each heard twice, or for over "
            f"{SEGMENT_SECONDS} s. Give --labels, or --copies 1."
        )
    frames = segments.frames.rows
    gaussians = min(recipe.gaussians, frames // FEWEST_FRAMES_A_GAUSSIAN)
    rank = min(recipe.rank, len(segments) // 2, gaussians * segments.front_end.dimensions)
    if (gaussians, rank) != (recipe.gaussians, recipe.rank):
        raise GraphmineError(
            f"A model of that size cannot be fitted to {frames // FRAMES_A_SECOND} s of speech in "
            f"{len(segments)} segments, copies included. Give more, or use at most "
            f"--gaussians {gaussians} --rank {rank}."
        )


def _train_ubm(
    segments: _Segments, guide: int | None, recipe: Recipe, seed: int, progress: Progress
) -> Ubm:
    def view(frames: Floats) -> Floats:
        return frames if guide is None else segments.front_end.coarse(frames, guide)

    def sample(count: int) -> Iterator[Floats]:
        return (seen for seen, _ in segments.sample(count, view, seed))

    enough = FRAMES_A_GAUSSIAN * recipe.gaussians
    for done in progress(range(1 + UBM_PASSES), "UBM", 1 + UBM_PASSES):
        if done == 0:
            gmm = grow_gmm(sample, view(segments[0]).shape[1], recipe.gaussians, seed)
        else:
            gmm, _ = gmm.em_step(sample(enough))
    if guide is None:
        return PlainUbm(segments.front_end, gmm)
    return GuidedUbm.fit(segments.front_end, guide, gmm, segments.sample(enough, view, seed))


def _train_subspace(
    segments: _Segments, ubm: Ubm, file: IO[bytes], recipe: Recipe, seed: int, progress: Progress
) -> tuple[Subspace, Floats, NDArray[np.intp]]:
    """Return T, unit i-vectors for LDA, and the rows of the segments that they are of."""
    gaussians, features = recipe.gaussians, segments.front_end.dimensions
    statistics = Spool(file, gaussians * (1 + features))
    for row in progress(range(len(segments)), "statistics", len(segments)):
        counts, sums = ubm.statistics(segments[row], WHOLE)
        statistics.append(np.concatenate([counts.ravel(), sums.ravel()]))
    starts = range(0, len(segments), SEGMENTS_A_BATCH)

    def read(start: int) -> tuple[Floats, Floats]:
        rows = statistics.read(start, SEGMENTS_A_BATCH)
        return rows[:, :gaussians], rows[:, gaussians:].reshape(-1, gaussians, features)

    subspace = Subspace.random(gaussians, features, recipe.rank, seed)
    # All but the last three passes only have to come near, and take turns at parts of the data.
    parts = max(len(segments) // (EARLY_SEGMENTS_A_RANK * max(recipe.rank, SEGMENTS_A_BATCH)), 1)
    for done in range(recipe.iterations):
        used = starts[done % parts :: parts] if done < recipe.iterations - 3 else starts
        stage = f"T, pass {done + 1} of {recipe.iterations}"
        subspace, _ = subspace.em_step(map(read, progress(used, stage, len(used))))

    # Whole batches are kept, because a speaker's segments lie next to each other.
    used = starts[:: ceil(len(segments) / MOST_BACKEND_SEGMENTS)]
    ivectors = [subspace.ivectors(*read(start)) for start in progress(used, "LDA", len(used))]
    rows = np.add.outer(used, np.arange(SEGMENTS_A_BATCH)).ravel()
    return subspace, unit(np.concatenate(ivectors)), rows[rows < len(segments)]


def _softened(backend: Backend, ivectors: Floats) -> Backend:
    """Weight LDA's directions by how well they tell speakers apart, instead of cutting them off.

    A ridge on the within-speaker covariance stands for the variation that training did not meet.
    """
    projection = backend.projection.astype(np.float64)
    gram, within = projection.T @ projection, np.eye(projection.shape[1])
    projected = (ivectors - backend.mean) @ projection
    between = projected.T @ projected / len(projected) - within
    ridge = 0.3 * np.mean(1 / np.linalg.eigvalsh(gram))
    ratios, axes = eigh(between, within + ridge * gram)
    ratios = np.maximum(ratios, 0.1)
    weighted = projection @ axes * np.sqrt(ratios / (ratios + 0.5))
    return Backend(backend.mean, weighted.astype(np.float32))
