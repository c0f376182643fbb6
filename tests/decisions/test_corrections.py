import json
import shlex

import numpy as np
import pytest

from graphmine import GraphmineError
from graphmine.formats.vectors import VectorSet, read_vectors, write_vectors
from graphmine.scoring.measures import b_cubed


def test_decisions_outlast_new_batches(mined, who, vector_file, command):
    first = who()
    command("name", first["a1"], "Ann", "--role", "agent")
    command("merge", first["c1"], first["d1"])
    command("split", "Ann", "a4")
    command("ignore", first["e1"])
    said = command("mine", vector_file(["a5", "c5", "e5", "f1", "f2"], "more.npz"))
    now = who()
    assert now["a1"] == now["a3"] == first["a1"] != now["a4"]
    assert now["c1"] == now["d4"] == now["c5"] == first["c1"]
    assert set(who("name")[["a1", "a2", "a3"]]) == {"Ann"}
    assert f"New speakers: {now['f1']}\n" in said
    assert first["e1"] not in said
    marks = mined.query("MATCH (s:Speaker) RETURN s.id AS id, s.role AS role, s.ignored AS ignored")
    marks = marks.set_index("id")
    assert marks["role"].dropna().to_dict() == {first["a1"]: "agent"}
    assert marks["ignored"].dropna().to_dict() == {first["e1"]: True}
    assert mined.name(first["d1"], "Cy").speakers == [first["c1"]]
    assert f"Heard again: Cy ({first['c1']})" in command("mine", vector_file(["d5"], "last.npz"))


def test_no_run_joins_two_named_people(mined, who, vector_file):
    mined.split(who()["a1"], "a3", "a4")
    mined.name(who()["a1"], "Ann")
    mined.name(who()["a3"], "Twin")
    mined.undo(1)
    mined.mine(vector_file([f"a{n}" for n in range(5, 15)], "more.npz"))
    assert who("name")[["a1", "a2", "a3"]].tolist() == ["Ann", "Ann", "Twin"]


def test_contradictions_are_refused_with_the_reason(mined, who, snapshot):
    a, b, c, d, e = who()[["a1", "b1", "c1", "d1", "e1"]]
    mined.name(a, "Ann")
    mined.name(c, "Cy")
    mined.merge(b, d)
    mined.apart(c, e)
    before = snapshot()
    for refused, reason in [
        (lambda: mined.merge("Ann", "Cy"), "two named people"),
        (lambda: mined.merge(a, b), "two sides of one"),
        (lambda: mined.merge(e, c), "decision 4 says that they are different"),
        (lambda: mined.split(b, "d1", "d2", "d3", "d4"), "one person by decision 3"),
        (lambda: mined.name(e, "Ann"), "decision 1 gave the name"),
        (lambda: mined.name(e, "s12"), "like a speaker's id"),
        (lambda: mined.merge(b, d), "one speaker already"),
        (lambda: mined.split(a, "b2"), "has no utterance b2"),
        (lambda: mined.split(a, "a1", "a2", "a3", "a4"), "not all"),
        (lambda: mined.undo(9), "no decision 9"),
    ]:
        with pytest.raises(GraphmineError, match=reason):
            refused()
    assert snapshot() == before


def test_undo_takes_each_decision_back(mined, who):
    first = who()
    mined.name(first["a1"], "Ann")
    mined.name("Ann", "Anne")
    mined.merge(first["c1"], first["d1"])
    mined.split("Anne", "a4")
    mined.name(who()["a4"], "Bo")
    with pytest.raises(GraphmineError, match="Undo 5 first"):
        mined.undo(4)
    for _ in range(4):
        mined.undo()
    assert who().equals(first)
    assert who("name")["a4"] == "Ann"
    assert mined.decisions()["state"].tolist() == ["in force"] + ["undone"] * 4
    mined.undo()
    assert who("name").isna().all()


def test_a_name_is_plain_text(mined, who, command):
    names = ["O'Brien", "<b>x</b>", "=1+1", "a}) DETACH DELETE n //", "\x1b[2Jwiped"]
    for speaker, name in zip(who().unique(), names, strict=True):
        assert "\x1b" not in command("name", speaker, name)
    assert [row["name"] for row in json.loads(command("decisions", "--format", "json"))] == names
    assert set(who("name")) == set(names)
    assert ",=1+1" not in command("decisions", "--format", "csv")


