"""A linear SVM on standardised, named features (Karam et al., section 5)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from graphmine.errors import GraphmineError
from graphmine.scoring.calibration import Calibration
from graphmine.scoring.measures import min_cllr

Array = NDArray[np.float64]

FOLDS = 5
CANDIDATE_CS = (1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1.0, 10.0)


@dataclass(frozen=True, eq=False)
class LinearSvm:
    """Weights on standardised features, scaled so that the sum is a log-likelihood ratio."""

    names: tuple[str, ...]
    mean: Array
    deviation: Array
    weights: Array
    bias: float
    c: float

    @classmethod
    def fit(
        cls,
        features: ArrayLike,
        is_target: ArrayLike,
        names: Sequence[str],
        *,
        groups: ArrayLike | None = None,
        cs: Sequence[float] = CANDIDATE_CS,
    ) -> Self:
        """Train on (trials, features), the two classes weighing the same.

        Five-fold cross-validation picks the C with the lowest minCllr, and its held-out scores
        give the calibration. Trials with one value in `groups`, such as a speaker, share a fold.
        """
        rows, targets = np.array(features, np.float64), np.asarray(is_target, bool)
        if min(targets.sum(), (~targets).sum()) < FOLDS:
            raise GraphmineError(
                f"An SVM needs at least {FOLDS} same-speaker pairs and {FOLDS} others. "
                "Label more utterances."
            )
        mean, deviation = rows.mean(axis=0), rows.std(axis=0)
        deviation[deviation < 1e-9] = 1
        rows = np.column_stack([(rows - mean) / deviation, np.ones(len(rows))])
        folds = _folds(targets, groups)
        cs = sorted(cs)
        held_out = np.empty((len(cs), len(rows)))
        solutions = np.zeros((len(cs), rows.shape[1]))
        for fold in range(FOLDS):
            out = folds == fold
            kept = rows[~out]
            for i, c in enumerate(cs):
                start = solutions[i if fold else max(i - 1, 0)]
                solutions[i] = solve(kept, targets[~out], c, start)
            held_out[:, out] = solutions @ rows[out].T
        best = int(np.argmin([min_cllr(scores, targets) for scores in held_out]))
        line = Calibration.fit(held_out[best], targets)
        solution = line.scale * solve(rows, targets, cs[best], solutions[best])
        bias = float(solution[-1] + line.offset)
        return cls(tuple(names), mean, deviation, solution[:-1], bias, cs[best])

    def score(self, features: ArrayLike) -> Array:
        """The log-likelihood ratio of each row of (trials, features), in the order of `names`."""
        slopes = self.weights / self.deviation
        # Unlike BLAS, einsum gives a row the same sum wherever it stands in a batch.
        return np.einsum("ij,j->i", np.asarray(features), slopes) + (self.bias - self.mean @ slopes)

    def contributions(self, features: ArrayLike) -> Array:
        """What each feature adds to each trial's score, beside the bias."""
        return (np.asarray(features) - self.mean) / self.deviation * self.weights

    def to_dict(self) -> dict[str, Any]:
        columns = zip(self.names, self.mean, self.deviation, self.weights, strict=True)
        features = {
            name: {"mean": float(mean), "deviation": float(deviation), "weight": float(weight)}
            for name, mean, deviation, weight in columns
        }
        return {"c": self.c, "bias": self.bias, "features": features}

    @classmethod
    def from_dict(cls, plain: dict[str, Any]) -> Self:
        features = plain["features"]
        mean, deviation, weights = (
            np.array([feature[key] for feature in features.values()], np.float64)
            for key in ("mean", "deviation", "weight")
        )
        if not (np.isfinite([mean, deviation, weights]).all() and deviation.all()):
            raise ValueError("a weight is not a finite number")
        return cls(tuple(features), mean, deviation, weights, float(plain["bias"]), plain["c"])


def solve(rows: Array, targets: NDArray[np.bool_], c: float, start: Array) -> Array:
    """Minimise |w|²/2 + C Σ squared hinge loss by Newton's method (Keerthi and DeCoste 2005).

    LIBLINEAR has the same optimum, but its conjugate gradients crawl on features as correlated
    as these, and it cannot start from the last fold's answer.
    """
    signs = np.where(targets, 1.0, -1.0)
    costs = c * len(rows) / np.where(targets, targets.sum(), (~targets).sum()).clip(1)

    def objective(weights: Array, outputs: Array) -> float:
        return float(weights @ weights + costs @ np.maximum(1 - signs * outputs, 0) ** 2)

    weights, outputs = start, rows @ start
    for _ in range(200):
        inside = signs * outputs < 1
        root = np.sqrt(costs[inside])
        support = rows[inside] * root[:, None]
        hessian = support.T @ support + np.eye(len(weights))
        step = np.linalg.solve(hessian, support.T @ (root * signs[inside])) - weights
        change, before, length = rows @ step, objective(weights, outputs), 1.0
        while (after := objective(weights + length * step, outputs + length * change)) > before:
            length /= 2
        weights, outputs = weights + length * step, outputs + length * change
        if before - after <= 1e-7 * before:
            break
    return weights


def _folds(targets: NDArray[np.bool_], groups: ArrayLike | None) -> NDArray[np.intp]:
    """Deal whole groups to the folds in turn, or single trials where the groups are too few."""
    if groups is not None:
        group = np.unique(np.asarray(groups), return_inverse=True)[1]
        hits = np.bincount(group, targets)
        if np.count_nonzero(hits) >= FOLDS:
            return (np.argsort(np.argsort(-hits, kind="stable")) % FOLDS)[group]
    return np.argsort(np.argsort(targets, kind="stable")) % FOLDS
