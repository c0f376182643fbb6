import pandas as pd

IDS = [f"{speaker}{n}" for speaker in "abcd" for n in range(4)]
CALLS = [("a0", "b0"), ("a1", "b1"), ("a2", "c0"), ("c1", "d0")]


def table(tmp_path, calls, header="utterance,recording,started_at,account"):
    rows = [f"{id},call{n},2026-03-0{n + 1},00{id}" for n, call in enumerate(calls) for id in call]
    (tmp_path / "t.csv").write_text("\n".join([header, *rows]))
    return tmp_path / "t.csv"


def contacts(workspace):
    return workspace.contacts()[["speaker", "contact", "recordings"]].to_numpy().tolist()


def test_a_table_gives_vectors_their_contacts(workspace, vector_file, tmp_path, messages, snapshot):
    workspace.mine(vector_file(IDS), metadata=table(tmp_path, [*CALLS, ("x9",)]))
    assert contacts(workspace) == [["S1", "S2", 2], ["S1", "S3", 1], ["S3", "S4", 1]]
    assert workspace.contacts("S2")["last_at"][0] == pd.Timestamp("2026-03-02", tz="UTC")
    assert workspace.query("MATCH (u {id: 'b1'}) RETURN u.account").iat[0, 0] == "00b1"
    assert "Metadata: row with no partner (1): x9." in messages
    assert any("utterance with no row (8): a3" in message for message in messages)
    before = snapshot()
    workspace.mine(metadata=tmp_path / "t.csv")
    assert snapshot() == before


def test_a_later_table_moves_utterances_and_contacts(workspace, vector_file, tmp_path):
    workspace.mine(vector_file(IDS), metadata=table(tmp_path, CALLS))
    later = table(tmp_path, [("a0", "d0")], "Tape,Call ID,started_at,account")
    later.write_text(later.read_text() + "\nb0,solo,,\n")
    workspace.mine(metadata=later, key="tape")
    assert contacts(workspace) == [["S1", "S2", 1], ["S1", "S3", 1], ["S1", "S4", 1]]


def test_two_sides_of_a_call_are_never_one_speaker(workspace, vector_file, tmp_path):
    workspace.mine(vector_file(IDS))
    workspace.mine(metadata=table(tmp_path, [("a0", "a1")]))
    speakers = workspace.utterances().set_index("utterance")["speaker"]
    assert speakers["a0"] != speakers["a1"]


def test_the_ids_that_embed_gives_name_their_recordings(workspace, vector_file, tmp_path):
    path = vector_file([*IDS, "a.wav#1", "a.wav#2"], embedder="tv", checksum="0" * 64)
    (tmp_path / "t.csv").write_text("recording,started_at\na.wav,2026-03-01\n")
    assert workspace.mine(path, metadata=tmp_path / "t.csv").contacts == 1
    assert workspace.contacts()["first_at"][0] == pd.Timestamp("2026-03-01", tz="UTC")
