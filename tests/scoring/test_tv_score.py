import numpy as np
import pytest
from sklearn.svm import LinearSVC

from graphmine.relational.svm import solve
from graphmine.scoring.backend import Backend, unit
from graphmine.scoring.normalisation import cohort_statistics
from graphmine.scoring.trials import draw_pairs
from tests.relational.oracle import voices


def test_the_backend_is_lda_followed_by_wccn():
    rng = np.random.default_rng(0)
    who = np.arange(6000) % 30
    x = rng.normal(size=(30, 6))[who] + rng.normal(size=(6000, 6)) @ rng.normal(size=(6, 6))
    x -= x.mean(axis=0)
    centres = np.array([x[who == speaker].mean(axis=0) for speaker in range(30)])
    within = np.cov((x - centres[who]).T)
    values, vectors = np.linalg.eig(np.linalg.solve(within, centres.T @ centres))
    a = vectors[:, np.argsort(-values)[:4]]
    products = x[:50] @ a @ np.linalg.inv(a.T @ within @ a) @ a.T @ x[:50].T
    expected = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    ours = Backend.fit(x, who, 4).transform(x[:50])
    assert np.abs(ours @ ours.T - expected).mean() < 0.03  # Ours shrinks the covariance a little.


@pytest.mark.parametrize("top", [None, 7])
def test_cohort_statistics_leave_out_the_utterance_itself(top):
    vectors = unit(voices(30, 0)[0])
    mean, deviation = cohort_statistics(vectors, vectors[10:], top)
    for row, vector in enumerate(vectors):
        scores = sorted(vector @ vectors[z] for z in range(10, 30) if z != row)[-(top or 30) :]
        assert (mean[row], deviation[row]) == pytest.approx(
            (np.mean(scores), np.std(scores)), abs=1e-5
        )


def test_the_solver_finds_liblinears_optimum():
    rng = np.random.default_rng(0)
    y = rng.random(300) < 0.2
    x = rng.normal(size=(300, 5)) + y[:, None]
    plain = LinearSVC(C=0.1, class_weight="balanced", fit_intercept=False, tol=1e-8).fit(x, y)
    assert solve(x, y, 0.1, np.zeros(5)) == pytest.approx(plain.coef_[0], abs=1e-3)


def test_drawn_pairs_are_distinct_and_rightly_marked():
    who = np.arange(12) % 3
    first, second, is_target = draw_pairs(who)
    assert len({frozenset(pair) for pair in zip(first, second, strict=True)}) == len(first) == 66
    assert is_target.sum() == 18
