import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import norm
from sklearn.linear_model import LinearRegression, Ridge

from graphmine.codebook import hybrid
from graphmine.codebook.background import SPREAD, Background
from graphmine.codebook.baselines import AdaptedGmm, AdaptedVq
from graphmine.codebook.cepstra import MFCC
from graphmine.codebook.fusion import fuse, fuse_ranks, fuse_scores, fuse_votes
from graphmine.codebook.graphs import CodebookGraph
from graphmine.codebook.systems import score_pairs


def frames(seed, count=400):
    return np.random.default_rng(seed).normal(0, 3, (count, 12)).astype(np.float32)


def test_the_front_end_takes_twelve_cepstra_from_30_ms():
    noise = np.random.default_rng(0).standard_normal(8000).astype(np.float32)
    assert MFCC(noise[:239]).shape == (0, 12) and MFCC(noise[:240]).shape == (1, 12)
    assert np.allclose(MFCC(noise), MFCC(noise / 10), atol=1e-3)  # No c0, so no level.


@pytest.mark.parametrize("seed", range(3))
def test_the_free_hybrid_is_the_distortion_of_the_unpaired_after_the_map(seed):
    test, reference = (CodebookGraph.of(frames(seed + side, 64)) for side in (0, 10))
    match = hybrid.match_free(test, reference)
    mine, theirs = match.pairs.T
    line = LinearRegression().fit(test.words[mine], reference.words[theirs])
    moved = line.predict([word for i, word in enumerate(test.words) if i not in mine])
    rest = [word for j, word in enumerate(reference.words) if j not in theirs]
    assert match.hybrid == pytest.approx(sum(min(sum((x - y) ** 2) for y in rest) for x in moved))
    assert match.mcs == 1 - len(mine) / 64


def test_too_few_pairs_still_give_a_map_that_fits_them():
    source, target = frames(0, 5), frames(1, 5)
    transform = hybrid.affine_map(source, target)
    assert np.allclose(source @ transform[:-1] + transform[-1], target)


@pytest.mark.parametrize("seed", range(3))
def test_the_anchored_hybrid_is_a_ridge_residual_and_symmetric(seed):
    background = Background.packaged()
    first, second = (
        CodebookGraph.of(background.codebook(background.statistics(frames(seed + side))))
        for side in (0, 10)
    )
    match = hybrid.match_anchored(first, second)
    middles = np.column_stack([(first.words + second.words) / 2, np.ones(64)])
    gaps, paired = second.words - first.words, match.pairs[:, 0]
    line = Ridge(hybrid.RIDGE, fit_intercept=False).fit(middles[paired], gaps[paired])
    assert match.hybrid == pytest.approx(
        np.mean((gaps - line.predict(middles)) ** 2) / 2 / SPREAD**2
    )
    assert hybrid.match_anchored(second, first)[1:] == match[1:]
    assert hybrid.match_anchored(first, first)[1:] == (0, 0)
    directions = background.directions(np.array([first.words, second.words]))
    assert 1 - directions[0] @ directions[1] == pytest.approx(match.hybrid, abs=0.1)


def test_a_trained_background_ignores_a_fixed_filter_and_learns_what_lines_do():
    rng = np.random.default_rng(0)
    voices = 1 + 0.1 * rng.standard_normal((20, 12))

    def utterance(speaker):
        line = np.r_[np.exp(rng.normal(0, 0.4)), np.ones(11)]
        return (rng.standard_normal((1500, 12)) * voices[speaker] * line).astype(np.float32)

    speakers = np.arange(60) % 20
    background = Background.train([utterance(speaker) for speaker in speakers], speakers, 16)
    assert np.square(background.nuisance[0].reshape(16, 12)[:, 0]).sum() > 0.5
    own = utterance(0)
    words = background.codebook(background.statistics(own))
    assert np.allclose(words, background.codebook(background.statistics(own + 5)), atol=0.01)
    assert np.sqrt(np.mean((words - background.centre) ** 2)) == pytest.approx(SPREAD, rel=0.01)
    assert np.allclose(background.nuisance @ (words - background.centre).ravel(), 0, atol=0.01)


def test_the_gmm_is_adapted_and_scored_as_reynolds_has_it():
    ubm, enrol, test = AdaptedGmm.packaged(32), frames(0), frames(1)

    def log_densities(x, means):
        spread = np.sqrt(ubm.gmm.variances)
        return np.log(ubm.gmm.weights) + norm.logpdf(x[:, None], means, spread).sum(axis=2)

    shares = softmax(log_densities(enrol, ubm.gmm.means), axis=1)
    means = (shares.T @ enrol + 16 * ubm.gmm.means) / (shares.sum(axis=0)[:, None] + 16)
    expected = logsumexp(log_densities(test, means), axis=1).mean()
    assert ubm.adapt(enrol).likeness(test) == pytest.approx(expected, rel=1e-4)


def test_the_codebook_is_adapted_toward_its_frames_by_their_number():
    adapted = AdaptedVq(np.array([[0.0], [100]])).adapt(np.full((12, 1), 10, np.float32))
    assert adapted.words.tolist() == [[5], [100]]
    assert adapted.likeness(np.array([[6], [97]], np.float32)) == -5


def test_snorm_takes_each_side_in_its_role_and_never_against_itself():
    models = [(1.0,), (2.0,), (4.0,), (9.0,)]

    def score(enrol, test):
        return enrol[0] - test[0] ** 2

    (normed,) = score_pairs(score, models, np.array([[0, 1]]), models)
    as_enrol, as_test = 1 - np.array([4, 16, 81]), np.array([1, 4, 9]) - 4
    assert normed == pytest.approx(
        sum((-3 - own.mean()) / own.std() for own in (as_enrol, as_test))
    )


def test_fusion_by_score_rank_and_vote():
    scores, tests = (
        np.array([[3.0, 1, 2, 0, 4], [10, 30, 20, 0, 40], [7, 7, 7, 7, 7]]),
        list("aaabb"),
    )
    assert fuse_scores(scores) == pytest.approx(np.array([0, 0, 0, -4, 4]) / np.sqrt(2))
    assert fuse_ranks(scores[:2], tests).tolist() == [-4, -4, -4, -4, -2]
    assert fuse_votes(scores[:2], tests).tolist() == [1, 1, 0, 0, 2]
    drawn = fuse(scores[:2], list("xyzxy"), tests, "vote")
    assert np.floor(drawn).tolist() == [1, 1, 0, 0, 2] and drawn[0] != drawn[1]
    assert fuse(scores[:2, ::-1], list("yxzyx"), tests[::-1], "vote").tolist() == list(drawn[::-1])
