import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import subspace_angles
from scipy.stats import multivariate_normal

from graphmine.embedding.tv.subspace import Subspace

quick = settings(max_examples=15, deadline=None, derandomize=True)
sizes = given(st.integers(2, 8), st.integers(3, 6), st.integers(1, 6), st.integers(0, 999))


def planted(gaussians, features, rank, utterances, seed):
    """T, the true i-vectors, and the statistics of frames drawn from them."""
    rng = np.random.default_rng(seed)
    matrix = rng.normal(0, 0.4, (gaussians, features, rank)).astype(np.float32)
    factors = rng.standard_normal((utterances, rank))
    counts = rng.uniform(1, 40, (utterances, gaussians))
    shifts = np.einsum("gfr,nr->ngf", matrix, factors)
    sums = rng.normal(counts[..., None] * shifts, np.sqrt(counts[..., None]))
    return matrix, factors, counts.astype(np.float32), sums.astype(np.float32)


def likelihood(matrix, counts, sums):
    """Of each utterance's mean supervector, with the i-vector integrated out."""
    flat = matrix.reshape(-1, matrix.shape[2]).astype(float)
    return sum(
        multivariate_normal.logpdf(f.ravel() / n, cov=flat @ flat.T + np.diag(1 / n))
        for n, f in zip(np.repeat(counts, matrix.shape[1], axis=1), sums, strict=True)
    )


@quick
@sizes
def test_the_ivector_equals_the_closed_form(gaussians, features, rank, seed):
    matrix, _, counts, sums = planted(gaussians, features, rank, 4, seed)
    counts[0], sums[0] = 0, 0
    flat = matrix.reshape(-1, rank).astype(float)
    expected = [
        np.linalg.inv(np.eye(rank) + flat.T @ np.diag(np.repeat(n, features)) @ flat)
        @ flat.T
        @ f.ravel()
        for n, f in zip(counts, sums, strict=True)
    ]
    assert Subspace(matrix).ivectors(counts, sums) == pytest.approx(np.array(expected), abs=1e-3)


@quick
@sizes
def test_em_never_lowers_the_likelihood(gaussians, features, rank, seed):
    _, _, counts, sums = planted(gaussians, features, 3, 20, seed)
    subspace, gains = Subspace.random(gaussians, features, rank, seed), []
    for _ in range(8):
        last = subspace
        subspace, gain = subspace.em_step([(counts[:7], sums[:7]), (counts[7:], sums[7:])])
        gains.append(gain)
    true_gain = likelihood(last.matrix, counts, sums) - likelihood(0 * last.matrix, counts, sums)
    assert gains[-1] == pytest.approx(true_gain / counts.sum(), rel=1e-3)
    assert np.diff(gains).min() > -1e-5
    assert gains[-1] > gains[0]


def test_a_planted_subspace_is_recovered():
    matrix, factors, counts, sums = planted(16, 6, 4, 600, 0)
    subspace = Subspace.random(16, 6, 4)
    for _ in range(6):
        subspace, _ = subspace.em_step([(counts, sums)])
    found, true = subspace.matrix.reshape(-1, 4), matrix.reshape(-1, 4)
    assert np.degrees(subspace_angles(found, true)).max() < 3
    assert np.linalg.norm(found) == pytest.approx(np.linalg.norm(true), rel=0.05)
    assert np.degrees(subspace_angles(subspace.ivectors(counts, sums), factors)).max() < 10
