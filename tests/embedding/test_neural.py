import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnx.reference import ReferenceEvaluator

from graphmine.embedding.choice import load_embedder
from graphmine.embedding.filterbank import log_mel
from graphmine.errors import GraphmineError
from tests.audio.sounds import RATE, hiss, talk
from tests.embedding.onnx_models import kaldi_banks, pooling_model, spread_model


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    st.integers(400, 50_000),
    st.sampled_from([(16000, 80, 20, 0), (8000, 24, 200, 3500), (8000, 40, 20, 0)]),
    st.sampled_from(["povey", "hamming"]),
    st.sampled_from([0, 1e-4, 1, 32768]),
)
def test_filter_banks_equal_kaldis(size, layout, window, scale):
    rate, bins, *band = layout
    samples = (scale * np.random.default_rng(size).normal(0.1, 0.1, size)).astype(np.float32)
    expected = kaldi_banks(samples, rate, bins, window, *band)
    np.testing.assert_allclose(log_mel(samples, rate, bins, window, *band), expected, atol=5e-3)


@pytest.mark.parametrize(
    ("options", "window", "scale"),
    [
        ({"name": "feats"}, "hamming", 32768),
        ({"name": "feature"}, "povey", 1),
        ({"name": "feats", "framework": "3d-speaker"}, "povey", 1),
        ({"name": "x", "framework": "wespeaker", "sample_rate": "8000"}, "hamming", 32768),
    ],
)
def test_each_family_gets_its_own_front_end(tmp_path, options, window, scale):
    embedder = load_embedder(str(spread_model(tmp_path / "m.onnx", **options)))
    # So quiet that the floor under the logarithm shows whether the samples were scaled.
    speech = (0.01 * hiss(talk(2))).astype(np.float32)
    banks = kaldi_banks(speech * scale, int(options.get("sample_rate", RATE)), 80, window)
    expected = np.linalg.norm(banks - banks.mean(axis=0), axis=0)
    assert embedder.dimensions == 80
    np.testing.assert_allclose(embedder.embed(speech), expected, rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "x"}, "front end .* is unknown"),
        ({"framework": "nemo"}, "front end .* is unknown"),
        ({"shape": ("batch", "samples")}, "does not take filter banks"),
        ({"shape": ("batch", 80, "frames")}, "does not take filter banks"),
    ],
)
def test_a_model_of_another_kind_is_refused(tmp_path, options, message):
    with pytest.raises(GraphmineError, match=message):
        load_embedder(str(spread_model(tmp_path / "m.onnx", **options)))


def test_one_pass_gives_the_models_own_vector_and_pools_each_window(tmp_path):
    path = pooling_model(tmp_path / "m.onnx")
    speech = hiss(talk(3)).astype(np.float32)
    whole, halves = load_embedder(str(path)).embed_windows(speech, np.array([[0, 1.5], [1.5, 3]]))
    banks = kaldi_banks(speech * 32768, RATE, 80, "hamming")
    feats = (banks - banks.mean(axis=0))[None]
    frames, expected = ReferenceEvaluator(str(path)).run(["frames", "embs"], {"feats": feats})
    np.testing.assert_allclose(whole, expected[0], atol=1e-3)
    np.testing.assert_allclose(halves, frames.reshape(64, 2, -1).mean(axis=2).T, atol=1e-3)


def test_a_cut_or_missing_model_is_named(tmp_path):
    os.truncate(spread_model(tmp_path / "m.onnx"), 40)
    with pytest.raises(GraphmineError, match=r"m\.onnx is not a whole ONNX model"):
        load_embedder(str(tmp_path / "m.onnx"))
    with pytest.raises(GraphmineError, match="no model file nueral"):
        load_embedder("nueral")


def test_a_gpu_is_asked_for_first_and_telemetry_is_off(tmp_path, monkeypatch):
    path = str(spread_model(tmp_path / "m.onnx"))
    load_embedder(path)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
    import onnxruntime

    real, asked = onnxruntime.InferenceSession, []

    def session(path, options, providers):
        asked.extend(providers)
        return real(path, options, providers=["CPUExecutionProvider"])

    offered = ["AzureExecutionProvider", "CPUExecutionProvider", "CUDAExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: offered)
    monkeypatch.setattr(onnxruntime, "InferenceSession", session)
    load_embedder(path)
    assert asked == ["CUDAExecutionProvider", "CPUExecutionProvider"]
