"""One small case: two circles of three, an agent whom both call, and a pair apart."""

import json
import sys
from datetime import date, datetime
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pandas as pd
import pytest

from graphmine import GraphmineError
from graphmine.mining.communities import update_communities
from graphmine.store.graph import writing

# A call is its two speakers and its day. The left one calls from the account given.
CALLS = """ab 01-05 007, ab 01-06 008, ab 01-20 009, bc 01-07 1, bc 02-01 1, ac 02-02 007,
ac 02-03 007, de 03-01 2, de 03-02 2, ef 03-03 2, ef 03-04 2, df 03-05 2, df 03-06 2,
cd 03-07 1, ag 03-08 007, fg 03-09 3, xy - 4"""
NAMES = {"a": "O'Brien", "b": "=1+1", "c": "a}) DETACH DELETE"} | {s: s.upper() for s in "defg"}
A, B, C = (NAMES[speaker] for speaker in "abc")


@pytest.fixture
def case(workspace, vector_file, tmp_path, run_cypher):
    rows = []
    for number, call in enumerate(CALLS.split(",")):
        (left, right), day, account = call.split()
        when = "" if day == "-" else f"2026-{day} 12:00"
        rows += [(f"{left}{number}", f"call{number:02}", when, account)]
        rows += [(f"{right}{number}", f"call{number:02}", when, f"line {right}")]
    table = pd.DataFrame(rows, columns=["utterance", "recording", "started_at", "Account"])
    table.to_csv(tmp_path / "calls.csv", index=False)
    workspace.mine(vector_file(table["utterance"]), metadata=tmp_path / "calls.csv")
    run_cypher(
        "MATCH (u)-[:SPOKEN_BY]->(s) WITH s, $names[left(u.id, 1)] AS name "
        "SET s.name = coalesce(name, s.id), s.role = CASE name WHEN 'G' THEN 'Agent' END",
        names=NAMES,
    )
    return workspace


def ties(contacts):
    rows = contacts.dropna(subset="name")[["name", "contact_name", "recordings"]].to_numpy()
    return {frozenset([one, other]): count for one, other, count in rows}


def circles(frame):
    return [set(members) for members in frame["members"]]


def test_speakers_and_appearances(case, command, monkeypatch):
    first = case.speakers(distinct="Account").iloc[0]
    assert (first["name"], first["distinct"], first["values"]) == (A, 3, ["007", "008", "009"])
    assert "007; 008; 009" in command("speakers", "--distinct", "account", "--format", "csv")
    for column in ("acount", "vector", "x`]) DETACH DELETE"):
        with pytest.raises(GraphmineError, match="The columns are: account, "):
            case.speakers(distinct=column)
    assert "G" not in case.speakers(without_role="agent")["name"].tolist()
    assert ",'=1+1," in command("speakers", "--format", "csv")

    heard = json.loads(command("appearances", C, "--format", "json"))
    assert [(row["recording"], row["others"]) for row in heard] == [
        ("call03", [B]),
        ("call04", [B]),
        ("call05", [A]),
        ("call06", [A]),
        ("call13", ["D"]),
    ]
    assert heard[0]["started_at"].startswith("2026-01-07T12:00")
    with pytest.raises(GraphmineError, match="no times"):
        case.appearances(C, turns=True)

    monkeypatch.setattr("graphmine.cli.questions._ROWS_ON_A_TERMINAL", 4)
    assert len(command("speakers").splitlines()) == 10
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert len(command("speakers").splitlines()) == 5


def test_contacts_within_a_range(case, messages):
    whole = case.contacts()
    dated = whole.dropna(subset="first_at").reset_index(drop=True)
    pd.testing.assert_frame_equal(case.contacts(since="2000-01-01"), dated, atol=1.1e-3)
    assert messages[-1] == "Left out for want of a date: 1 recording."
    january = case.contacts(since=date(2026, 1, 6), until="2026-01-20")
    assert ties(january) == {frozenset([A, B]): 2, frozenset([B, C]): 1}
    assert january["first_at"][0] == pd.Timestamp("2026-01-06 12:00", tz="UTC")
    assert ties(case.contacts(B, until=datetime(2026, 1, 5, 12))) == {frozenset([A, B]): 1}
    assert case.contacts(until="2026-01-05T12:30+01:00").empty
    for since in (None, "2026-01-01"):
        assert len(case.contacts(since=since, without_role=["agent"]).dropna(subset="name")) == 7
        assert case.contacts(A, since=since, without_role="agent")["contact_name"].tolist() == [
            B,
            C,
        ]
        assert len(case.contacts("G", since=since, without_role="agent")) == 2
    with pytest.raises(GraphmineError, match="The roles are: Agent"):
        case.contacts(without_role="agnet")
    with pytest.raises(GraphmineError, match="not a date"):
        case.contacts(since="01/02/2026")
    with pytest.raises(GraphmineError, match="empty"):
        case.contacts(since="2026-02-01", until="2026-01-01")


