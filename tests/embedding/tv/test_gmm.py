import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp, softmax
from scipy.stats import norm

from graphmine.embedding.tv.gmm import Gmm, grow_gmm

quick = settings(max_examples=15, deadline=None, derandomize=True)
mixtures = given(st.integers(1, 12), st.integers(1, 8), st.integers(0, 999))


def mixture(gaussians, features, rng):
    shape = gaussians, features
    return Gmm(
        rng.dirichlet(np.full(gaussians, 5)), rng.normal(0, 2, shape), rng.uniform(0.5, 2, shape)
    )


def draw(gmm, count, rng):
    which = rng.choice(len(gmm.weights), count, p=gmm.weights)
    return rng.normal(gmm.means[which], np.sqrt(gmm.variances[which])).astype(np.float32)


@quick
@mixtures
def test_likelihoods_and_statistics_equal_their_definitions(gaussians, features, seed):
    rng = np.random.default_rng(seed)
    gmm = mixture(gaussians, features, rng)
    frames = draw(gmm, 300, rng)
    deviations = np.sqrt(gmm.variances)
    joint = np.log(gmm.weights) + norm.logpdf(frames[:, None], gmm.means, deviations).sum(axis=2)
    posteriors = softmax(joint, axis=1)
    centred = (frames[:, None] - gmm.means) / deviations

    counts, sums = gmm.statistics(frames)

    assert gmm.log_likelihoods(frames) == pytest.approx(logsumexp(joint, axis=1), abs=1e-3)
    assert counts == pytest.approx(posteriors.sum(axis=0), abs=1e-2)
    assert sums == pytest.approx(np.einsum("ng,ngf->gf", posteriors, centred), abs=1e-2)


@quick
@mixtures
def test_em_never_lowers_the_likelihood(gaussians, features, seed):
    rng = np.random.default_rng(seed)
    frames = draw(mixture(5, features, rng), 1000, rng)
    gmm, likelihoods = mixture(gaussians, features, rng), []
    for _ in range(12):
        before = gmm.log_likelihoods(frames).mean()
        gmm, likelihood = gmm.em_step(np.array_split(frames, 3))
        assert likelihood == pytest.approx(before, abs=1e-4)
        likelihoods.append(likelihood)
    assert np.diff(likelihoods).min() > -1e-4
    assert likelihoods[-1] > likelihoods[0]


def test_growing_finds_planted_gaussians():
    means = np.array([[-8.0, 0], [0, 3], [12, 0]])
    frames = draw(
        Gmm(np.array([0.3, 0.4, 0.3]), means, np.ones((3, 2))), 6000, np.random.default_rng(0)
    )
    gmm = grow_gmm(lambda _: [frames], 2, 3)
    for _ in range(60):
        gmm, _ = gmm.em_step([frames])
    assert gmm.means[np.argsort(gmm.means[:, 0])] == pytest.approx(means, abs=0.1)


def test_the_papers_size_stays_finite_on_repeated_frames():
    frames = np.repeat(np.random.default_rng(0).normal(size=(100, 4)), 3, axis=0).astype(np.float32)
    gmm = grow_gmm(lambda _: [frames], 4, 2048)
    assert gmm.weights.shape == (2048,)
    assert np.isfinite(gmm.log_likelihoods(frames)).all()
