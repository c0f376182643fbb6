import numpy as np
import pytest
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter

from graphmine.audio import decoding
from graphmine.audio.decoding import Sound
from graphmine.audio.fingerprints import LIVELY, fingerprint
from graphmine.audio.repeats import Repeats
from graphmine.audio.replays import find_replays
from graphmine.demo.calls import write_call
from tests.audio.sounds import RATE, encode, hiss, save, talk

PROMPT = talk(4, 200, seed=99)


def call(seed, before=0, prompt=PROMPT):
    """The prompt at `before` seconds and a bit, over the call's own line."""
    own = talk(8, 100 + 7 * seed, seed)
    at = before * RATE + 37 * seed
    samples = np.concatenate([own[:at], prompt, own[at:]])
    return hiss(lfilter([1, 0.1 * (seed % 7 - 3)], [1], samples), 20, seed) * (1 + seed % 3)


@pytest.fixture
def codes(tmp_path):
    return lambda *channels, **options: fingerprint(
        Sound(save(tmp_path / "a.wav", *channels, **options))
    )


def spans(found):
    return {i: [(v.channel, *t) for v in own for t in v.turns.round()] for i, own in found.items()}


def test_a_prompt_in_four_calls_is_found_and_in_three_is_not(codes):
    calls = [codes(call(n, n)) for n in range(4)] + [codes(hiss(talk(8, seed=50)))]
    assert spans(find_replays(calls)) == {n: [(1, n, n + 4)] for n in range(4)}
    assert find_replays(calls[1:]) == {}


def test_a_later_call_reveals_it_in_the_earlier_ones_once(codes):
    calls = [codes(call(n, 2)) for n in range(5)]
    found = find_replays(calls[:4], [[], [], []])
    assert spans(found) == {n: [(1, 2, 6)] for n in range(4)}
    assert spans(find_replays(calls, list(found.values()))) == {4: [(1, 2, 6)]}


def test_it_is_found_on_a_channel_of_its_own_and_as_a_whole_file(codes):
    calls = [codes(hiss(talk(4, seed=n), seed=n), hiss(PROMPT, seed=n + 9)) for n in range(4)]
    found = spans(find_replays([*calls, codes(PROMPT)]))
    assert found == {n: [(2, 0, 4)] for n in range(4)} | {4: [(1, 0, 4)]}


def test_copies_excerpts_and_one_quotation_are_no_replay(codes, tmp_path):
    original = hiss(talk(12, seed=1))
    copies = [
        codes(original),
        codes(0.01 * original, original, subtype="FLOAT"),
        codes(soxr.resample(original, RATE, 8000), rate=8000, subtype="ULAW"),
        fingerprint(Sound(encode(tmp_path / "a.mp3", original, "libmp3lame"))),
        codes(np.delete(original, slice(5 * RATE, 6 * RATE))),
        *(codes(hiss(original, 3, seed)) for seed in range(1, 5)),
        *(codes(original[start * RATE : 8 * RATE]) for start in (1, 2, 3)),
        *(codes(call(2, 3, original[2 * RATE : 7 * RATE]), subtype=s) for s in ("FLOAT", "ALAW")),
    ]
    assert find_replays(copies) == {}
    assert find_replays(copies[::-1]) == {}
    assert find_replays(copies, [[]] * (len(copies) - 1)) == {}


def test_the_same_voices_saying_the_same_syllables_are_no_replay(tmp_path):
    files = (write_call(tmp_path / f"{seed}.wav", (0, 1), seed) for seed in range(20))
    assert find_replays([fingerprint(Sound(file)) for file in files]) == {}


def test_silence_and_steady_noise_are_not_lively(codes):
    assert not codes(np.zeros(RATE)).any()
    assert np.mean(codes(hiss(np.zeros(20 * RATE))) >= LIVELY) < 0.05
    assert np.mean(codes(hiss(PROMPT)) >= LIVELY) > 0.5
    assert find_replays([codes(np.zeros(n)) for n in (5, 500, RATE, RATE)]) == {}


def test_the_codes_do_not_depend_on_the_blocks(codes, monkeypatch):
    whole = codes(call(1), rate=8000)
    monkeypatch.setattr(decoding, "_BLOCK_FRAMES", 333)
    assert np.mean(codes(call(1), rate=8000) == whole) > 0.99


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 200), st.integers(0, 200), st.integers(50, 100), st.integers(0, 99))
def test_a_planted_stretch_is_found_at_its_place(first, second, length, seed):
    codes = np.random.default_rng(seed).integers(LIVELY, 2 * LIVELY, 600, np.uint32)
    codes[300 + second :][:length] = codes[first:][:length]
    repeats = Repeats(codes, np.array([0, 300, 600]), np.arange(2))
    ((channel, other, start, end, shift),) = repeats.find(np.array([0]))
    assert (channel, other, shift) == (0, 1, 300 + second - first)
    assert first - 3 <= start <= first and first + length <= end <= first + length + 3
