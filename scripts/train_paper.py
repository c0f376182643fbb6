"""Train the packaged SVMs of `--method paper`, on the `train` speakers only.

python -m scripts.train_paper SHARED
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.sets import load_set
from benchmarks.simulation import Extractor, long_tail
from graphmine.relational.paper_model import (
    PACKAGED,
    PACKAGED_SMALL,
    SMALL,
    TASKS,
    Examples,
    PaperModel,
    Split,
    draw_examples,
)
from graphmine.scoring.backend import Backend, Vectors, unit
from graphmine.supervision import paper_examples

Source = tuple[Vectors, NDArray, Backend | None, int]


def sources(shared: Path) -> Iterator[Source]:
    """Real vectors, with and without LDA, then simulated extractors and shapes that they lack."""
    real = load_set(shared, "phone", "train")
    vectors = unit(real.vectors)
    yield vectors, real.speakers, None, 8
    yield vectors, real.speakers, Backend.fit(vectors, real.speakers), 8
    rng = np.random.default_rng(0)
    like = Extractor.like(real.vectors, real.speakers)
    for noise, tilt, sizes in (
        (0.6, 0, np.full(100, 40)),
        (0.5, 1, rng.integers(20, 120, 60)),
        (1.0, 0, np.full(1500, 6)),
        (0.8, 1, long_tail(4000, rng)),
        (1.2, 1, np.full(300, 12)),
    ):
        # A tilt puts the variance into fewer dimensions, which spreads strangers' scores.
        axes = np.exp(-tilt * np.linspace(0, 4, len(like.mean)), dtype=np.float32)
        extractor = replace(like, between=like.between * axes, within=noise * like.within * axes)
        drawn, speakers = extractor.draw(sizes, rng)
        yield unit(drawn), speakers, None, 4


def large_examples(source: Source) -> Iterator[dict[str, Examples]]:
    vectors, speakers, backend, rounds = source
    drawn = paper_examples(vectors, speakers, backend, rounds=rounds)
    yield {task: some.take(np.arange(0, len(some.rows), 2)) for task, some in drawn.items()}


def small_examples(source: Source) -> Iterator[dict[str, Examples]]:
    """Collections and backgrounds of 3 to `SMALL` utterances, each with a few trials."""
    vectors, speakers, backend, rounds = source
    rng = np.random.default_rng(0)
    for _ in range(0 if backend else 8 * rounds):
        inside, outside = np.exp(rng.uniform(np.log(3), np.log(SMALL), 2)).astype(int)
        rows, most = [], rng.choice([2, 4, 8, 30])
        for speaker in rng.permutation(np.unique(speakers)):
            rows += list(np.flatnonzero(speakers == speaker)[: rng.integers(1, most + 1)])
            if len(rows) >= inside:
                break
        others = rng.permutation(np.flatnonzero(~np.isin(speakers, speakers[rows])))
        split = Split(np.array(rows[:inside]), others, others[:outside])
        if len(others) < outside:
            continue
        drawn = draw_examples(vectors, speakers, split, rng)
        is_target = drawn["mining"].is_target
        targets, strangers = (rng.permutation(np.flatnonzero(x)) for x in (is_target, ~is_target))
        kept = np.append(targets[:15], strangers[:45])
        yield {task: some.take(kept) for task, some in drawn.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--only", choices=["large", "small"], help="One size of graph.")
    arguments = parser.parse_args()
    for size, path, draw in (
        ("large", PACKAGED, large_examples),
        ("small", PACKAGED_SMALL, small_examples),
    ):
        if arguments.only not in (None, size):
            continue
        parts: dict[str, list[Examples]] = {task: [] for task in TASKS}
        for number, source in enumerate(sources(arguments.shared)):
            for drawn in draw(source):
                for task, some in drawn.items():
                    parts[task].append(some._replace(rows=np.full_like(some.rows, number)))
        # Whole sources are held out, so that C is the one that carries over to other extractors.
        examples = {task: Examples.join(some) for task, some in parts.items()}
        model = PaperModel.fit(examples, np.arange(number + 1))
        path.write_text(json.dumps(model.to_dict(), indent=1) + "\n", encoding="utf-8")
        print(f"Wrote {path}. C: mining {model.mining.c}, recognition {model.recognition.c}.")


if __name__ == "__main__":
    main()
