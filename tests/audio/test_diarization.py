from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmine.audio.diarization import cheapest_path, cut_windows, diarize, group_segments


def heard(voices, noise=1.0, seed=0):
    rng = np.random.default_rng(seed)
    centres = rng.standard_normal((max(voices) + 1, 128))
    return (centres[voices] + noise * rng.standard_normal((len(voices), 128))).astype(np.float32)


def windows_for(voices):
    return cut_windows(np.array([[0, len(voices) / 2]]))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 5), st.integers(1, 3), st.integers(0, 1000))
def test_the_cheapest_path_equals_the_best_of_all_paths(steps, states, seed):
    rng = np.random.default_rng(seed)
    costs, change = rng.random((steps, states)), rng.random(steps)

    def cost(path):
        return costs[range(steps), path].sum() + change[1:] @ (np.diff(path) != 0)

    best = min(product(range(states), repeat=steps), key=cost)
    assert cheapest_path(costs, change).tolist() == list(best)


@pytest.mark.parametrize("noise", [0.3, 1, 1.5])
@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_the_voices_are_found_whatever_the_extractors_noise(count, noise):
    voices = np.repeat(np.tile(np.arange(count), 3), 12)
    found = diarize(windows_for(voices), heard(voices, noise))
    assert found.max() + 1 == count
    assert np.mean(found == voices) > 0.98


def test_a_guest_of_20_seconds_is_found_in_an_hour():
    voices = np.repeat([0, 1, 0], [4000, 40, 3200])
    assert diarize(windows_for(voices), heard(voices)).tolist() == voices.tolist()


@pytest.mark.parametrize("count", [1, 2, 5, 20])
def test_few_or_equal_windows_are_one_voice(count):
    assert not diarize(windows_for([0] * count), np.ones((count, 8), np.float32)).any()


def test_shuffled_overlapping_segments_become_voices_with_turns():
    voices = np.repeat([0, 1, 0], 40)
    segments = 0.25 * np.arange(120)[:, None] + [0, 1.5]
    vectors = heard(voices) + 5
    vectors[7] = np.nan
    order = np.random.default_rng(0).permutation(120)
    first, second = group_segments(segments[order], vectors[order])
    assert first.turns.tolist() == [[0, 10.625], [20.625, 31.25]]
    assert second.turns.tolist() == [[10.625, 20.625]]
    assert sorted(order[second.rows]) == list(range(40, 80))
    np.testing.assert_allclose(second.vector, vectors[40:80].mean(axis=0), rtol=1e-5)


@pytest.mark.parametrize("voices", [[0], [0, 0], [0, 1], [0, 0, 0], [0, 1] * 6, [0, 1, 2] * 4])
def test_segments_that_are_whole_turns_become_voices(voices):
    segments = 6.0 * np.arange(len(voices))[:, None] + [0, 5]
    found = group_segments(segments, heard(voices, 0.6))
    assert [voice.rows.tolist() for voice in found] == [
        np.flatnonzero(np.equal(voices, voice)).tolist() for voice in range(max(voices) + 1)
    ]
