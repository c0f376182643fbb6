import json

import numpy as np
import pytest

from graphmine import GraphmineError
from graphmine.scoring.measures import cllr, eer
from graphmine.scoring.space import unit_length
from graphmine.scoring.trials import draw_pairs
from graphmine.speakers.ranker import Ranker
from tests.speakers.voices import voices


@pytest.fixture(scope="module")
def noisy():
    vectors, speakers = voices([10] * 60, noise=1.5)
    return vectors, speakers, draw_pairs(speakers, others=20_000)


def test_the_graph_halves_the_cosines_errors(noisy):
    vectors, _, (first, second, is_target) = noisy
    unit = unit_length(vectors.copy())
    scores = Ranker.packaged().score(vectors, first, second)
    assert eer(scores, is_target) < eer(np.sum(unit[first] * unit[second], axis=1), is_target) / 2
    assert cllr(scores, is_target) < 0.15


def test_a_trial_scores_the_same_alone_in_a_batch_and_swapped(noisy):
    vectors, _, (first, second, _) = noisy
    ranker = Ranker.packaged()
    batch = ranker.score(vectors, first, second)
    assert (ranker.score(vectors, second, first) == batch).all()
    assert (ranker.score(vectors, first[[7] * 10], second[[7] * 10]) == batch[7]).all()


def test_recognition_keeps_each_trial_to_itself(noisy):
    vectors, speakers, _ = noisy
    background, rest = vectors[::2], vectors[1::2]
    first, second, is_target = draw_pairs(speakers[1::2], others=2000)
    ranker = Ranker.packaged()
    batch = ranker.score_alone(background, rest[first], rest[second])
    alone = ranker.score_alone(background, rest[second[[3]]], rest[first[[3]]])
    assert alone[0] == pytest.approx(batch[3], abs=1e-3)
    assert eer(batch, is_target) < 5


def test_a_trained_ranker_survives_as_plain_data(noisy):
    vectors, _, (first, second, is_target) = noisy
    trained = Ranker.train(*voices([8] * 25, noise=1.5, seed=1))
    loaded = Ranker.from_dict(json.loads(json.dumps(trained.to_dict())))
    scores = loaded.score(vectors, first, second)
    assert (scores == trained.score(vectors, first, second)).all()
    assert eer(scores, is_target) < 3


def test_an_unusable_vector_is_refused():
    with pytest.raises(GraphmineError, match="all zero"):
        Ranker.packaged().score(np.zeros((3, 8)), [0], [1])
