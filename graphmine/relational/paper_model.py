"""The paper's classifier: a linear SVM on its 136 features, for each of its two tasks."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from graphmine.relational.paper import NAMES, paper_features
from graphmine.relational.svm import LinearSvm
from graphmine.scoring.backend import Vectors
from graphmine.scoring.comparison import Comparison
from graphmine.scoring.trials import draw_pairs

PACKAGED = Path(__file__).with_name("paper.json")
# Below this many nodes most of the paper's kNN graphs are complete, and need other weights.
SMALL = 250
PACKAGED_SMALL = PACKAGED.with_name("paper_small.json")
TASKS = "mining", "recognition"

_CS = 1e-4, 3e-4, 1e-3, 3e-3, 1e-2, 3e-2
_MOST_ROWS = 6_000  # In one training graph. Its cost grows with the cube of this.
_TARGETS, _OTHERS = 1_500, 6_000
# The share of the speakers in a collection, and of the others' utterances in its background.
_SHAPES = (
    (0.5, 1),
    (0.6, 0.3),
    (0.15, 1),
    (0.05, 0.05),
    (0.3, 1),
    (0.6, 0.1),
    (0.3, 0.5),
    (0.1, 0.2),
)


class Examples(NamedTuple):
    """Trials to train on. `rows` is (trials, 2): their utterances in the labelled set."""

    features: Vectors
    is_target: NDArray[np.bool_]
    rows: NDArray[np.intp]

    @classmethod
    def join(cls, parts: list[Examples]) -> Examples:
        return Examples._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, chosen: NDArray) -> Examples:
        return Examples._make(field[chosen] for field in self)


class Split(NamedTuple):
    """The rows of a collection, of all other speakers, and of a background among those."""

    inside: NDArray[np.intp]
    outside: NDArray[np.intp]
    impostors: NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class PaperModel:
    mining: LinearSvm
    recognition: LinearSvm

    @classmethod
    def packaged(cls, nodes: int = SMALL) -> Self:
        path = PACKAGED_SMALL if nodes < SMALL else PACKAGED
        return cls.from_dict(json.loads(path.read_text(encoding="utf-8")))

    @classmethod
    def fit(cls, examples: dict[str, Examples], folds: NDArray) -> Self:
        """Fit each task. Utterances with one label in `folds` are held out together."""
        svms = {
            task: LinearSvm.fit(features, is_target, NAMES, groups=folds[rows[:, 0]], cs=_CS)
            for task, (features, is_target, rows) in examples.items()
        }
        return cls(**svms)

    def to_dict(self) -> dict[str, Any]:
        return {task: getattr(self, task).to_dict() for task in TASKS}

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> Self:
        svms = {task: LinearSvm.from_dict(plain[task]) for task in TASKS}
        if any(svm.names != NAMES for svm in svms.values()):
            raise ValueError("its features are not the paper's")
        return cls(**svms)


def draw_examples(
    vectors: Vectors,
    speakers: NDArray,
    split: Split,
    rng: np.random.Generator,
    background: Vectors | None = None,
    cohort: Vectors | None = None,
) -> dict[str, Examples]:
    """Draw trials within a collection, and compute their features in both tasks.

    Recognition's impostors are the `background` or, with none, the split's.
    """
    inside = split.inside
    pairs = draw_pairs(speakers[inside], _TARGETS, _OTHERS, 50, seed=int(rng.integers(2**31)))
    own, rows = vectors[inside], inside[np.column_stack(pairs[:2])]
    graph = own if background is None else np.vstack([own, background])
    impostors = vectors[split.impostors] if background is None else background
    comparisons = (
        Comparison(graph, pairs.first, pairs.second, None, cohort),
        Comparison(own, pairs.first, pairs.second, impostors, cohort),
    )
    return {c.task: Examples(paper_features(c), pairs.is_target, rows) for c in comparisons}


def splits(speakers: NDArray, rounds: int, rng: np.random.Generator) -> Iterator[Split]:
    """Draw collections and backgrounds of changing shapes.

    Counts of neighbours depend on a collection's size and on how often its speakers are heard.
    An SVM that saw one collection would be wrong on the next.
    """
    speaker = np.unique(speakers, return_inverse=True)[1]
    sizes = np.bincount(speaker)
    for turn in range(rounds):
        # Both sides get their share of those who are heard more than once.
        order = np.argsort((sizes < 2) + rng.random(len(sizes)))
        caps = np.zeros(len(sizes), int)
        share, rest = _SHAPES[turn % len(_SHAPES)]
        chosen = order[: max(round(share * np.sum(sizes > 1)), 4)]
        chosen = np.append(chosen, order[::-1][: round(share * np.sum(sizes < 2))])
        caps[chosen] = rng.zipf(1.5, len(chosen)) if turn % 3 == 1 else sizes[chosen]
        rows = rng.permutation(len(speaker))
        rows = rows[np.argsort(np.argsort(order)[speaker[rows]], kind="stable")]
        _, starts, which = np.unique(speaker[rows], return_index=True, return_inverse=True)
        inside = rows[np.arange(len(rows)) - starts[which] < caps[speaker[rows]]]
        outside = rows[caps[speaker[rows]] == 0][:_MOST_ROWS]
        yield Split(inside[:_MOST_ROWS], outside, outside[: max(round(rest * len(outside)), 50)])
