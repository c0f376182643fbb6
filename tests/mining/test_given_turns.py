import numpy as np
import pytest

from graphmine import GraphmineError
from graphmine.demo.calls import write_call
from graphmine.demo.voices import RATE, SyntheticVoice
from graphmine.mining.given_turns import GivenTurns
from tests.audio.sounds import hiss, save


def rttm(path, *turns):
    lines = (f"SPEAKER {r} 1 {a} {b - a} <NA> <NA> {who} <NA> <NA>\n" for r, a, b, who in turns)
    path.write_text("".join(lines))
    return path


@pytest.fixture
def talks(tmp_path):
    """In each, one voice has the first 8 seconds and another the next 8."""
    for seed, name in enumerate(["a.b.wav", "mono vocals.wav"]):
        rng = np.random.default_rng(seed)
        speech = np.concatenate([SyntheticVoice.numbered(n).speak(8, rng) for n in (0, 1)])
        save(tmp_path / "in" / name, hiss(speech), rate=RATE)
    return tmp_path / "in"


def stored(workspace, recording):
    return workspace.query(
        "MATCH (:Recording {id: $id})<-[:IN]-(u)-[:SPOKEN_BY]->(s) "
        "RETURN u.id, u.starts[0], u.ends[-1], s.id ORDER BY u.starts[0]",
        {"id": recording},
    ).values.tolist()


def test_turns_are_taken_corrected_and_repeated(workspace, messages, talks, tmp_path, snapshot):
    file = tmp_path / "own.rttm"
    rttm(file, ("a.b", 0, 7, "x"), ("a.b", 9, 16, "y"), ("lost", 0, 1, "x"))
    workspace.mine(talks, embedder="tv", rttm=file)
    assert stored(workspace, "a.b.wav") == [["a.b.wav#1", 0, 7, "S1"], ["a.b.wav#2", 9, 16, "S2"]]
    assert "no recording (1): lost" in "".join(messages)
    assert "diarized (1): mono vocals.wav" in "".join(messages)

    before = snapshot()
    rttm(file, ("a.b", 9, 16, "renamed"), ("a.b", 0, 7, "z"))
    assert workspace.mine(rttm=file).changes is None
    assert snapshot() == before

    workspace.query("MATCH (u:Utterance {id: 'a.b.wav#2'}) SET u.note = 'mine'", write=True)
    workspace.mine(rttm=rttm(file, ("a.b", 8, 15, "y")))
    assert stored(workspace, "a.b.wav") == [["a.b.wav#2", 8, 15, "S2"]]
    workspace.mine(rttm=rttm(file, ("a.b", 0, 8, "x"), ("a.b", 8, 16, "y")))
    assert stored(workspace, "a.b.wav") == [["a.b.wav#3", 0, 8, "S1"], ["a.b.wav#2", 8, 16, "S2"]]
    assert workspace.query("MATCH (u {note: 'mine'}) RETURN u.id").iat[0, 0] == "a.b.wav#2"
    assert workspace.contacts()["recordings"].tolist() == [2]


def test_turns_that_fit_nothing_change_nothing(workspace, messages, talks, tmp_path, snapshot):
    workspace.mine(talks, embedder="tv")
    before = snapshot()
    with pytest.raises(GraphmineError, match="means by other"):
        workspace.mine(rttm=rttm(tmp_path / "own.rttm", ("other", 0, 7, "x")))
    workspace.mine(rttm=rttm(tmp_path / "own.rttm", ("mono_vocals", 1000, 7000, "x")))
    assert "mono vocals.wav keeps its voices" in "".join(messages)
    assert snapshot() == before


def test_an_export_finds_its_way_back(workspace, tmp_path):
    for seed, folder in enumerate(["may", "june"]):
        write_call(tmp_path / folder / "call.wav", (0, 1), seed, seconds=4 + 2 * seed)
        workspace.mine(tmp_path / folder, embedder="tv")
    workspace.export("rttm", tmp_path / "out.rttm")
    before = workspace.query("turns"), workspace.utterances()["utterance"]
    workspace.mine(tmp_path / "june", rttm=tmp_path / "out.rttm")
    assert workspace.query("turns").equals(before[0])
    assert workspace.utterances()["utterance"].equals(before[1])


def test_a_label_for_each_turn_is_refused(tmp_path):
    with pytest.raises(GraphmineError, match="over 200 speakers in a"):
        GivenTurns.from_rttm(rttm(tmp_path / "a", *(("a", n, n + 1, n) for n in range(201))))
