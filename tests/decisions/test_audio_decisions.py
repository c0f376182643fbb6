"""Enrolment, a change of embedder and forgetting, on audio."""

import pytest

from graphmine import GraphmineError
from graphmine.decisions import reembedding
from graphmine.demo.calls import write_call
from tests.embedding.onnx_models import spread_model


@pytest.fixture
def calls(workspace, tmp_path):
    for seed, voices in enumerate([(0, 1), (0, 2), (1, 2)]):
        write_call(tmp_path / "calls" / f"{seed}.wav", voices, seed, seconds=6)
    workspace.mine(tmp_path / "calls", embedder="tv")
    return tmp_path / "calls"


def test_a_sample_with_two_voices_gives_a_question_and_no_contact(workspace, calls, who, snapshot):
    sample = write_call(calls.parent / "sample.wav", (3, 0), 9, seconds=6)
    before, contacts = snapshot(), len(workspace.contacts())
    with pytest.raises(GraphmineError, match=r"(?s)Which voice is Ann.*2: on channel 2"):
        workspace.enrol("Ann", sample)
    assert snapshot() == before
    workspace.enrol("Ann", sample, voice=2)
    assert set(who("name").dropna().index) == {"0.wav#1", "1.wav#1", "sample.wav"}
    assert (len(who()), len(workspace.contacts())) == (7, contacts)
    workspace.undo()
    assert len(who()) == 6
    assert who("name").isna().all()

    workspace.enrol("Ann", sample, voice=2)
    workspace.enrol("Ann", calls / "0.wav", voice=1)
    assert workspace.mine(sample).utterances == 8
    assert len(workspace.contacts("Ann")) == 3


def test_a_new_embedder_keeps_decisions_and_loses_nothing_on_the_way(
    workspace, calls, who, snapshot, tmp_path, monkeypatch
):
    model = spread_model(tmp_path / "model.onnx")
    workspace.name(who()["0.wav#1"], "Ann")
    workspace.name(who()["0.wav#2"], "Bo")
    before, names = snapshot(), who("name").dropna()
    (calls / "1.wav").rename(tmp_path / "1.wav")
    with pytest.raises(GraphmineError, match=r"gone or changed: .*1\.wav"):
        workspace.reembed(model)
    (tmp_path / "1.wav").rename(calls / "1.wav")
    embed, asked = reembedding.embed_recordings, []

    def stopped_once(sources, *args, **options):
        asked.append(len(sources))
        for result in embed(sources, *args, **options):
            yield result
            if len(asked) == 1:
                raise KeyboardInterrupt

    monkeypatch.setattr(reembedding, "embed_recordings", stopped_once)
    with pytest.raises(KeyboardInterrupt):
        workspace.reembed(model)
    assert snapshot() == before
    workspace.reembed(model)
    assert asked == [3, 2]
    assert "model" in workspace.status()["embedder"]
    assert who("name")[names.index].equals(names)
    assert workspace.mine(calls).changes is None


def test_forgotten_audio_does_not_come_back(workspace, calls, who, tmp_path):
    workspace.codebooks()
    workspace.name(who()["0.wav#1"], "Ann")
    workspace.forget("Ann")
    workspace.forget(calls / "2.wav")
    (calls / "2.wav").rename(calls / "renamed.wav")
    workspace.mine(calls)
    assert set(who().index) == {"0.wav#2", "1.wav#2"}
    assert workspace.contacts().empty
    assert workspace.query("MATCH (w:Codeword) WHERE NOT ()-[:HAS_CODEWORD]->(w) RETURN w").empty


def test_new_turns_keep_a_name_and_leave_a_forgotten_voice_out(workspace, calls, who, tmp_path):
    workspace.name(who()["0.wav#2"], "Bo")
    workspace.forget(who()["0.wav#1"])
    rttm = tmp_path / "turns.rttm"
    lines = ["0 1 0.5 2 <NA> <NA> x", "0 2 3.5 2.2 <NA> <NA> y"]
    rttm.write_text("".join(f"SPEAKER {line} <NA> <NA>\n" for line in lines))
    workspace.mine(calls / "0.wav", rttm=rttm)
    turns = workspace.query(
        "MATCH (:Recording {id: '0.wav'})<-[:IN]-(u)-[:SPOKEN_BY]->(s) RETURN s.name, u.starts"
    )
    assert turns.to_numpy().tolist() == [["Bo", [3.5]]]
