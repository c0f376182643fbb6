import json
from dataclasses import asdict

import numpy as np
import pytest
import soxr

from graphmine.embedding.tv.augmentation import CODECS, through_codec
from graphmine.embedding.tv.background import WHOLE, GuidedUbm
from graphmine.embedding.tv.features import FrontEnd
from graphmine.embedding.tv.gmm import Gmm
from graphmine.embedding.tv.model import FORMAT, PACKAGED, TvModel
from graphmine.errors import GraphmineError
from tests.audio.sounds import RATE, hiss, talk


def speech(pitch, seed, seconds=5):
    return soxr.resample(hiss(talk(seconds, pitch, seed)), RATE, 8000).astype(np.float32)


@pytest.fixture(scope="module")
def model():
    return TvModel.packaged()


def test_the_packaged_model_is_small_and_tells_voices_apart(model):
    assert PACKAGED.stat().st_size <= 10_000_000
    low, again, high = (model.embed(speech(*voice)) for voice in [(100, 0), (100, 1), (230, 2)])
    assert low.shape == (model.dimensions,)
    assert low @ again > low @ high + 0.2


def test_a_vector_outlasts_the_level_and_a_codec(model):
    samples = speech(120, 0)
    vector = model.embed(samples)
    assert model.embed(samples / 10) @ vector > 0.999
    for seed in range(3 * len(CODECS)):
        assert model.embed(through_codec(samples, 8000, np.random.default_rng(seed))) @ vector > 0.6


def test_windows_follow_a_change_of_voice(model):
    samples = np.concatenate([speech(100, 0), speech(230, 1)])
    starts = np.arange(10.0)
    whole, rough = model.embed_windows(samples, np.column_stack([starts, starts + 1]))
    assert np.allclose(whole, model.embed(samples), atol=1e-6)
    leaning = rough @ (model.embed(speech(100, 2)) - model.embed(speech(230, 3)))
    assert leaning[:5].min() > leaning[5:].max()
    assert model.embed_windows(samples, np.empty((0, 2)))[1].shape == (0, model.dimensions)
    assert np.isfinite(model.embed_windows(samples, np.array([[9.995, 10]]))[1]).all()


def test_guided_statistics_are_centred_and_white():
    rng = np.random.default_rng(0)
    front_end = FrontEnd(cepstra=3, deltas=0, context=10**6)
    side = rng.choice([-8.0, 8.0], (20_000, 1))
    noise = rng.standard_normal((20_000, 4)) @ (np.eye(4) + 0.2)
    frames = (side * [1, 0, 0.05, 0] + noise).astype(np.float32)
    gmm = Gmm(np.full(2, 0.5), np.array([[-8.0], [8.0]]), np.ones((2, 1)))
    ubm = GuidedUbm.fit(front_end, 1, gmm, [(front_end.coarse(frames, 1), frames)])

    counts, sums = ubm.statistics(frames, [slice(row, row + 1) for row in range(2000)])

    assert counts[:, 1] == pytest.approx(side[:2000, 0] / 16 + 0.5, abs=1e-3)
    assert np.cov(sums.sum(axis=1).T) == pytest.approx(np.eye(4), abs=0.1)
    assert np.abs(ubm.statistics(frames, WHOLE)[1] / 10_000).max() < 0.02


def test_saving_keeps_the_checksum_and_the_vectors(model, tmp_path):
    model.save(tmp_path / "copy.npz")
    copy = TvModel.load(tmp_path / "copy.npz")
    assert copy.checksum == model.checksum
    assert np.array_equal(copy.embed(speech(120, 0)), model.embed(speech(120, 0)))


@pytest.mark.parametrize(
    "change",
    [
        {"format": np.array("other")},
        {"fusion": np.array([print], object)},
        {"0.subspace": np.zeros((2, 2, 2))},
        {"0.mean": np.zeros(3)},
        {"0.centres": np.array(np.nan)},
        {"systems": np.array(0)},
    ],
)
def test_a_pickle_or_a_damaged_model_is_refused(change, tmp_path):
    np.savez(tmp_path / "bad.npz", **dict(np.load(PACKAGED)) | change)
    with pytest.raises(GraphmineError, match=r"bad.npz is not a TV model"):
        TvModel.load(tmp_path / "bad.npz")


@pytest.mark.filterwarnings("ignore")
def test_a_model_with_random_damage_is_read_or_refused(tmp_path):
    settings = json.dumps(asdict(front_end := FrontEnd()))
    size, rng = front_end.dimensions, np.random.default_rng(0)
    system = {"weights": [1.0], "means": np.zeros((1, size)), "variances": np.ones((1, size))}
    system |= {"front_end": settings, "subspace": rng.random((1, size, 2))}
    system |= {"mean": np.zeros(2), "projection": np.eye(2)}
    arrays = {"format": FORMAT, "systems": 1, "fusion": np.eye(2)}
    arrays |= {f"0.{name}": value for name, value in system.items()}
    np.savez_compressed(path := tmp_path / "model.npz", **arrays)
    TvModel.load(path)
    whole, refused = path.read_bytes(), 0
    for _ in range(400):
        data = bytearray(whole)
        data[rng.integers(len(data))] = rng.integers(256)
        path.write_bytes(data)
        try:
            TvModel.load(path)
        except GraphmineError:
            refused += 1
    assert refused
