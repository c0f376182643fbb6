"""`score`, `evaluate` and `train` on files, as a user runs them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from graphmine.cli.app import app
from graphmine.errors import GraphmineError
from graphmine.formats.models import read_model
from graphmine.scoring.measures import eer
from graphmine.scoring.trials import draw_pairs
from tests.relational.oracle import voices

METHODS = "graph", "paper", "snorm", "cosine"
ALONE = "--task recognition --background others.npz"
VECTORS, WHO = voices(240, 0, speakers=30, dimensions=64, noise=1.1)
OTHERS, _ = voices(150, 1, speakers=50, dimensions=64, noise=1.1)
PAIRS = draw_pairs(WHO, 300, 900)


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def save(name, vectors):
    np.savez(name, ids=[f"u{row}" for row in range(len(vectors))], vectors=vectors)


def write(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines))


def score(options="", trials="trials", vectors="v.npz"):
    run(f"score {vectors} {trials} -o scores {options}")
    return np.loadtxt("scores", usecols=2, ndmin=1)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("v.npz", VECTORS)
    save("others.npz", OTHERS)
    write("trials", (f"{int(y)} u{a} u{b}" for a, b, y in zip(*PAIRS, strict=True)))
    write("utt2spk", (f"u{row} s{who}" for row, who in enumerate(WHO)))


@pytest.mark.parametrize("task", ["", ALONE])
@pytest.mark.parametrize("method", METHODS)
def test_a_trial_scores_the_same_alone_in_a_batch_repeated_and_swapped(method, task):
    options = f"--method {method} {task}"
    batch = score(options)
    assert eer(batch, PAIRS.is_target) < 8
    a, b = PAIRS.first[5], PAIRS.second[5]
    write("few", [f"u{a} u{b}"] * 10 + [f"u{b} u{a}"])
    assert score(options, "few") == pytest.approx([batch[5]] * 11, abs=1e-4)
    assert Path("scores").read_text().splitlines()[-1].startswith(f"u{b} u{a} ")


@pytest.mark.parametrize("method", METHODS)
def test_recognition_does_not_depend_on_the_other_vectors(method):
    save("two.npz", VECTORS[:2])
    write("one", ["u0 u1"])
    alone, among = (score(f"--method {method} {ALONE}", "one", v) for v in ("two.npz", "v.npz"))
    assert alone == pytest.approx(among, abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_length_offset_and_precision_leave_the_quality(method):
    plain = eer(score(f"--method {method}"), PAIRS.is_target)
    lengths = np.random.default_rng(0).uniform(0.1, 50, (len(VECTORS), 1))
    for vectors in (VECTORS * lengths, VECTORS + 1, VECTORS.astype(np.float16)):
        save("v.npz", vectors)
        assert eer(score(f"--method {method}"), PAIRS.is_target) < plain + 0.7


@pytest.mark.parametrize("method", METHODS)
def test_unusable_vectors_are_named_and_score_zero(method):
    save("v.npz", np.vstack([np.full((1, 64), np.nan), np.zeros((1, 64)), VECTORS[2:]]))
    write("few", ["u0 u2", "u3 u1", "u2 u3"])
    assert "not finite: u0, u1" in run(f"score v.npz few -o scores --method {method}").stderr
    scores = np.loadtxt("scores", usecols=2)
    assert scores[:2].tolist() == [0, 0]
    assert 0 < abs(scores[2]) < np.inf


@pytest.mark.parametrize("method", METHODS)
def test_three_utterances_rank_the_true_pair_first(method):
    same, other = VECTORS[WHO[0] == WHO], VECTORS[WHO[0] != WHO]
    save("v.npz", np.vstack([same[:2], other[:1]]))
    write("few", ["u0 u1", "u0 u2", "u1 u2"])
    assert np.argmax(score(f"--method {method}", "few")) == 0


def test_snorm_is_equation_2_against_the_cohort():
    def about(vectors):
        moved = vectors - OTHERS.mean(axis=0)
        return moved / np.linalg.norm(moved, axis=1, keepdims=True)

    ours, cohort = about(VECTORS), about(VECTORS) @ about(OTHERS).T
    cosine = np.sum(ours[PAIRS.first] * ours[PAIRS.second], axis=1)
    expected = sum((cosine - cohort[s].mean(axis=1)) / cohort[s].std(axis=1) for s in PAIRS[:2])
    assert score("--method snorm --cohort others.npz") == pytest.approx(expected, abs=0.05)


def test_a_background_joins_the_graph_once():
    save("both.npz", np.vstack([VECTORS, OTHERS]))
    joined = score("--method paper", vectors="both.npz")
    for background in ("others.npz", "both.npz"):
        assert score(f"--method paper --background {background}") == pytest.approx(joined)


def test_a_model_of_several_utterances_is_their_mean():
    write("enrol", ["ann u0 u1 u2", "bob u3"])
    write("few", ["ann u9", "bob u9"])
    enrolled = score(f"--method cosine --enrol enrol {ALONE}", "few")
    save("v.npz", [VECTORS[:3].mean(axis=0), VECTORS[3], VECTORS[9]])
    write("few", ["u0 u2", "u1 u2"])
    assert enrolled == pytest.approx(score(f"--method cosine {ALONE}", "few"), abs=1e-5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("few -o s", "few, line 2: v.npz has no vector for 'nobody'"),
        ("trials -o s --background short.npz", "short.npz has 9 dimensions, not 64"),
        ("trials -o s --task recognition", "--background"),
        ("trials -o s --method cosine --features f.csv", "has no SVM"),
        ("trials -o s --model trials", "is not a model"),
        ("trials -o s --enrol few", "the model 'u0' needs nobody"),
        ("trials -o trials", "Name another output"),
    ],
)
def test_refusals_name_the_cause(options, message):
    write("few", ["u0 u1", "u0 nobody"])
    save("short.npz", OTHERS[:, :9])
    with pytest.raises(GraphmineError, match=message):
        run(f"score v.npz {options}")
    assert not Path("s").exists()


def test_each_group_has_its_svm_on_the_saved_features():
    sex = np.where(WHO % 2, "f", "m")
    write("groups.csv", ["utterance,gender", *(f"u{row},{g}" for row, g in enumerate(sex))])
    run("train svm v.npz utt2spk -o m.json --method paper --groups groups.csv")
    scores = score("--method paper --model m.json --groups groups.csv --features f.csv")
    saved, svms = pd.read_csv("f.csv"), read_model(Path("m.json")).svms["paper"]
    assert saved.shape == (len(scores), 138)
    groups = np.where(sex[PAIRS.first] == sex[PAIRS.second], sex[PAIRS.first], "")
    for group in ("f", "m", ""):
        expected = svms[group].mining.score(saved.iloc[groups == group, 2:].to_numpy())
        assert scores[groups == group] == pytest.approx(expected, abs=1e-3)
    assert not np.allclose(svms["f"].mining.weights, svms["m"].mining.weights)


def test_a_backend_and_svms_from_other_speakers_take_out_a_channel():
    def with_channel(vectors):
        noise = np.random.default_rng(len(vectors)).normal(size=vectors.shape)
        return vectors + 0.7 * noise * (np.arange(64) < 3)

    labelled, who = voices(400, 2, speakers=80, dimensions=64, noise=1.1)
    save("train.npz", with_channel(labelled))
    save("v.npz", with_channel(VECTORS))
    write("utt2spk", (f"u{row} s{speaker}" for row, speaker in enumerate(who)))
    run("train backend train.npz utt2spk -o m.json")
    run("train svm train.npz utt2spk --model m.json -o m.json")
    assert read_model(Path("m.json")).svms.keys() == {"graph", "paper"}
    plain = eer(score("--method cosine"), PAIRS.is_target)
    for method in METHODS:
        assert eer(score(f"--method {method} --model m.json"), PAIRS.is_target) < plain / 2


def test_evaluate_joins_scores_to_trials_by_their_ids():
    write("key", ["a x target", "b x nontarget", "a y nontarget", "b y target"])
    write("s", ["b y 0", "a y 1", "x b -1", "a x 2"])
    figures = json.loads(run("evaluate s key --format json --det det.png").stdout)
    assert [figures[name] for name in ("eer", "min_dcf", "identification_error")] == [50, 0.5, 50]
    assert figures["min_cllr"] == 0.5 < figures["cllr"]
    assert Path("det.png").read_bytes().startswith(b"\x89PNG")
    write("s", ["a x 2"])
    with pytest.raises(GraphmineError, match="key, line 2: s has no score for 'b' and 'x'"):
        run("evaluate s key")


def test_evaluate_counts_an_unassigned_utterance_as_its_own_speaker():
    write("found.csv", ["utterance,speaker,confidence", "a,1,0.9", "b,1,0.9", "c,,", "d,,"])
    write("truth", ["a x", "b x", "c y", "d y"])
    figures = json.loads(run("evaluate found.csv truth --format json").stdout)
    assert (figures["b_cubed_precision"], figures["b_cubed_recall"]) == (1, 0.75)
    assert figures["pairwise_f"] == pytest.approx(2 / 3)