def test_paths_and_communities(case, command, run_cypher, snapshot):
    assert case.connection(A, "F")["recording"].tolist() == ["call14", "call15"]
    steps = json.loads(command("path", A, "F", "--without-role", "agent", "--format", "json"))
    assert sorted((s["step"], s["name"], s["contact_name"], s["recording"]) for s in steps) == [
        (1, A, C, "call05"),
        (1, A, C, "call06"),
        (2, C, "D", "call13"),
        (3, "D", "F", "call11"),
        (3, "D", "F", "call12"),
    ]
    assert len(case.connection(A, "F", 1, without_role="agent")) == 3
    assert len(case.connection("G", B, without_role="agent")) == 4
    apart = case.speakers()["speaker"].tolist()[-2:]
    assert json.loads(command("path", A, apart[0], "--format", "json")) == []
    with pytest.raises(GraphmineError, match="two speakers"):
        case.connection(A, A)

    without = case.communities(without_role="agent")
    assert circles(without) == [{A, B, C}, {"D", "E", "F"}, set(apart)]
    assert without["bridges"].tolist() == [[C], ["D"], []]
    stored = case.communities()
    assert stored[["community", "speakers"]].to_numpy().tolist() == [
        ["C1", 4],
        ["C2", 3],
        ["C3", 2],
    ]
    assert len(command("communities", "--members").splitlines()) == 10

    run_cypher("MATCH (c:Community {id: 'C3'}) SET c.name = 'the two'")
    run_cypher("MATCH ()-[member:MEMBER_OF]->() SET member.note = 'mine'")
    before = snapshot()
    with writing(case.folder) as graph:
        update_communities(graph)
        assert snapshot() == before
        run_cypher("MATCH (s:Speaker) WHERE s.name IN $n SET s.ignored = true", n=["G", apart[0]])
        update_communities(graph)
        assert sorted(case.communities()["community"]) == ["C1", "C2"]
        assert len(case.connection(A, "F")) == 5
        assert len(case.speakers()) == len(case.contacts()) == 7
        run_cypher("MATCH (s:Speaker) REMOVE s.ignored")
        update_communities(graph)
    assert run_cypher("MATCH (c:Community) RETURN c.id AS id, c.speakers AS n ORDER BY id")[2:] == [
        {"id": "C4", "n": 2}
    ]


def test_saved_queries(case, run_cypher):
    def rows(name, *columns):
        return case.query(name)[list(columns)].to_numpy().tolist()

    assert {n for n, count in rows("most_connected", "name", "contacts") if count == 3} == {
        *(A, C, "D", "F")
    }
    assert {C, "D", "G"} < {name for (name,) in rows("bridges", "name")}
    assert len(case.query("largest_community")) == 4
    assert [(set(trio), n) for trio, n in rows("triangles", "speakers", "weakest")] in (
        [({A, B, C}, 2), ({"D", "E", "F"}, 2)],
        [({"D", "E", "F"}, 2), ({A, B, C}, 2)],
    )
    between = {
        frozenset(row[:2]): row[2] for row in rows("go_betweens", "speaker", "other", "through")
    }
    assert between[frozenset([A, "F"])] == ["G"]
    assert frozenset([A, B]) not in between
    assert set(rows("new_contacts", "speaker", "other")[0]) == {"F", "G"}
    assert rows("gone_quiet", "recordings", "quiet_days") == [[3, 48]]
    assert rows("activity_by_month", "month", "recordings", "speakers") == [
        ["2026-01", 4, 3],
        ["2026-02", 3, 3],
        ["2026-03", 9, 6],
    ]
    assert [(account, set(s)) for account, s in rows("shared_accounts", "account", "speakers")] == [
        ("1", {B, C}),
        ("2", {"D", "E"}),
    ]
    doubtful = case.query("doubtful_contacts")
    assert doubtful["confidence"].is_monotonic_increasing
    assert doubtful["recordings"].map(len).sum() == 17
    assert rows("largest_recordings", "recording", "people")[0] == ["call00", 2]
    run_cypher("MATCH (s:Speaker {name: 'G'}) SET s.name = s.id")
    assert rows("around_named", "spoke_with", "recordings") == [[["F", A], 2]]


def test_a_query_opens_no_url_unless_told_to(case, command):
    asked = []

    class Noting(SimpleHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Noting) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        load = f"LOAD CSV FROM 'http://127.0.0.1:{server.server_port}/t.csv' AS row RETURN row"
        for words in (
            [load],
            [load, "--write"],
            [f"MATCH (s:Speaker) CALL () {{ {load} }} RETURN 1"],
        ):
            with pytest.raises(SystemExit, match="--external"):
                command("query", *words)
        server.shutdown()
    assert not asked
    with pytest.raises(SystemExit, match=r"absent\.csv"):
        command("query", "LOAD CSV FROM 'file:///absent.csv' AS row RETURN row", "--external")
    assert "Speaker" in command("query", "CALL db.labels()")
    assert "LOAD CSV" in command("query", "RETURN 'LOAD CSV' AS text")
