"""`score AUDIO`, `fuse` and `match`, as a user runs them."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from graphmine.cli.app import app
from graphmine.demo.calls import write_call
from graphmine.errors import GraphmineError

NAMES = [f"s{voice}/{take}.wav" for voice in range(4) for take in range(2)]


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def score(options, trials=None, audio="audio"):
    if trials:
        Path("some").write_text("\n".join(trials))
    run(f"score {audio} {'some' if trials else 'trials'} -o scores {options}")
    return np.loadtxt("scores", usecols=2, ndmin=1, comments=None)


def figures(scores):
    return json.loads(run(f"evaluate {scores} trials --format json").stdout)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("codebooks")
    for seed, name in enumerate(NAMES):
        write_call(folder / "audio" / name, [int(name[1])], seed, seconds=5)
    write_call(folder / "audio" / "call.wav", [0, 1], 50, seconds=5)
    (folder / "audio" / "empty.wav").touch()
    for voice in range(10):
        write_call(folder / "cohort" / f"{voice}.wav", [10 + voice, 30 + voice], voice, seconds=2)
    trials = (f"{int(a[1] == b[1])} {a} {b}\n" for a, b in combinations(NAMES, 2))
    (folder / "trials").write_text("".join(trials))
    return folder


@pytest.fixture(autouse=True)
def inside(folder, monkeypatch):
    monkeypatch.chdir(folder)


@pytest.mark.parametrize(
    "method", ["mcs", "hybrid", "gmm", "vq --size 32", "hybrid --cohort cohort"]
)
def test_each_method_tells_the_voices_apart(method):
    score(f"--method {method}")
    assert figures("scores")["eer"] < 5


def test_a_score_does_not_depend_on_the_list_or_on_how_a_side_is_spelt():
    options = "--method hybrid --cohort cohort"
    first = score(options)[0]
    again = score(options, ["s0/1 s0/0.wav#1", "s0/0 call.wav#1", "s0/0 call:b", "s0/1 s0/0"])
    assert again[0] == again[3] == first and again[1] > again[2]


def test_a_small_folder_gives_raw_distances_that_match_agrees_with():
    result = run("score audio trials -o scores --method hybrid")
    assert "the scores are raw" in result.stderr and "empty.wav" in result.stderr
    for pairing in "anchored", "free":
        options = f"--pairing {pairing} --size 32"
        found = json.loads(
            run(f"match audio/s0/0.wav audio/call.wav#2 {options} --format json").stdout
        )
        assert found["d_mcs"] == 1 - len(found["pairs"]) / 32 == 1 - found["common_subgraph"] / 32
        for method, key in ("hybrid", "hybrid"), ("mcs", "d_mcs"):
            (scored,) = score(f"--method {method} {options}", ["s0/0.wav call.wav#2"])
            assert scored == pytest.approx(-found[key], rel=1e-5, abs=1e-6)


def test_match_draws_the_pairing():
    Path("$a$.wav").write_bytes(Path("audio/s0/0.wav").read_bytes())
    result = run("match $a$.wav audio/s0/0.wav --plot pairing.svg")
    assert result.stdout.split()[-4:] == ["64", "64", "0.000", "0.000"]
    assert "64 of 64 codewords paired" in Path("pairing.svg").read_text()


@pytest.mark.parametrize("method", ["score", "rank", "vote"])
def test_fused_scores_are_joined_by_trial_and_can_be_evaluated(method):
    Path("one").write_text("a x 3\nb x 1\nc x 0\n")
    Path("other").write_text("c x 10\nb x 20\na x 30\n")
    Path("key").write_text("a x target\nb x nontarget\nc x nontarget\n")
    run(f"fuse one other -o fused --method {method}")
    assert [line[0] for line in Path("fused").read_text().splitlines()] == list("abc")
    assert json.loads(run("evaluate fused key --format json").stdout)["identification_error"] == 0
    Path("other").write_text("c x 10\na x 30\n")
    with pytest.raises(GraphmineError, match="has the trial 'b' 'x'"):
        run("fuse one other -o fused")


@pytest.mark.parametrize(
    ("options", "trial", "message"),
    [
        ("--method gmm", "s0/0.wav gone.wav", "line 1: 'gone.wav' is not one recording"),
        ("--method gmm", "s0/0.wav call.wav", "several voices. Name call.wav#1 or call.wav#2"),
        ("--method gmm", "s0/0.wav s0/1.wav#2", "no speech on channel 2"),
        ("--method vq", "s0/0.wav empty.wav", "line 1: empty.wav: the file is empty"),
        ("--method vq --size 50", "s0/0 s0/1", "--size is one of"),
        ("--method mcs --pairing free --size 999", "s0/0 s0/1", "from 10 to 256"),
        ("--method vq --cohort audio/s0", "s0/0 s0/1", "has 2 voices"),
        ("--method gmm --pairing free", "s0/0 s0/1", "takes no --pairing"),
        ("--method hybrid --features f.csv", "s0/0 s0/1", "takes no --features"),
        ("--method cosine --size 32", "s0/0 s0/1", "takes no --size"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(options, trial, message):
    with pytest.raises(GraphmineError, match=message):
        score(options, [trial])
