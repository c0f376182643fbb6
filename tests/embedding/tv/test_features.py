import kaldi_native_fbank as kaldi
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm, rankdata

from graphmine.embedding.tv.features import FrontEnd, Normalisation, delta
from graphmine.embedding.tv.normalisation import subtract_mean, warp
from tests.audio.sounds import hiss, talk

SPEECH = hiss(talk(8)).astype(np.float32)[::2]


@pytest.mark.parametrize(("cepstra", "milliseconds", "filters"), [(19, 25, 24), (12, 30, 27)])
def test_cepstra_equal_kaldis(cepstra, milliseconds, filters):
    options = kaldi.MfccOptions()
    options.num_ceps, options.cepstral_lifter = cepstra + 1, 0
    frame, mel = options.frame_opts, options.mel_opts
    frame.samp_freq, frame.dither, frame.window_type = 8000, 0, "hamming"
    frame.frame_length_ms = milliseconds
    mel.num_bins, mel.low_freq, mel.high_freq = filters, 100, 3800
    oracle = kaldi.OnlineMfcc(options)
    oracle.accept_waveform(8000, (SPEECH * 32768).tolist())
    expected = np.array([oracle.get_frame(row) for row in range(oracle.num_frames_ready)])
    front_end = FrontEnd(
        milliseconds=milliseconds,
        filters=filters,
        cepstra=cepstra,
        energy=False,
        deltas=0,
        normalisation=Normalisation.none,
    )
    np.testing.assert_allclose(front_end(SPEECH), expected[:, 1:], atol=5e-3)


def test_the_papers_features_are_sixty_and_near_standard_normal():
    frames = FrontEnd()(SPEECH)
    assert frames.shape == (798, 60)
    assert np.abs(frames.mean(axis=0)).max() < 0.2
    assert np.abs(frames.std(axis=0) - 1).max() < 0.15


def test_less_than_a_window_gives_no_frames():
    assert FrontEnd()(SPEECH[:100]).shape == (0, 60)


def test_deltas_are_the_slope():
    assert delta(3.0 * np.arange(9)[:, None])[2:-2] == pytest.approx(3)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 60), st.integers(1, 40), st.integers(0, 999))
def test_normalisation_equals_its_definition(length, window, seed):
    frames = np.random.default_rng(seed).integers(0, 12, (length, 3)).astype(np.float32)
    warped, centred = warp(frames, window), subtract_mean(frames, window)
    size = min(window, length)
    for row in range(length):
        start = np.clip(row - size // 2, 0, length - size)
        around = frames[start : start + size]
        rank = rankdata(around, axis=0)[row - start]
        assert warped[row] == pytest.approx(norm.ppf((rank - 0.5) / size), abs=1e-5)
        assert centred[row] == pytest.approx(frames[row] - around.mean(axis=0), abs=1e-5)
