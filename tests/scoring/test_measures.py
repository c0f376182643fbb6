from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.isotonic import IsotonicRegression

from graphmine.scoring import measures
from graphmine.scoring.calibration import Calibration

seeded = settings(derandomize=True, deadline=None, max_examples=40)


def test_values_worked_by_hand():
    scores, is_target = [1, 2, 3, 4, 5, 6, 7, 8], [0, 0, 0, 1, 0, 1, 1, 1]
    assert measures.eer(scores, is_target) == 25
    assert measures.min_dcf(scores, is_target) == pytest.approx(0.25)
    assert measures.eer([1, 1], [0, 1]) == 50
    assert measures.cllr([0, 0], [0, 1]) == 1
    assert measures.identification_error([2, 1, 1, 3], [1, 0, 1, 0], list("aabb")) == 50


@seeded
@given(seed=st.integers(0, 999), prior=st.sampled_from([0.01, 0.5, 0.9]))
def test_costs_agree_with_trying_every_threshold(seed, prior):
    rng = np.random.default_rng(seed)
    y = np.append([True, False], rng.random(40) < 0.3)
    s = np.round(rng.normal(2 * y), 1)
    costs = [prior * np.mean(s[y] < t) + (1 - prior) * np.mean(s[~y] >= t) for t in [*s, np.inf]]
    assert measures.min_dcf(s, y, prior) == pytest.approx(min(costs) / min(prior, 1 - prior))
    p = IsotonicRegression().fit_transform(s, y).clip(1e-12, 1 - 1e-12)
    llrs = np.log(p / (1 - p)) - np.log(y.sum() / (~y).sum())
    assert measures.min_cllr(s, y) == pytest.approx(measures.cllr(llrs, y), abs=1e-6)


@seeded
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=5, max_size=20))
def test_cluster_measures_agree_with_their_definitions(labels):
    found, truth = np.transpose(labels)
    precision = np.mean([np.mean(truth[found == f] == t) for f, t in labels])
    recall = np.mean([np.mean(found[truth == t] == f) for f, t in labels])
    assert measures.b_cubed(found, truth)[:2] == pytest.approx((precision, recall))
    joined, true = np.transpose([np.equal(a, b) for a, b in combinations(labels, 2)])
    assert measures.pairwise(found, truth)[:2] == pytest.approx(
        (true[joined].mean(), joined[true].mean())
    )


def test_calibration_finds_the_true_ratio_of_two_gaussians():
    y = np.arange(40_000) < 10_000
    line = Calibration.fit(np.random.default_rng(0).normal(2.0 * y), y)
    assert (line.scale, line.offset) == pytest.approx((2, -2), abs=0.06)