def test_a_name_changed_in_cypher_lasts(mined, who, vector_file):
    mined.name(who()["a1"], "Ann")
    mined.query("MATCH (s:Speaker {name: 'Ann'}) SET s.name = 'Ann B'", write=True)
    mined.mine(vector_file(["a5"], "more.npz"))
    assert who("name")["a5"] == "Ann B"


def test_new_vectors_keep_the_decisions(mined, who, tmp_path):
    mined.name(who()["a1"], "Ann")
    mined.merge("Ann", who()["c1"])
    first, old = who(), read_vectors(tmp_path / "vectors.npz")
    write_vectors(tmp_path / "short.npz", VectorSet(old.ids[1:], old.vectors[1:, :96]))
    with pytest.raises(GraphmineError, match="no usable vector for a1"):
        mined.reembed(tmp_path / "short.npz")
    write_vectors(tmp_path / "new.npz", VectorSet(old.ids, old.vectors[:, :96]))
    mined.reembed(tmp_path / "new.npz")
    assert "96 dimensions" in mined.status()["embedder"]
    assert who().equals(first)
    assert who("name")["c1"] == "Ann"


def write_voices(path, rows, noise):
    """Forty speakers of six utterances each. An id is the speaker, a dash and the row."""
    rng = np.random.default_rng(0)
    speakers = rng.permutation(np.arange(240) // 6)
    vectors = rng.standard_normal((40, 64))[speakers] + noise * rng.standard_normal((240, 64))
    write_vectors(path, VectorSet([f"{speakers[r]}-{r}" for r in rows], vectors[rows]))
    return path


def test_three_batches_give_the_speakers_of_one_and_keep_a_name(workspace, who, tmp_path):
    from graphmine import SpeakerMiner

    for start in (0, 80, 160):
        workspace.mine(write_voices(tmp_path / "batch.npz", range(start, start + 80), 0.6))
        if not start:
            named = who().index[0]
            speaker = workspace.name(who()[named], "Ann").speakers[0]
    whole = read_vectors(write_voices(tmp_path / "whole.npz", range(240), 0.6))
    truth = np.array([id.split("-")[0] for id in whole.ids])
    at_once = b_cubed(truth, SpeakerMiner().fit_predict(whole.vectors)).f
    assert b_cubed(truth, who()[whole.ids]).f >= at_once - 0.01
    assert who()[named] == speaker
    assert (who("name")[whole.ids] == "Ann").tolist() == (truth == named.split("-")[0]).tolist()


def test_review_answers_mend_errors_and_do_not_come_back(workspace, who, tmp_path, command):
    def person(id):
        return id.split("-")[0]

    def questions():
        items = workspace.review(None)
        return set(zip(items["speaker"], items["other"], strict=True))

    workspace.mine(write_voices(tmp_path / "hard.npz", range(240), 1.15))
    before, answered = b_cubed(who().index.map(person), who()).f, set()
    assert "yes:" in command("review", "--limit", 1)
    for _ in range(5):
        (item,) = json.loads(command("review", "--limit", 1, "--format", "json"))
        same = person(item["utterance"]) == person(item["other_utterance"])
        command(*shlex.split(item["yes" if same else "no"])[1:])
        answered.add((item["speaker"], item["other"]))
        assert not answered & questions()
    assert b_cubed(who().index.map(person), who()).f > before


@pytest.mark.parametrize("step", ["retire_speakers", "write_assignments", "write_contacts"])
@pytest.mark.parametrize("sides", [("c1", "d1"), ("d1", "c1")])
def test_a_stopped_merge_is_finished_without_mining(mined, who, messages, monkeypatch, step, sides):
    before = who()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(f"graphmine.store.answers.{step}", lambda *_: 1 / 0)
        mined.merge(*before[list(sides)])
    mined.mine()
    assert not any("Ranking" in message for message in messages)
    assert who().equals(before.replace(before[sides[1]], before[sides[0]]))
