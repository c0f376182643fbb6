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
from graphmine.relational.paper_model import PACKAGED, TASKS, Examples, PaperModel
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parts: dict[str, list[Examples]] = {task: [] for task in TASKS}
    for number, (vectors, speakers, backend, rounds) in enumerate(
        sources(parser.parse_args().shared)
    ):
        for task, drawn in paper_examples(vectors, speakers, backend, rounds=rounds).items():
            drawn = drawn.take(np.arange(0, len(drawn.rows), 2))
            parts[task].append(drawn._replace(rows=np.full_like(drawn.rows, number)))
    # Whole sources are held out, so that C is the one that carries over to other extractors.
    examples = {task: Examples.join(some) for task, some in parts.items()}
    model = PaperModel.fit(examples, np.arange(number + 1))
    PACKAGED.write_text(json.dumps(model.to_dict(), indent=1) + "\n", encoding="utf-8")
    print(f"Wrote {PACKAGED}. C: mining {model.mining.c}, recognition {model.recognition.c}.")


if __name__ == "__main__":
    main()
