"""Train a TV system from speech: features, the UBM, the T matrix, then LDA and WCCN."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from graphmine.embedding.tv.augmentation import change_speed, degrade
from graphmine.embedding.tv.features import FrontEnd
from graphmine.embedding.tv.gmm import Floats, Gmm, grow_gmm
from graphmine.embedding.tv.model import TvModel
from graphmine.embedding.tv.spool import Spool
from graphmine.embedding.tv.subspace import Subspace
from graphmine.errors import GraphmineError
from graphmine.scoring.backend import Backend, unit

# Takes the items, what is being done with them, and their number; yields the same items.
Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]

SEGMENT_SECONDS = 10
UBM_PASSES = 6
FRAMES_A_GAUSSIAN = 4000
FEWEST_FRAMES_A_GAUSSIAN = 50
SEGMENTS_A_BATCH = 128
MOST_BACKEND_SEGMENTS = 100_000


@dataclass(frozen=True)
class Recipe:
    """`copies` degraded copies are made at the true speed and at each of `speeds`."""

    front_end: FrontEnd = field(default_factory=FrontEnd)
    gaussians: int = 256
    rank: int = 200
    dimensions: int | None = None
    iterations: int = 5
    copies: int = 1
    speeds: tuple[float, ...] = (0.9, 1.1)
    seed: int = 0


def train_tv(
    speech: Iterable[tuple[str, Floats]],
    recipe: Recipe,
    scratch: Path | None = None,
    progress: Progress = lambda items, *_: items,
) -> TvModel:
    """Train on (speaker, samples with the pauses cut), which are read once.

    Features and statistics go to nameless files in the folder `scratch`.
    """
    gaussians, features = recipe.gaussians, recipe.front_end.dimensions
    with TemporaryFile(dir=scratch) as frame_file, TemporaryFile(dir=scratch) as statistics_file:
        frames = Spool(frame_file, features)
        ends, speakers = array("q", [0]), array("q")
        numbers: dict[tuple[str, float], int] = {}
        for speaker, segment in _segments(speech, recipe):
            frames.append(recipe.front_end(segment))
            ends.append(frames.rows)
            speakers.append(numbers.setdefault(speaker, len(numbers)))
        _check_amount(frames.rows, len(speakers), len({name for name, _ in numbers}), recipe)

        ubm = _train_ubm(frames, recipe, progress)
        statistics = Spool(statistics_file, gaussians * (1 + features))
        for row in progress(range(len(speakers)), "Baum-Welch statistics", len(speakers)):
            counts, sums = ubm.statistics(frames.read(ends[row], ends[row + 1] - ends[row]))
            statistics.append(np.concatenate([counts, sums.ravel()]))
        frame_file.truncate(0)

        def batches(description: str) -> Iterator[tuple[Floats, Floats]]:
            total = ceil(statistics.rows / SEGMENTS_A_BATCH)
            for rows in progress(statistics.batches(SEGMENTS_A_BATCH), description, total):
                yield rows[:, :gaussians], rows[:, gaussians:].reshape(-1, gaussians, features)

        subspace = Subspace.random(gaussians, features, recipe.rank, recipe.seed)
        for iteration in range(1, recipe.iterations + 1):
            subspace, _ = subspace.em_step(batches(f"T, pass {iteration} of {recipe.iterations}"))

        # Whole batches are kept, because a speaker's segments lie next to each other.
        stride = ceil(len(speakers) / MOST_BACKEND_SEGMENTS)
        ivectors = [
            unit(subspace.ivectors(*batch))
            for index, batch in enumerate(batches("LDA and WCCN"))
            if index % stride == 0
        ]
    kept = np.arange(len(speakers)) // SEGMENTS_A_BATCH % stride == 0
    backend = Backend.fit(np.concatenate(ivectors), np.array(speakers)[kept], recipe.dimensions)
    return TvModel(recipe.front_end, ubm, subspace, backend)


def _segments(
    speech: Iterable[tuple[str, Floats]], recipe: Recipe
) -> Iterator[tuple[tuple[str, float], Floats]]:
    """Yield each segment and its copies. A speaker at another speed is another speaker."""
    rng, rate = np.random.default_rng(recipe.seed), recipe.front_end.sample_rate
    for speaker, samples in speech:
        for segment in np.array_split(samples, ceil(len(samples) / (SEGMENT_SECONDS * rate))):
            yield (speaker, 1), segment
            for speed in (1, *recipe.speeds) if recipe.copies else ():
                played = change_speed(segment, speed)
                for _ in range(recipe.copies):
                    yield (speaker, speed), degrade(played, rate, rng)


def _check_amount(frames: int, segments: int, speakers: int, recipe: Recipe) -> None:
    if speakers < 2:
        raise GraphmineError(f"Training needs two speakers or more, and found {speakers}.")
    if frames < FEWEST_FRAMES_A_GAUSSIAN * recipe.gaussians or segments < 2 * recipe.rank:
        raise GraphmineError(
            f"This is too little speech for a model of that size: {frames // 100} s in {segments} "
            f"segments, copies included. Give more, or use at most --gaussians "
            f"{max(frames // FEWEST_FRAMES_A_GAUSSIAN, 1)} and --rank {segments // 2}."
        )


def _train_ubm(frames: Spool, recipe: Recipe, progress: Progress) -> Gmm:
    ubm = None
    for _ in progress(range(1 + UBM_PASSES), "UBM", 1 + UBM_PASSES):
        if ubm is None:
            ubm = grow_gmm(frames.sample, frames.width, recipe.gaussians, recipe.seed)
        else:
            ubm, _ = ubm.em_step(frames.sample(FRAMES_A_GAUSSIAN * recipe.gaussians))
    assert ubm is not None
    return ubm
