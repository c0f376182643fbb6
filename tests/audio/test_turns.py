import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmine.audio.turns import bridged, joined, within, without

TURNS = st.lists(st.tuples(st.integers(0, 20), st.integers(1, 5)), max_size=6).map(
    lambda rows: np.array(rows, float).reshape(-1, 2).cumsum(axis=1)
)


def covered(turns):
    return {second for start, end in turns.astype(int) for second in range(start, end)}


@settings(derandomize=True, deadline=None)
@given(TURNS, TURNS)
def test_turns_behave_as_sets_of_seconds(first, second):
    for result, expected in [
        (joined(first), covered(first)),
        (within(first, second), covered(first) & covered(second)),
        (without(first, second), covered(first) - covered(second)),
    ]:
        assert covered(result) == expected
        assert (np.diff(result.ravel()) > 0).all()


def test_a_pause_is_bridged_only_if_it_is_short_and_free():
    turns = np.array([[0, 1], [2, 3], [4, 5], [8, 9.0]])
    assert bridged(turns, 1, np.array([[3.2, 3.4]])).tolist() == [[0, 3], [4, 5], [8, 9]]
