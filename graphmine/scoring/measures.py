"""Error measures for scored trials and for found speakers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import isotonic_regression
from scipy.special import xlogy

from graphmine.errors import GraphmineError

Rates = NDArray[np.float64]


class Agreement(NamedTuple):
    precision: float
    recall: float
    f: float


def det_curve(scores: ArrayLike, is_target: ArrayLike) -> tuple[Rates, Rates]:
    """Return the false-alarm and miss rates at every threshold, from the lowest up."""
    targets, others = _shares_by_score(scores, is_target)
    false_alarms = np.append(np.cumsum(others[::-1])[::-1], 0.0)
    return false_alarms, np.append(0.0, np.cumsum(targets))


def eer(scores: ArrayLike, is_target: ArrayLike) -> float:
    """Equal error rate in percent, interpolated between the two nearest thresholds."""
    false_alarms, misses = det_curve(scores, is_target)
    return 100 * float(np.interp(0.0, misses - false_alarms, misses))


def min_dcf(scores: ArrayLike, is_target: ArrayLike, prior: float = 0.01) -> float:
    """Lowest detection cost with unit costs, relative to that of always giving one answer."""
    if not 0 < prior < 1:
        raise GraphmineError(f"The prior of a target must lie between 0 and 1, not {prior}.")
    false_alarms, misses = det_curve(scores, is_target)
    return float(np.min(prior * misses + (1 - prior) * false_alarms) / min(prior, 1 - prior))


def cllr(scores: ArrayLike, is_target: ArrayLike) -> float:
    """Cost in bits of taking the scores as natural-log likelihood ratios (Brümmer 2006)."""
    llrs, targets = _checked(scores, is_target)
    nats = np.logaddexp(0, -llrs[targets]).mean() + np.logaddexp(0, llrs[~targets]).mean()
    return float(nats / (2 * np.log(2)))


def min_cllr(scores: ArrayLike, is_target: ArrayLike) -> float:
    """Cllr after the best calibration that keeps the scores' order (pool adjacent violators)."""
    targets, others = _shares_by_score(scores, is_target)
    posterior = isotonic_regression(targets / (targets + others), weights=targets + others).x
    nats = -xlogy(targets, posterior).sum() - xlogy(others, 1 - posterior).sum()
    return abs(float(nats / (2 * np.log(2))))


def identification_error(scores: ArrayLike, is_target: ArrayLike, tests: ArrayLike) -> float | None:
    """Percentage of test utterances whose own speaker does not have the strictly best score.

    Only those with both a target and a non-target trial count. With none, there is no answer.
    """
    values, targets = _checked(scores, is_target)
    rows = _codes(tests)
    best = np.full((2, rows.max() + 1), np.nan)
    np.fmax.at(best, (targets.astype(int), rows), values)
    rival, own = best[:, ~np.isnan(best).any(axis=0)]
    return 100 * float(np.mean(rival >= own)) if own.size else None


def b_cubed(found: ArrayLike, truth: ArrayLike) -> Agreement:
    """Mean over utterances of how pure, and how whole, their speaker is (Bagga and Baldwin)."""
    both, found_size, true_size = _sizes(found, truth)
    return _agreement(np.mean(both / found_size), np.mean(both / true_size))


def pairwise(found: ArrayLike, truth: ArrayLike) -> Agreement:
    """Precision and recall of the pairs of utterances that were given one speaker."""
    right, joined, true = (np.sum(size - 1) for size in _sizes(found, truth))
    return _agreement(right / joined if joined else 1.0, right / true if true else 1.0)


def _checked(scores: ArrayLike, is_target: ArrayLike) -> tuple[Rates, NDArray[np.bool_]]:
    values, targets = np.asarray(scores, np.float64), np.asarray(is_target, bool)
    if targets.all() or not targets.any():
        raise GraphmineError("Error rates need both target and non-target trials.")
    if np.isnan(values).any():
        raise GraphmineError("Some scores are not numbers. Leave those trials out.")
    return values, targets


def _shares_by_score(scores: ArrayLike, is_target: ArrayLike) -> tuple[Rates, Rates]:
    """The share of the targets, and of the others, at each distinct score in rising order."""
    values, targets = _checked(scores, is_target)
    level = _codes(values)
    hits, others = np.bincount(level, targets), np.bincount(level, ~targets)
    return hits / hits.sum(), others / others.sum()


def _codes(labels: ArrayLike) -> NDArray[np.intp]:
    return np.unique(np.asarray(labels), return_inverse=True)[1]


def _sizes(found: ArrayLike, truth: ArrayLike) -> list[NDArray[np.intp]]:
    """For each utterance, how many share both its labels, its found one and its true one."""
    ours, theirs = _codes(found), _codes(truth)
    both = _codes(ours * (theirs.max() + 1) + theirs)
    return [np.bincount(labels)[labels] for labels in (both, ours, theirs)]


def _agreement(precision: float | np.floating, recall: float | np.floating) -> Agreement:
    f = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return Agreement(float(precision), float(recall), float(f))
