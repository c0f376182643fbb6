import pytest

from graphmine import GraphmineError
from graphmine.demo.calls import write_call
from graphmine.embedding import recordings
from graphmine.errors import FaultError
from graphmine.store.database import Database


@pytest.fixture
def calls(tmp_path):
    for number in range(3):
        write_call(tmp_path / "calls" / f"{number}.wav", (0, number + 1), number, seconds=3)
    return tmp_path / "calls"


def fail_at(patch, wanted):
    write = Database.write

    def write_or_fail(self, query, /, **parameters):
        if wanted(query):
            raise FaultError("The server went away.")
        return write(self, query, **parameters)

    patch.setattr(Database, "write", write_or_fail)


def test_half_a_folder_is_not_taken_for_all_of_it(workspace, calls, messages, monkeypatch):
    workspace.mine(calls / "0.wav", embedder="tv")
    with monkeypatch.context() as patch, pytest.raises(FaultError):
        fail_at(patch, lambda query: True)
        workspace.mine(calls)
    assert workspace.status()["last_run"].startswith("interrupted")
    workspace.speakers()
    assert "did not finish" in messages[-1]

    moved = calls.rename(calls.with_name("moved"))
    with pytest.raises(GraphmineError, match="which is gone"):
        workspace.mine()
    moved.rename(calls)
    assert workspace.mine().recordings == 3
    assert workspace.status()["last_run"] == "finished"
    assert not workspace.folder.journal.exists()


def test_an_embedding_that_was_not_stored_is_not_made_again(workspace, calls, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(FaultError):
        fail_at(patch, lambda query: query == "store/add_recordings")
        workspace.mine(calls / "0.wav", embedder="tv")
    monkeypatch.delattr(recordings, "embed_file")
    assert workspace.mine().utterances == 2


def test_a_refusal_is_no_stopped_run(workspace, vector_file):
    workspace.mine(vector_file(["a0", "a1"]))
    with pytest.raises(GraphmineError, match="cannot be compared"):
        workspace.mine(vector_file(["b0"], embedder="other", checksum="abc"))
    assert workspace.status()["last_run"] == "finished"


def test_a_failure_at_each_write_in_turn_gives_the_undisturbed_result(
    workspace, vector_file, snapshot, run_cypher, monkeypatch
):
    # The first is large enough, and the others small enough, for the miner to go on from its state.
    first = [f"{speaker}{number}" for speaker in "abcdefgh" for number in range(8)]
    batches = [vector_file(ids, f"{ids[0]}.npz") for ids in (first, ["a9", "x0"], ["b9", "x1"])]
    for batch in batches:
        workspace.mine(batch)
    undisturbed = snapshot(without=["Run", "Graphmine"])
    run_cypher("MATCH (n) DETACH DELETE n")
    workspace.mine(batches[0])
    failed = set()
    with monkeypatch.context() as patch:
        fail_at(patch, lambda query: query not in failed and not failed.add(query))
        for _ in range(50):
            try:
                workspace.mine(batches[1])
                break
            except FaultError:
                assert workspace.status()["last_run"].startswith("interrupted")
    assert len(failed) > 4
    workspace.mine(batches[2])
    assert snapshot(without=["Run", "Graphmine"]) == undisturbed
