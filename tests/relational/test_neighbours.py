import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmine.relational import neighbours
from graphmine.relational.neighbours import extend, nearest, nearest_in, pair_dots
from graphmine.scoring.space import unit_length
from tests.speakers.voices import voices

quick = settings(max_examples=20, deadline=None, derandomize=True)


def random_unit(n, seed):
    return unit_length(np.random.default_rng(seed).standard_normal((n, 12), np.float32))


def check(found, scores, k):
    indices, cosines = found
    np.testing.assert_allclose(cosines, -np.sort(-scores, axis=1)[:, :k], atol=1e-5)
    np.testing.assert_allclose(cosines, np.take_along_axis(scores, indices, 1), atol=1e-5)
    assert all(len(set(row)) == k for row in indices.tolist())


def among(vectors):
    return vectors @ vectors.T - np.diag(np.full(len(vectors), 9))


@quick
@given(st.integers(2, 1300), st.integers(1, 25), st.integers(0, 99))
def test_nearest_is_the_sorted_score_matrix(n, k, seed):
    vectors = random_unit(n, seed)
    check(nearest(vectors, k), among(vectors), min(k, n - 1))


@quick
@given(st.integers(1, 40), st.integers(1, 1300), st.integers(1, 25))
def test_queries_against_a_base(queries, n, k):
    asked, base = random_unit(queries, 0), random_unit(n, 1)
    check(nearest_in(asked, base, k), asked @ base.T, min(k, n))


@quick
@given(st.integers(9, 300), st.integers(0, 60))
def test_extending_equals_searching_again(old, new):
    vectors = random_unit(old + new, old)
    check(extend(vectors, *nearest(vectors[:old], 8)), among(vectors), 8)


def test_cells_find_nearly_all_of_a_speakers_neighbours(monkeypatch):
    vectors = unit_length(voices([11] * 300, dimensions=64)[0])
    exact = nearest(vectors, 10)[0]
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 100)
    found = nearest(vectors, 10)[0]
    assert (exact[:, :, None] == found[:, None]).any(axis=2).mean() > 0.98
    assert all(len(set(row)) == 10 for row in found.tolist())


def test_pair_dots():
    left, right = random_unit(50, 0), random_unit(70, 1)
    first, second = np.random.default_rng(0).integers(50, size=(2, 60_000))
    expected = (left @ right.T)[first, second]
    np.testing.assert_allclose(pair_dots(left, right, first, second), expected, atol=1e-6)
