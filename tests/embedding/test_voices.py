import numpy as np
import pytest
import soxr

from graphmine.audio import decoding
from graphmine.audio.sources import Source
from graphmine.audio.speech import Voice
from graphmine.demo.voices import SyntheticVoice
from graphmine.embedding.choice import load_embedder
from graphmine.embedding.recordings import embed_recordings
from graphmine.scoring.backend import unit
from tests.audio.sounds import RATE, hiss, save

ASKS, ANSWERS = [(1, 7), (15, 21)], [(7.5, 14.5), (21.5, 27)]


def speaks(number, turns):
    samples, rng = np.zeros(28 * RATE), np.random.default_rng(number)
    for start, end in turns:
        speech = SyntheticVoice.numbered(number).speak(end - start, rng, RATE)
        samples[int(start * RATE) :][: len(speech)] = speech
    return samples


CALLER, CALLEE = speaks(0, ASKS), speaks(1, ANSWERS)


@pytest.fixture(scope="module")
def model():
    return load_embedder("tv")


@pytest.fixture
def embed(tmp_path, model):
    def result(*channels, given=(), left_out=(), **options):
        source = Source(save(tmp_path / "a.wav", *channels, **options), "a.wav")
        stated = {"given": {source: given}, "left_out": {source: left_out}}
        return next(embed_recordings([source], model, **stated))

    return result


def places(result):
    return [(one.channel, one.turns) for one in result.utterances]


def near(turns):
    return pytest.approx(np.array(turns), abs=0.3)


def cosine(first, second):
    return unit(first.vector) @ unit(second.vector)


def test_two_people_on_one_channel_get_the_vectors_that_they_get_alone(embed):
    mixed = embed(hiss(CALLER + CALLEE))
    assert places(mixed) == [(1, near(ASKS)), (1, near(ANSWERS))]
    assert mixed.ids == ["a.wav#1", "a.wav#2"]
    for found, side in zip(mixed.utterances, (CALLER, CALLEE), strict=True):
        (alone,) = embed(hiss(side)).utterances
        assert cosine(found, alone) > 0.97


def test_one_side_of_a_call_may_have_two_people(embed):
    left = hiss(CALLER + speaks(1, ANSWERS[:1]))
    found = embed(left, hiss(speaks(2, ANSWERS[1:]), seed=1))
    assert places(found) == [(1, near(ASKS)), (1, near(ANSWERS[:1])), (2, near(ANSWERS[1:]))]


@pytest.mark.parametrize(
    ("rate", "subtype", "gain"), [(8000, "PCM_16", 3), (44100, "PCM_24", 0.01), (RATE, "FLOAT", 1)]
)
def test_rate_depth_and_level_leave_the_voice_the_same(embed, rate, subtype, gain):
    (plain,) = embed(hiss(CALLER)).utterances
    samples = gain * soxr.resample(hiss(CALLER), RATE, rate)
    (other,) = embed(samples, rate=rate, subtype=subtype).utterances
    assert cosine(plain, other) > 0.95


def test_given_turns_replace_diarization_and_find_their_channel(embed):
    sides = hiss(CALLER), hiss(CALLEE, seed=1)
    stated = {"callee": ANSWERS, "caller": [*ASKS, (40, 50)], "grunt": [(2, 2.2)]}
    given = [Voice(1, np.array(turns, float), label) for label, turns in stated.items()]
    found = embed(*sides, given=given)
    assert places(found) == [(2, near(ANSWERS)), (1, near(ASKS))]
    assert [one.label for one in found.utterances] == ["callee", "caller"]
    assert found.remarks == ("grunt is left out: only 0.20 s of speech",)
    assert cosine(found.utterances[0], embed(*sides).utterances[1]) > 0.97


def test_what_is_left_out_is_nobodys(embed):
    found = embed(hiss(CALLER + CALLEE), left_out=[Voice(1, np.array([[7.2, 14.8], [21.2, 28]]))])
    assert places(found) == [(1, near(ASKS))]
    assert cosine(found.utterances[0], embed(hiss(CALLER)).utterances[0]) > 0.97


def test_a_conversation_too_long_to_keep_gives_the_same_voices(embed, monkeypatch):
    talk = hiss(np.tile(CALLER + CALLEE, 3))
    kept = embed(talk).utterances
    monkeypatch.setattr(decoding, "_KEPT_SAMPLES", RATE)
    streamed = embed(talk).utterances
    assert [len(one.turns) for one in streamed] == [6, 6]
    np.testing.assert_array_equal([one.vector for one in streamed], [one.vector for one in kept])
