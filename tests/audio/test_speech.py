import tracemalloc

import numpy as np
import pytest
from scipy.signal import butter, fftconvolve, sosfilt

from graphmine.audio import decoding, speech
from graphmine.audio.decoding import Sound, UnusableAudioError
from graphmine.audio.speech import Voice, find_voices, read_speech, speech_pieces
from tests.audio.sounds import RATE, hiss, save, talk, track

ASKS, ANSWERS = [(1, 4), (9, 11)], [(5, 8), (12, 15)]
CALLER, CALLEE = track(16, ASKS), track(16, ANSWERS, pitch=210)
TIME = np.arange(16 * RATE) / RATE


@pytest.fixture
def heard(tmp_path):
    def turns_by_channel(*channels):
        sound = Sound(save(tmp_path / "a.wav", *channels, subtype="FLOAT"))
        return {voice.channel: voice.turns for voice in find_voices(sound)}

    return turns_by_channel


def near(turns):
    return pytest.approx(np.array(turns), abs=0.2)


def room(samples, seed):
    echo = np.random.default_rng(seed).standard_normal(RATE // 2) * np.exp(-17 * TIME[: RATE // 2])
    return samples + fftconvolve(samples, echo / np.linalg.norm(echo))[: len(samples)]


@pytest.mark.parametrize("snr", [5, 20, 60, np.inf])
@pytest.mark.parametrize("gain", [1e-3, 1, 32768])
def test_turns_are_found_at_any_level_and_noise(heard, snr, gain):
    assert heard(gain * hiss(CALLER, snr)) == {1: near(ASKS)}


def test_speech_with_no_pause_is_kept_whole(heard):
    assert heard(talk(5)) == {1: near([(0, 5)])}


def test_hum_and_an_offset_are_not_speech(heard):
    hum = 0.01 * np.sign(np.sin(2 * np.pi * 100 * TIME))
    assert heard(hiss(CALLER) + hum + 0.2) == {1: near(ASKS)}


def test_noise_that_changes_midway_is_followed(heard):
    samples = np.concatenate([hiss(track(45, ASKS), 40), hiss(track(45, ASKS), 15)])
    assert heard(samples) == {1: near([*ASKS, *np.add(ASKS, 45)])}


@pytest.mark.parametrize(
    "sound",
    [
        0 * TIME,
        hiss(0 * TIME, 0),
        hiss(0 * TIME, 0) * (TIME % 2 < 1),
        hiss(hiss(0 * TIME, 0) * (TIME % 2 < 1), seed=1),
        0.1 * np.sin(2 * np.pi * 440 * TIME),
        hiss(0.1 * (np.sin(2 * np.pi * 440 * TIME) + np.sin(2 * np.pi * 480 * TIME)) * (TIME < 2)),
        hiss(
            0.1
            * (np.sin(2 * np.pi * 697 * TIME) + np.sin(2 * np.pi * 1209 * TIME))
            * (TIME % 0.25 < 0.125)
        ),
        hiss(1.0 * (TIME % 0.25 == 0)),
    ],
    ids=["silence", "noise", "gated", "bursts", "tone", "ringing", "keys", "clicks"],
)
def test_other_sounds_are_not_speech(heard, sound):
    with pytest.raises(UnusableAudioError, match="no speech"):
        heard(sound)


@pytest.mark.parametrize("leak_db", [-np.inf, -35, -20, -8])
@pytest.mark.parametrize("delay", [0, 0.25])
@pytest.mark.parametrize("gain", [1, 0.1])
def test_each_side_of_a_call_is_free_of_the_others_crosstalk(heard, leak_db, delay, gain):
    left, right = (
        own + 10 ** (leak_db / 20) * np.roll(other, int(delay * RATE))
        for own, other in [(CALLER, CALLEE), (CALLEE, CALLER)]
    )
    found = heard(hiss(left, 50), gain * hiss(right, 50, seed=1))
    assert found == {1: near(ASKS), 2: near(ANSWERS)}


def test_two_people_who_talk_at_once_are_two_voices(heard):
    found = heard(hiss(talk(8)), hiss(talk(8, 210, seed=1), seed=1))
    assert [np.diff(turns).sum() > 7 for turns in found.values()] == [True, True]


@pytest.mark.parametrize(
    "other",
    [
        lambda mix: mix,
        lambda mix: -mix,
        lambda mix: 0 * mix,
        lambda mix: hiss(0 * mix, 10, seed=1),
        lambda mix: hiss(0.02 * mix, 50, seed=1),
        lambda mix: hiss(0.3 * np.roll(mix, RATE // 3), seed=1),
        lambda mix: 0.5 * room(mix, seed=1),
        lambda mix: sosfilt(butter(4, [300, 3400], "band", fs=RATE, output="sos"), mix),
    ],
    ids=["same", "inverted", "silent", "noise", "crosstalk", "echo", "room", "filtered"],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_channel_with_no_voice_of_its_own_makes_no_second_voice(heard, other, order):
    mix = hiss(CALLER + CALLEE, 45)
    (turns,) = heard(*[mix, other(mix)][::order]).values()
    assert turns == near(sorted(ASKS + ANSWERS))


def test_a_brief_guest_is_found_under_a_hosts_crosstalk(heard):
    host, guest = track(120, [(0, 70), (74, 120)]), track(120, [(71, 73)], pitch=210)
    found = heard(hiss(host, 50), hiss(guest + 0.1 * host, 50, seed=1))
    assert found == {1: near([(0, 70), (74, 120)]), 2: near([(71, 73)])}


def test_of_many_channels_those_with_their_own_voice_count(heard):
    found = heard(0 * TIME, hiss(CALLER), hiss(0.3 * CALLER), hiss(CALLEE))
    assert found == {2: near(ASKS), 4: near(ANSWERS)}


@pytest.mark.parametrize("samples", [talk(0.025), hiss(track(3, [(1, 1.3)]))])
def test_too_little_speech_is_refused(tmp_path, samples):
    with pytest.raises(UnusableAudioError, match="too short"):
        read_speech(save(tmp_path / "a.wav", samples), RATE)


def test_pieces_are_the_turns_in_equal_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(speech, "PIECE_SECONDS", 2)
    samples = hiss(CALLER)
    sound = Sound(save(tmp_path / "a.wav", samples, subtype="FLOAT"))
    list(sound)
    voices = [Voice(1, np.array([[1, 5.0], [8, 10]])), Voice(1, np.array([[6, 7.0]]))]
    pieces = sorted(speech_pieces(sound, voices, RATE), key=lambda piece: piece[0])
    assert [index for index, _ in pieces] == [0, 0, 0, 1]
    for (_, piece), (start, end) in zip(pieces, [(1, 3), (3, 5), (8, 10), (6, 7)], strict=True):
        cut = samples[start * RATE : end * RATE]
        np.testing.assert_allclose(piece, 0.05 * (cut - cut.mean()) / cut.std(), atol=1e-5)


def test_a_long_file_is_never_held_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "_KEPT_SAMPLES", RATE)
    peaks = []
    for repeats in (15, 45):
        sound = Sound(save(tmp_path / "a.wav", np.tile(hiss(CALLER + CALLEE), repeats)))
        tracemalloc.start()
        seconds = sum(len(p) for _, p in speech_pieces(sound, find_voices(sound), RATE)) / RATE
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert seconds == pytest.approx(11 * repeats, rel=0.05)
    assert peaks[1] - peaks[0] < 0.1 * 30 * CALLER.size * 4
