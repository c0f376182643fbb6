import shutil

import numpy as np
import pytest

from graphmine import GraphmineError
from graphmine.store import cache
from graphmine.store.database import Database
from graphmine.store.graph import reading

FIRST = [f"{speaker}{n}" for speaker in "abcdef" for n in range(6)]
SECOND = ["a6", "c6", "g0", "g1", "g2", "g3"]


def speakers_by_letter(workspace):
    rows = workspace.utterances()
    return rows.groupby(rows["utterance"].str[0])["speaker"].agg(set).to_dict()


def test_the_graph_has_speakers_and_ranked_edges(workspace, vector_file, run_cypher):
    summary = workspace.mine(vector_file(FIRST))
    assert (summary.utterances, summary.speakers, summary.contacts) == (36, 6, 0)
    assert speakers_by_letter(workspace) == {c: {f"S{n}"} for n, c in enumerate("abcdef", 1)}
    assert run_cypher("MATCH ()-[e:SIMILAR]->() RETURN count(e) AS n") == [{"n": 360}]
    assert run_cypher("MATCH (n) WHERE n.name IS NULL RETURN n") == []
    own = workspace.pairs("b2")
    assert own["rank"].tolist() == list(range(1, 11))
    assert own["score"].is_monotonic_decreasing
    assert own["same_speaker"].tolist() == [True] * 5 + [False] * 5
    best = workspace.pairs(limit=40)
    assert len(set(map(frozenset, best[["utterance", "other"]].to_numpy()))) == 40
    assert best.equals(workspace.pairs().head(40))


def test_mining_again_changes_nothing(workspace, vector_file, snapshot):
    workspace.mine(vector_file(FIRST))
    before = snapshot()
    assert workspace.mine(vector_file(FIRST[::-1])).changes is None
    assert snapshot() == before


def test_a_later_batch_keeps_ids_and_the_analysts_properties(workspace, vector_file, run_cypher):
    workspace.mine(vector_file(FIRST))
    before = speakers_by_letter(workspace)
    run_cypher("MATCH (s:Speaker {id: 'S3'}) SET s.name = 'Ada', s.note = 'x'")
    run_cypher("MATCH (:Utterance {id: 'a0'})-[e:SIMILAR]->({id: 'a1'}) SET e.note = 'x'")
    changes = workspace.mine(vector_file(SECOND)).changes
    assert (changes.new_utterances, changes.new_speakers, changes.heard_again) == (6, 1, 2)
    assert speakers_by_letter(workspace) == before | {"g": {"S7"}}
    assert workspace.speakers().set_index("name").loc["Ada", "utterances"] == 7
    assert run_cypher("MATCH ()-[e:SIMILAR]->() RETURN count(e) AS n, count(e.note) AS kept") == [
        {"n": 420, "kept": 1}
    ]


def test_a_retired_id_leads_to_its_successor(workspace, vector_file, run_cypher):
    workspace.mine(vector_file(FIRST))
    run_cypher(
        "MATCH (u:Utterance {id: 'a0'})-[by:SPOKEN_BY]->(), (g:Graphmine) DELETE by "
        "SET g.next_speaker = 8 "
        "CREATE (u)-[:SPOKEN_BY]->(:Speaker {id: 'S7', number: 7, name: 'Ada', note: 'x'})"
    )
    assert workspace.mine(vector_file(SECOND)).changes.retired_speakers == 1
    assert speakers_by_letter(workspace)["g"] == {"S8"}
    assert run_cypher(
        "MATCH (:RetiredSpeaker {id: 'S7'})-[:SUCCEEDED_BY]->(s) RETURN s.id, s.name, s.note"
    ) == [{"s.id": "S1", "s.name": "Ada", "s.note": "x"}]
    assert workspace.contacts("S7").empty
    with pytest.raises(GraphmineError, match="no speaker 'S9'"):
        workspace.contacts("S9")


def test_another_number_of_edges_is_stored_and_kept(workspace, vector_file):
    workspace.mine(vector_file(FIRST))
    workspace.mine(similar=3)
    assert len(workspace.pairs("a0")) == 3
    workspace.mine(vector_file(SECOND))
    assert len(workspace.pairs("g0")) == 3


@pytest.mark.parametrize(
    ("ids", "dimensions", "cause"), [(["a0"], 128, "other vectors: a0"), (["z"], 9, "9 dimensions")]
)
def test_vectors_that_do_not_fit_are_refused(
    workspace, vector_file, snapshot, tmp_path, ids, dimensions, cause
):
    workspace.mine(vector_file(FIRST))
    before = snapshot()
    np.savez(tmp_path / "other.npz", ids=ids, vectors=np.ones((1, dimensions)))
    with pytest.raises(GraphmineError, match=cause):
        workspace.mine(tmp_path / "other.npz")
    assert snapshot() == before


def test_unusable_vectors_are_named_and_one_vector_is_a_speaker(workspace, messages, tmp_path):
    vectors = [[1, 2, 3], [0, 0, 0], [1, np.nan, 3]]
    np.savez(tmp_path / "v.npz", ids=["good", "zero", "nan"], vectors=vectors)
    summary = workspace.mine(tmp_path / "v.npz")
    assert (summary.speakers, list(summary.left_out)) == (1, ["zero", "nan"])
    assert any("zero, nan" in message for message in messages)


def test_the_cache_is_rebuilt_from_the_database(workspace, vector_file):
    path = vector_file(FIRST)
    workspace.mine(path)
    (file,) = workspace.folder.cache.glob("*/vectors.bin")
    for damage in (
        lambda: file.write_bytes(file.read_bytes()[:5000]),
        lambda: file.write_bytes(bytes(5000)),
        lambda: shutil.rmtree(workspace.folder.cache),
    ):
        damage()
        with reading(workspace.folder, print) as graph:
            numbers, vectors = cache.load_vectors(graph)
        assert numbers.tolist() == list(range(36))
        assert np.array_equal(vectors, np.load(path)["vectors"])


@pytest.mark.parametrize("step", ["add_vectors", "assign_speakers", "add_similar"])
def test_a_stopped_run_is_not_trusted_and_is_finished_later(
    workspace, vector_file, snapshot, run_cypher, messages, monkeypatch, step
):
    def both_batches():
        workspace.mine(vector_file(FIRST))
        workspace.mine(vector_file(SECOND))

    both_batches()
    undisturbed = snapshot(without=["Run", "Graphmine"])
    run_cypher("MATCH (n) DETACH DELETE n")
    workspace.mine(vector_file(FIRST))
    write = Database.write

    def write_then_stop(self, query, /, **parameters):
        rows = write(self, query, **parameters)
        if query == f"store/{step}":
            raise KeyboardInterrupt
        return rows

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Database, "write", write_then_stop)
        workspace.mine(vector_file(SECOND))
    assert workspace.status()["last_run"].startswith("interrupted")
    if step == "add_vectors":
        assert len(workspace.speakers()) == 6
        assert "the run before" in messages[-1]
    else:
        with pytest.raises(GraphmineError, match="did not finish"):
            workspace.speakers()
    workspace.mine()
    assert snapshot(without=["Run", "Graphmine"]) == undisturbed


def test_a_second_run_is_kept_out(workspace, vector_file):
    with workspace.folder.mining(), pytest.raises(GraphmineError, match="Another run"):
        workspace.mine(vector_file(FIRST))
