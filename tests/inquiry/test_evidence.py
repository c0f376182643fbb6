import json
import shutil

import numpy as np
import pandas as pd
import pytest

from graphmine import GraphmineError
from graphmine.demo.calls import write_call
from graphmine.formats.vectors import VectorSet, write_vectors

IDS = [f"{speaker}{n}" for speaker in "abcdefgh" for n in range(5)]


def answers(found):
    return found[found["rank"] == 1].set_index("voice")["speaker"].fillna("nobody").to_dict()


def test_search_by_vector(workspace, vector_file, command, tmp_path):
    workspace.mine(vector_file(IDS))
    sought = vector_file(["c9", "z9"], "sought.npz")
    found = workspace.search(sought)
    assert answers(found) == {"c9": "S3", "z9": "nobody"}
    assert found.loc[found["rank"] == 1, "probability"].min() > 0.9
    assert "nobody here" in command("search", sought, "--limit", 1)
    shutil.rmtree(workspace.folder.cache)
    pd.testing.assert_frame_equal(workspace.search(sought), found)
    workspace.mine(vector_file(["z1", "z2"], "later.npz"))
    assert answers(workspace.search(sought)) == {"c9": "S3", "z9": "S9"}
    workspace.merge("S3", "S9")
    assert set(workspace.search(sought, 10)["speaker"].dropna()) == {f"S{n}" for n in range(1, 9)}

    write_vectors(tmp_path / "short.npz", VectorSet(["x"], np.ones((1, 64), np.float32)))
    write_vectors(tmp_path / "zero.npz", VectorSet(["x"], np.zeros((1, 128), np.float32)))
    (tmp_path / "a.wav").touch()
    causes = {"short.npz": "64 dim", "zero.npz": "zero", "a.wav": "cannot embed", "b": "not exist"}
    for name, cause in causes.items():
        with pytest.raises(GraphmineError, match=cause):
            workspace.search(tmp_path / name)


def test_search_answers_for_each_voice_of_a_call(workspace, tmp_path):
    (tmp_path / "calls").mkdir()
    for seed, voices in enumerate([(0, 1), (0, 2), (1, 2), (0, 3), (2, 3), (1, 3)]):
        write_call(tmp_path / "calls" / f"{seed}.wav", voices, seed, seconds=8)
    workspace.mine(tmp_path / "calls", embedder="tv")
    speaker = workspace.utterances().set_index("utterance")["speaker"]["0.wav#2"]
    found = workspace.search(write_call(tmp_path / "new.wav", (6, 1), 99, seconds=8))
    assert answers(found) == {"new.wav#1": "nobody", "new.wav#2": speaker}
    turns, heard = workspace.appearances(speaker, turns=True), workspace.appearances(speaker)
    assert heard["recording"].tolist() == ["0.wav", "2.wav", "5.wav"]
    assert turns.groupby("recording")["start"].min().tolist() == heard["start"].tolist()
    (tmp_path / "text.wav").write_text("no sound")
    with pytest.raises(GraphmineError, match="Cannot search with"):
        workspace.search(tmp_path / "text.wav")


def test_the_parts_of_an_explanation_add_up(workspace, vector_file, command, run_cypher, messages):
    def explained(first, second):
        rows = workspace.explain(first, second).set_index("item")
        assert rows["added"].sum() == pytest.approx(rows["value"]["score"], abs=2e-3)
        return rows

    workspace.mine(vector_file(IDS))
    stored = workspace.pairs("a0").set_index("other")
    for other in stored.index[[0, -1]]:
        rows = explained("a0", other)
        assert rows["value"]["score"] == stored["score"][other]
        assert "drift" not in rows.index
    near = explained("a0", "a1")
    assert {"a2", "a3", "a4"} <= set(near.index[near["kind"] == "neighbour"])
    listing = {
        *stored.index,
        *workspace.query("MATCH (u)-[:SIMILAR]->({id: 'a0'}) RETURN u.id").iloc[:, 0],
    }
    far = explained("a0", next(id for id in IDS[5:] if id not in listing))
    assert far["value"]["score"] < 0 < near["value"]["score"]

    run_cypher(
        "MATCH ({id: 'a0'})-[e:SIMILAR]-({id: 'a1'}) "
        "SET e.mcs = 0.5, e.hybrid = 0.7, e.rerank = 0.25, e.score = e.score + 0.25"
    )
    rows = explained("a0", "a1")
    assert (rows["value"]["mcs"], rows["added"]["rerank"]) == (0.5, 0.25)
    assert "drift" not in rows.index
    workspace.name("S1", "Ada")
    messages.clear()
    assert "drift" not in explained("a0", "a1").index
    assert not messages, "the collection was analysed again"
    assert "a0 is spoken by S1 (Ada)." in command("explain", "a0", "a1")

    workspace.mine(vector_file(["z1", "z2"], "later.npz"))
    explained("a0", "a1")
    shutil.rmtree(workspace.folder.cache)
    listed = json.loads(command("explain", "z1", "z2", "--format", "json"))
    assert {row["kind"] for row in listed} == {"utterance", "result", "part", "neighbour"}
    for other, cause in {"nobody": "no utterance", "a0": "twice"}.items():
        with pytest.raises(GraphmineError, match=cause):
            workspace.explain("a0", other)
