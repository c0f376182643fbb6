import os
import subprocess
import sys

import numpy as np
import pytest

from graphmine.audio.sources import content_hash, find_sources
from graphmine.embedding.choice import load_embedder
from graphmine.embedding.recordings import embed_recordings
from graphmine.formats.vectors import read_vectors
from tests.audio.sounds import hiss, save, talk, track
from tests.embedding.onnx_models import spread_model

CALLER, CALLEE = hiss(track(8, [(1, 3)])), hiss(track(8, [(4, 7)], 210), seed=1)


@pytest.fixture
def model(tmp_path):
    return spread_model(tmp_path / "m.onnx")


def embed(folder, output, model):
    command = [sys.executable, "-m", "graphmine", "embed", folder, "-o", output]
    return subprocess.run([*command, "--embedder", model], capture_output=True, text=True)


def vectors_of(path, model):
    (result,) = embed_recordings(find_sources([path]), load_embedder(str(model)))
    return [utterance.vector for utterance in result.utterances]


def test_bad_files_are_named_and_the_rest_get_the_vectors_they_get_alone(tmp_path, model):
    folder = tmp_path / "in"
    good = [
        save(folder / "call.wav", CALLER, CALLEE),
        save(folder / "grunt.wav", CALLER, hiss(track(8, [(5, 5.33)], 210), seed=1)),
        save(folder / "x/Müller.WAV", CALLEE),
    ]
    (folder / "empty.wav").touch()
    (folder / "text.wav").write_text("Minutes of the meeting\n" * 50)
    (folder / "link.wav").symlink_to("gone.wav")
    save(folder / "header.wav", np.zeros(0))
    save(folder / "brief.wav", talk(0.025))
    save(folder / "silence.wav", 0 * CALLER)
    os.truncate(save(folder / "cut.wav", CALLER), 100_000)

    run = embed(folder, tmp_path / "v.npz", model)

    assert (run.returncode, run.stdout) == (0, "")
    for line in [
        "empty.wav: the file is empty",
        "text.wav: not audio",
        "link.wav: cannot be read",
        "header.wav: the recording is empty",
        "brief.wav: too short",
        "silence.wav: no speech",
        "cut.wav: cut off",
        "grunt.wav: channel 2 is left out",
    ]:
        assert line in run.stderr
    written = read_vectors(tmp_path / "v.npz")
    assert written.ids == ["call.wav#1", "call.wav#2", "grunt.wav", "x/Müller.WAV"]
    assert (written.embedder, written.checksum) == ("m.onnx", content_hash(model))
    alone = [vector for path in good for vector in vectors_of(path, model)]
    np.testing.assert_array_equal(written.vectors, alone)


def test_no_usable_speech_fails_and_keeps_the_earlier_output(tmp_path, model):
    save(tmp_path / "in/silence.wav", 0 * CALLER)
    (tmp_path / "v.npz").write_text("earlier")
    run = embed(tmp_path / "in", tmp_path / "v.npz", model)
    assert run.returncode == 1
    assert "No file has usable speech" in run.stderr
    assert (tmp_path / "v.npz").read_text() == "earlier"


def test_level_and_a_doubled_or_silent_channel_do_not_change_the_vector(tmp_path, model):
    (plain,) = vectors_of(save(tmp_path / "a.wav", CALLER, subtype="FLOAT"), model)
    for channels in ([1e-3 * CALLER], [CALLER, CALLER], [0 * CALLER, CALLER]):
        (vector,) = vectors_of(save(tmp_path / "b.wav", *channels, subtype="FLOAT"), model)
        np.testing.assert_allclose(vector, plain, rtol=1e-4)
