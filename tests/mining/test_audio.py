import shutil

import pandas as pd
import pytest

from graphmine import GraphmineError
from graphmine.demo.calls import CALLS, write_call
from graphmine.embedding import recordings
from graphmine.feedback import Feedback
from graphmine.formats.rttm import read_rttm
from tests.embedding.onnx_models import spread_model


@pytest.fixture
def calls(tmp_path):
    for seed, name in enumerate(["x/1.wav", "y/1.wav", "mono vocals.wav"]):
        write_call(tmp_path / "calls" / name, (0, 1), seed, seconds=4)
    return tmp_path / "calls"


def forbid_embedding(monkeypatch):
    def refuse(sources, *_, **__):
        assert not list(sources)
        yield from ()

    monkeypatch.setattr(recordings, "embed_recordings", refuse)


def test_the_demo_finds_its_voices_and_their_calls(workspace, messages, calls, snapshot):
    summary = workspace.demo()
    assert "synthetic" in messages[0]
    found = workspace.utterances()["speaker"]
    voices = [voice for call in CALLS for voice in call]
    assert len(set(zip(found, voices, strict=True))) == summary.speakers == len(set(voices))
    assert summary.contacts == len(set(CALLS))
    assert workspace.contacts()["first_at"].min() == pd.Timestamp("2026-03-02 09:00", tz="UTC")
    before = snapshot()
    workspace.demo()
    with pytest.raises(GraphmineError, match="never mixed"):
        workspace.mine(calls)
    assert snapshot() == before


def test_bad_files_are_named_and_the_rest_mined(workspace, messages, calls, tmp_path):
    (calls / "empty.wav").touch()
    (calls / "text.wav").write_text("not sound")
    (calls / "gone.wav").symlink_to("nowhere.wav")
    shutil.copy(calls / "x/1.wav", calls / "z.wav")
    write_call(workspace.path / "synthetic-calls" / "call01.wav", (2, 3), 0, seconds=4)
    summary = workspace.mine(calls, workspace.path, embedder="tv")
    assert (summary.recordings, summary.utterances) == (3, 6)
    assert set(summary.left_out) == {"empty.wav", "text.wav", "gone.wav"}
    assert all(f"Left out {name}: {why}" in messages for name, why in summary.left_out.items())
    assert "Counted once: z.wav (a copy of x/1.wav)." in messages
    assert workspace.contacts()["recordings"].sum() == 3
    workspace.export("rttm", tmp_path / "out.rttm")
    turns = read_rttm(tmp_path / "out.rttm")
    assert {turn.recording for turn in turns} == {"x/1", "y/1", "mono_vocals"}
    assert [(t.channel, round(t.end - t.start)) for t in turns[:4]] == [(1, 2), (2, 2)] * 2


def test_no_usable_speech_is_an_error_and_settles_no_embedder(workspace, tmp_path, run_cypher):
    (tmp_path / "empty.wav").touch()
    with pytest.raises(GraphmineError, match="nothing was mined"):
        workspace.mine(tmp_path / "empty.wav", embedder="tv")
    assert run_cypher("MATCH (n) RETURN n") == []


def test_a_moved_folder_is_nothing_new(workspace, calls, tmp_path, monkeypatch):
    workspace.mine(calls, embedder="tv")
    forbid_embedding(monkeypatch)
    moved = calls.rename(tmp_path / "moved")
    assert workspace.mine(moved).changes is None
    files = workspace.query("MATCH (r:Recording) RETURN r.file AS file")["file"]
    assert set(files) == set(map(str, moved.rglob("*.wav")))


def test_new_content_under_an_old_name_takes_its_own_row(workspace, tmp_path):
    for month in (1, 2):
        write_call(tmp_path / "in" / "call.wav", (0, 1), month, seconds=4)
        (tmp_path / "t.csv").write_text(f"file,started_at\ncall.wav,2026-0{month}-01\n")
        workspace.mine(tmp_path / "in", embedder="tv", metadata=tmp_path / "t.csv")
    rows = workspace.query("MATCH (r:Recording) RETURN r.id, r.started_at.month ORDER BY r.id")
    assert rows.to_numpy().tolist() == [["call.wav", 1], ["call~2.wav", 2]]


def test_a_later_table_updates_without_embedding(workspace, calls, tmp_path, messages, monkeypatch):
    workspace.mine(calls, embedder="tv")
    forbid_embedding(monkeypatch)
    (tmp_path / "t.csv").write_text(
        "Tape,started_at,Name,Phone No.\n"
        "x/1,2026-03-01 10:00+02:00,a}) DETACH DELETE,+44 20\n1.wav,,,\nlost.wav,,,\n"
    )
    workspace.mine(calls, metadata=tmp_path / "t.csv")
    row = workspace.query("MATCH (r:Recording {id: 'x/1.wav'}) RETURN r").iat[0, 0]
    assert (row["name"], row["metadata_name"]) == ("x/1.wav", "a}) DETACH DELETE")
    assert row["phone_no"] == "+44 20"
    assert workspace.contacts()["first_at"].min() == pd.Timestamp("2026-03-01 08:00", tz="UTC")
    said = "\n".join(messages)
    for named in ("partner (1): lost.wav", "path (1): 1.wav", "row (2): mono vocals.wav, y/1.wav"):
        assert named in said


def test_a_workspace_keeps_its_embedder(workspace, calls, tmp_path):
    workspace.mine(calls / "x", embedder="tv")
    with pytest.raises(GraphmineError, match="cannot be compared"):
        workspace.mine(calls, embedder=spread_model(tmp_path / "other.onnx"))
    assert workspace.mine(calls).recordings == 3


def test_ctrl_c_loses_no_finished_embedding(workspace, calls):
    def stop_after_two(items, what, total):
        for done, item in enumerate(items):
            if what == "Embedding" and done == 2:
                raise KeyboardInterrupt
            yield item

    workspace.feedback = Feedback(progress=stop_after_two)
    with pytest.raises(KeyboardInterrupt):
        workspace.mine(calls, embedder="tv")
    assert workspace.status()["recordings"] == 2
    assert workspace.mine(calls).utterances == 6
