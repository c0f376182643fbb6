import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from graphmine.audio.sources import Source, find_sources
from graphmine.cli.app import app
from graphmine.embedding.tv.corpus import match_labels, read_corpus
from graphmine.embedding.tv.recipe import GUIDED, PAPER
from graphmine.embedding.tv.training import train_tv
from graphmine.errors import GraphmineError
from graphmine.formats.vectors import read_vectors
from graphmine.scoring.measures import eer
from tests.audio.sounds import hiss, save, talk, track

PITCHES = 90, 130, 180, 250


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    rows = ["path,speaker"]
    for split, takes in {"train": range(8), "test": range(8, 11)}.items():
        for pitch in PITCHES:
            for take in takes:
                name = f"{pitch}/{take}.wav"
                save(folder / split / name, hiss(np.pad(talk(3, pitch, pitch + take), 8000)))
                rows += [f"{name},p{pitch}"] if split == "train" else []
    (folder / "train" / "empty.wav").touch()
    (folder / "labels.csv").write_text("\n".join(rows))
    return folder


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.mark.parametrize(
    ("options", "labelled"),
    [(["--systems", 2], True), (["--systems", 1], False), (["--recipe", "paper"], True)],
)
def test_a_trained_model_tells_its_speakers_apart(folder, tmp_path, options, labelled):
    model, output = tmp_path / "tv.npz", tmp_path / "vectors.npz"
    labels = ["--labels", folder / "labels.csv"] if labelled else []
    sizes = ["--gaussians", 4, "--rank", 8]
    trained = run("train", "tv", folder / "train", "-o", model, *sizes, *options, *labels)
    assert "Left out empty.wav" in trained.stderr
    assert list(tmp_path.iterdir()) == [model]
    run("embed", folder / "test", "-o", output, "--embedder", model)
    found = read_vectors(output)
    speakers = np.array([name.split("/")[0] for name in found.ids])
    pairs = np.triu_indices(12, 1)
    same = (speakers[:, None] == speakers)[pairs]
    assert eer((found.vectors @ found.vectors.T)[pairs], same) < 25


def noises(count, speakers):
    rng = np.random.default_rng(0)
    return ((str(row % speakers), rng.standard_normal(8000, np.float32)) for row in range(count))


@pytest.mark.parametrize(
    ("count", "speakers", "message"),
    [(4, 1, "two speakers or more"), (4, 4, "each heard twice"), (8, 2, "--gaussians 15 --rank 4")],
)
def test_too_little_is_refused_with_the_way_on(count, speakers, message):
    with pytest.raises(GraphmineError, match=message):
        train_tv(noises(count, speakers), PAPER)


def test_memory_does_not_follow_the_hours():
    recipe = replace(
        GUIDED, systems=GUIDED.systems[1:2], gaussians=4, rank=2, iterations=1, copies=0
    )
    train_tv(noises(20, 5), recipe)  # Imports would count too.
    peaks = []
    for count in (300, 800):
        tracemalloc.start()
        train_tv(noises(count, 5), recipe)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    more_features = 500 * 98 * 60 * 4
    assert peaks[1] - peaks[0] < more_features / 4


def labels_from(text, tmp_path, said=None):
    sources = [Source(tmp_path / name, name) for name in ("x/1.wav", "y/1.wav", "y/007.flac")]
    (tmp_path / "labels.csv").write_text(text)
    return match_labels(tmp_path / "labels.csv", sources, ([] if said is None else said).append)


def test_labels_join_by_path_name_or_stem(tmp_path):
    said = []
    text = f"Speaker;File\n01;.\\x\\1.wav\nb;{tmp_path}/y/1.wav#2\nc;007\nd;gone.wav\n"
    assert labels_from(text, tmp_path, said) == {
        "x/1.wav": "01",
        "y/1.wav#2": "b",
        "y/007.flac": "c",
    }
    assert "gone.wav" in said[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("path,speaker\n1.wav,a", "1.wav fits several"),
        ("path,speaker\n./y/007.flac,a\ny/007.flac,b", "y/007.flac has two speakers"),
        ("path,speaker\ngone.wav,a", "No row"),
        ("path,speaker\n007,", "No row"),
    ],
)
def test_doubtful_labels_are_refused(text, message, tmp_path):
    with pytest.raises(GraphmineError, match=message):
        labels_from(text, tmp_path)


def test_one_label_never_covers_both_sides_of_a_call(tmp_path):
    save(tmp_path / "a.wav", hiss(track(8, [(1, 3)])), hiss(track(8, [(4, 7)], 210), seed=1))
    said = []
    pieces = read_corpus(find_sources([tmp_path]), {"a.wav": "Ann"}, 8000, said.append)
    assert len({speaker for speaker, _ in pieces}) == 2
    assert "a.wav#1, a.wav#2" in said[0]
