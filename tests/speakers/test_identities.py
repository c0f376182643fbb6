import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmine.speakers.contacts import count_speakers, find_contacts
from graphmine.speakers.identities import lasting_identities


def identities(labels, earlier, next_number=10):
    speakers, successors = lasting_identities(np.array(labels), np.array(earlier), next_number)
    return speakers.tolist(), successors


def test_new_speakers_are_numbered_by_size():
    assert identities([0, 1, 1, -1], [0, 0, 0, 0]) == ([11, 10, 10, 0], {})


def test_the_larger_part_of_a_split_keeps_the_number():
    assert identities([0, 1, 1], [4, 4, 4]) == ([10, 4, 4], {})


def test_a_join_retires_the_smaller_speaker_and_a_tie_the_younger():
    assert identities([0, 0, 0, 1, 1], [2, 3, 3, 7, 5]) == ([3, 3, 3, 5, 5], {2: 3, 7: 5})


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 5)), min_size=1, max_size=20))
def test_numbers_follow_the_clusters_and_not_their_labels(rows):
    labels, earlier = np.array(rows).T
    speakers, successors = identities(labels, earlier)
    assert len(set(zip(labels, speakers, strict=True))) == len(set(labels)) == len(set(speakers))
    assert identities(4 - labels, earlier) == (speakers, successors)
    assert identities(labels, speakers, 20) == (speakers, {})
    assert set(successors) == set(earlier) - {0} - set(speakers)
    assert set(successors.values()) <= set(earlier) & set(speakers)


def test_contacts_count_a_recording_once_and_need_one():
    utterances = pd.DataFrame(
        [
            ("a", 1, 10.0, 0.9, 5000),
            ("a", 1, 2.0, 0.2, 5000),
            ("a", 2, 3.0, 0.5, 5000),
            ("b", 2, 1.0, 1.0, np.nan),
            ("b", 1, 1.0, 0.8, np.nan),
            ("b", 0, 1.0, 0.0, np.nan),
            ("", 1, np.nan, 1.0, np.nan),
            ("", 3, np.nan, 1.0, np.nan),
        ],
        columns=["recording", "speaker", "seconds", "confidence", "started_at"],
    )
    assert find_contacts(utterances).to_numpy().tolist() == [[1, 2, 2, 17, 5000, 5000, 0.8]]
    counts = count_speakers(utterances).fillna(-1).to_numpy().tolist()
    assert counts == [[1, 4, 2, 13], [2, 2, 2, 4], [3, 1, 0, -1]]
