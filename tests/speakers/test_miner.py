import tracemalloc

import numpy as np
import pandas as pd
import pytest

from graphmine import GraphmineError, SpeakerMiner
from graphmine.relational import neighbours
from graphmine.scoring.measures import b_cubed
from graphmine.speakers.explanation import break_down
from graphmine.speakers.ranker import Ranker
from tests.speakers.voices import voices

MIXED = [40, 25, 12, 8, 5, 5, 3, 3, 2, 2] + [1] * 30


@pytest.mark.parametrize(
    "sizes",
    [[1], [2], [1, 1], [3], [2, 1], [1, 1, 1], [200], [1] * 200, [300, 300], MIXED, [5000, 3, 1]],
    ids=str,
)
def test_collections_of_any_shape(sizes):
    vectors, speakers = voices(sizes)
    miner = SpeakerMiner().fit(vectors)
    assert miner.labels_.tolist() == speakers.tolist()
    assert (miner.confidence_ > 0.5).all() and (miner.confidence_ <= 1).all()


def test_short_clips_of_two_large_speakers_make_no_new_ones():
    vectors, speakers = voices([150, 150])
    vectors[::50] += np.random.default_rng(1).normal(0, 0.9, vectors[::50].shape)
    assert SpeakerMiner().fit_predict(vectors).tolist() == speakers.tolist()


def test_a_large_speaker_stays_whole_over_many_sessions():
    vectors, speakers = voices([600] + [10] * 30, noise=0.5)
    vectors[:600] += np.random.default_rng(1).normal(0, 0.4, (12, 128)).repeat(50, axis=0)
    assert SpeakerMiner().fit_predict(vectors).tolist() == speakers.tolist()


@pytest.mark.parametrize(
    "disguise",
    [
        lambda v: v * np.geomspace(1e-20, 1e20, len(v))[:, None],
        lambda v: v + 8,
        lambda v: v.astype(np.float16),
        lambda v: (10 * v).astype(np.int8),
        lambda v: v.tolist(),
    ],
)
def test_scale_offset_and_type_do_not_matter(disguise):
    vectors, speakers = voices(MIXED)
    assert SpeakerMiner().fit_predict(disguise(vectors)).tolist() == speakers.tolist()


def test_an_axis_that_parts_men_from_women_makes_no_speakers():
    vectors, speakers = voices([10] * 80, noise=1)
    vectors[:, 0] += np.where(speakers % 2, 9, -9)
    assert b_cubed(SpeakerMiner().fit_predict(vectors), speakers).f > 0.99


def over_a_line(vectors):
    """A narrow band moves all voices one way, and each a little its own way along a few axes."""
    rng = np.random.default_rng(1)
    axes = np.linalg.qr(rng.standard_normal((128, 6)))[0].T
    return vectors - 2 * vectors @ axes.T @ axes + 0.8 * rng.standard_normal(128)


def test_people_heard_on_two_kinds_of_line_are_not_split():
    vectors, speakers = voices([12] * 40)
    vectors[::2] = over_a_line(vectors[::2])
    miner = SpeakerMiner().fit(vectors[:-12])
    assert miner.labels_.tolist() == speakers[:-12].tolist()
    assert len(miner.state_["nuisance"])
    assert miner.fit(vectors, earlier=miner.state_).labels_.tolist() == speakers.tolist()


def test_strangers_on_two_kinds_of_line_are_not_taken_for_twins():
    vectors, speakers = voices([6] * 80)
    vectors[240:] = over_a_line(vectors[240:])
    miner = SpeakerMiner().fit(vectors)
    assert miner.labels_.tolist() == speakers.tolist()
    assert not len(miner.state_["nuisance"])


def test_copies_do_not_split_speakers():
    vectors, speakers = voices([6] * 30)
    assert b_cubed(SpeakerMiner().fit_predict(np.tile(vectors, (2, 1))), [*speakers] * 2).f == 1


def test_order_hardly_matters():
    vectors, _ = voices(MIXED * 4, noise=1.2)
    order = np.random.default_rng(0).permutation(len(vectors))
    found = SpeakerMiner().fit_predict(vectors)
    assert b_cubed(SpeakerMiner().fit_predict(vectors[order]), found[order]).f > 0.995


def test_unusable_vectors_keep_their_rows():
    vectors, _ = voices([4, 4])
    vectors[0], vectors[5, 3] = 0, np.nan
    miner = SpeakerMiner().fit(vectors)
    assert miner.labels_.tolist() == [-1, 0, 0, 0, 1, -1, 1, 1]
    assert not {0, 5} & {*miner.pairs_.first, *miner.pairs_.second}
    assert all(np.isfinite(column).all() for column in (*miner.pairs_, miner.confidence_))


@pytest.mark.parametrize("bad", [[], [1.0, 2.0], [["a", "b"]], np.ones((3, 1)), np.ones((2, 9000))])
def test_what_is_no_table_of_vectors_is_refused(bad):
    with pytest.raises(GraphmineError, match="Vectors"):
        SpeakerMiner().fit(bad)


