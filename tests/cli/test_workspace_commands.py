import json
import subprocess
import sys

import pytest

from graphmine.store.queries import saved_queries

IDS = [f"{speaker}{n}" for speaker in "abc" for n in range(4)]


@pytest.fixture
def mined(command, vector_file, tmp_path):
    (tmp_path / "t.csv").write_text("utterance,recording,account\na0,=1+1,007\nb0,=1+1,12\n")
    return command("mine", vector_file(IDS), "--metadata", tmp_path / "t.csv")


def test_listings_and_exports(mined, command, tmp_path):
    assert mined == "3 speakers and 1 contact, from 12 utterances in 1 recording.\n"
    assert command("mine") == mined + "Nothing new to mine.\n"
    speakers = json.loads(command("speakers", "--format", "json"))
    assert [(row["speaker"], row["contacts"]) for row in speakers] == [
        ("S1", 1),
        ("S2", 1),
        ("S3", 0),
    ]
    assert command("contacts", "s2", "--format", "csv").splitlines()[1].startswith("S2,,S1,,1,,,,")
    assert len(command("pairs", "--limit", 3).splitlines()) == 4
    assert json.loads(command("status", "--format", "json"))[0]["last_run"] == "finished"
    command("export", "utterances", "-o", tmp_path / "u.csv")
    header, first = (tmp_path / "u.csv").read_text().splitlines()[:2]
    assert header == "utterance,recording,speaker,name,confidence"
    assert first.startswith("a0,'=1+1,S1,,")
    with pytest.raises(SystemExit, match="no RTTM"):
        command("export", "rttm", "-o", tmp_path / "t.rttm")


def test_query_reads_and_writes_only_when_told(mined, command):
    find = "MATCH (u:Utterance {account: $account}) RETURN u LIMIT $n"
    found = command("query", find, "--param", "account=007", "--param", "n=1", "--format", "json")
    assert json.loads(found) == [
        {"u": {"id": "a0", "name": "a0", "number": 0, "channel": 1, "account": "007"}}
    ]
    for writes in (
        "MATCH (n) DETACH DELETE n",
        "PROFILE CREATE (:X)",
        "DROP CONSTRAINT graphmine_run",
    ):
        with pytest.raises(SystemExit, match="--write"):
            command("query", writes)
    with pytest.raises(SystemExit, match="Invalid input"):
        command("query", "MATCH (")
    command("query", "MATCH (s:Speaker {id: 'S1'}) SET s.name = 'O\\'Brien'", "--write")
    assert "O'Brien" in command("contacts", "O'Brien")


def test_saved_queries_are_listed_and_run(mined, command):
    assert all(name in command("query") for name in saved_queries())
    (row,) = json.loads(command("query", "network", "--format", "json"))
    assert (row["a"]["name"], row["b"]["name"]) == ("S1", "S2")
    with pytest.raises(SystemExit, match="network"):
        command("query", "store/revise")


def test_a_question_makes_no_workspace(command, tmp_path):
    with pytest.raises(SystemExit, match="There is no workspace"):
        command("--workspace", tmp_path / "none", "speakers")
    assert not (tmp_path / "none").exists()


@pytest.mark.parametrize(
    ("module", "slow"),
    [("cli.app", "numpy neo4j"), ("workspace", "scipy sklearn numba onnxruntime av")],
)
def test_quick_commands_import_nothing_slow(module, slow):
    code = f"import sys, graphmine.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(slow.split()) & set(loaded)
