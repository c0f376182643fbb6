import numpy as np
import pytest

from benchmarks.search_trials import make_trial
from benchmarks.simulation import Extractor
from graphmine.speakers.search import VoiceIndex


def voices(sizes, noise, seed):
    axes = np.eye(64, dtype=np.float32)
    extractor = Extractor(0 * axes[0], axes, np.float32(noise) * axes)
    return extractor.draw(np.array(sizes), np.random.default_rng(seed))


def test_probabilities_match_how_often_the_first_speaker_is_right():
    said, right = [], []
    for seed in range(4):
        vectors, speakers = voices([2, 3, 8] * 60, 1.0, seed)
        trial = make_trial(vectors, speakers, np.random.default_rng(seed))
        ranked, _, probabilities = trial.index.rank(trial.voices)
        said += probabilities[:, 0].tolist()
        right += (trial.owners[ranked[:, 0]] == trial.speakers).tolist()
    said, right = np.array(said), np.array(right)
    assert said.mean() == pytest.approx(right.mean(), abs=0.12)
    assert right[said > 0.9].mean() > 0.9
    assert right[said < 0.1].mean() < 0.1


@pytest.mark.parametrize("sizes", [[1], [6], [1, 1], [1] * 30, [4, 1, 9]])
def test_small_collections_know_their_own_voices_and_no_stranger(sizes):
    vectors, speakers = voices([*sizes, 1], 0.4, 0)
    known = speakers < len(sizes)
    ranked, _, probabilities = VoiceIndex.build(vectors[known], speakers[known]).rank(vectors)
    np.testing.assert_array_equal(ranked[known, 0], speakers[known])
    np.testing.assert_array_equal(probabilities[:, 0] > 0.5, known)