def test_two_sides_of_a_call_are_never_one_speaker():
    vectors, _ = voices([20, 20])
    recordings = np.arange(40)
    recordings[1] = 0
    labels = SpeakerMiner().fit_predict(vectors, recordings)
    assert labels[0] != labels[1]
    assert labels[2] in labels[:2]


def test_the_collection_can_overrule_diarization():
    vectors, speakers = voices([20, 20])
    recordings = np.arange(40)
    recordings[1] = 0
    miner = SpeakerMiner().fit(vectors, recordings, channels=np.ones(40))
    assert miner.labels_.tolist() == speakers.tolist()


def test_decisions_are_obeyed():
    vectors, _ = voices([10, 10, 10])
    miner = SpeakerMiner().fit(vectors, together=[[0, 10]], apart=[[20, 21, 22]])
    assert miner.labels_[0] == miner.labels_[10]
    assert len(set(miner.labels_[20:23])) == 3
    with pytest.raises(GraphmineError, match="one person and two"):
        SpeakerMiner().fit(vectors, together=[[0, 1], [1, 2]], apart=[[0, 2]])


def test_pairs_are_ranked_and_their_probabilities_tell_the_speakers_apart():
    vectors, speakers = voices(MIXED)
    pairs = SpeakerMiner(edges=4).fit(vectors).pairs_
    order = np.lexsort((pairs.rank, pairs.first))
    assert pairs.rank[order].tolist() == [1, 2, 3, 4] * len(vectors)
    assert (np.diff(pairs.score[order].reshape(-1, 4)) <= 0).all()
    assert ((pairs.probability > 0.5) == (speakers[pairs.first] == speakers[pairs.second])).all()


def test_a_small_addition_changes_only_what_is_near_it():
    vectors, speakers = voices([15] * 40 + [3])
    order = np.r_[1:600, 0, 600:603]
    before = SpeakerMiner().fit(vectors[order[:599]])
    after = SpeakerMiner().fit(vectors[order], earlier=before.state_)
    assert b_cubed(after.labels_, speakers[order]).f == 1
    assert after.touched_[599:].all() and after.touched_.sum() < 30
    assert set(after.pairs_.first) == set(np.flatnonzero(after.touched_))
    assert (after.state_["origin"] == before.state_["origin"]).all()
    again = SpeakerMiner().fit(vectors[order], earlier=after.state_)
    assert not again.touched_.any()
    assert (again.labels_ == after.labels_).all() and (again.confidence_ == after.confidence_).all()


@pytest.mark.parametrize(("old", "decisions"), [(200, {}), (299, {"apart": [[0, 1]]})])
def test_much_growth_or_a_new_decision_fits_everything_again(old, decisions):
    vectors, _ = voices([10] * 30)
    earlier = SpeakerMiner().fit(vectors[:old]).state_
    assert SpeakerMiner().fit(vectors, earlier=earlier, **decisions).touched_.all()


def test_a_large_collection_is_reordered_unnoticed(monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 100)
    vectors, speakers = voices([15] * 40)
    shuffled = np.random.default_rng(0).permutation(600)
    vectors, speakers = vectors[shuffled], pd.factorize(speakers[shuffled])[0]
    before = SpeakerMiner().fit(vectors[:590])
    miner = SpeakerMiner().fit(vectors, earlier=before.state_)
    assert (miner.state_["order"] != np.arange(600)).any() and miner.touched_.sum() < 200
    assert miner.labels_.tolist() == speakers.tolist()
    first, second, *_, score, _ = (column[0] for column in miner.pairs_)
    assert speakers[first] == speakers[second]
    parts = break_down(miner.state_, vectors, Ranker.packaged(), first, second)
    assert parts.start + sum(parts.added.values()) == pytest.approx(score, abs=1e-3)
    assert np.mean(speakers[parts.shared] == speakers[first]) > 0.6


def test_a_large_speaker_takes_in_only_one_side_of_a_call():
    vectors, _ = voices([600])
    calls = np.r_[np.arange(500), np.repeat(np.arange(500, 550), 2)]
    labels = SpeakerMiner().fit_predict(vectors, calls)
    assert (labels[500::2] != labels[501::2]).all()


def test_memory_holds_no_square_matrix():
    vectors, speakers = voices([25] * 1000, dimensions=64, noise=0.4)
    SpeakerMiner().fit(vectors[:100])
    tracemalloc.start()
    labels = SpeakerMiner().fit_predict(vectors)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(vectors) ** 2 / 2
    assert b_cubed(labels, speakers).f > 0.999


def test_a_second_opinion_decides_doubtful_pairs():
    vectors, speakers = voices([3] * 100, noise=1.5)
    asked = []

    def oracle(first, second, scores):
        asked.append((first, second))
        return scores + np.where(speakers[first] == speakers[second], 6, -6)

    plain, helped = SpeakerMiner().fit(vectors), SpeakerMiner().fit(vectors, second_opinion=oracle)
    [(first, second)] = asked
    assert set(zip(first, second, strict=True)) <= set(zip(*helped.pairs_[:2], strict=True))
    assert 1 - b_cubed(helped.labels_, speakers).f < 0.7 * (1 - b_cubed(plain.labels_, speakers).f)
