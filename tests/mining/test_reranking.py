from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from graphmine import GraphmineError
from graphmine.codebook.graphs import CodebookGraph
from graphmine.codebook.hybrid import match_anchored
from graphmine.codebook.reranking import LEAST_SECONDS, Opinion, Reranker
from graphmine.demo.calls import write_call
from graphmine.mining import reranking
from graphmine.speakers import pairs
from graphmine.store.codebooks import read_codebooks, read_graph
from graphmine.store.graph import reading

VOICES, TAKES = 3, 3


@pytest.fixture(scope="module")
def audio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audio")
    for seed in range(VOICES * TAKES):
        voice = seed % VOICES
        write_call(folder / f"{voice}-{seed:02}.wav", [voice], seed, LEAST_SECONDS + 1)
    write_call(folder / "0-short.wav", [0], 99, LEAST_SECONDS / 2)
    return folder


@pytest.fixture
def mined(workspace, messages, audio, monkeypatch):
    """Synthetic voices are easy, so every pair is made to count as doubtful."""
    monkeypatch.setattr(pairs, "_SURE", 2)
    monkeypatch.setattr(reranking, "MOST_PAIRS", 12)
    workspace.mine(audio, embedder="tv")
    return workspace


def edges(run_cypher):
    rows = run_cypher(
        "MATCH (a)-[e:SIMILAR]->(b) RETURN a.id AS a, b.id AS b, e.score AS score, "
        "e.mcs AS mcs, e.hybrid AS hybrid, e.rerank AS rerank"
    )
    return pd.DataFrame(rows).set_index(["a", "b"]).sort_index().astype(float)


def drawn(run_cypher):
    rows = run_cypher("MATCH (u)-[:HAS_CODEWORD]->(w) RETURN u.id AS id, count(w) AS words")
    assert all(row["words"] == 64 for row in rows)
    return {row["id"] for row in rows}


def test_doubtful_pairs_are_reranked_and_their_graphs_give_the_same_scores(
    mined, messages, run_cypher, command
):
    seconds = f"{LEAST_SECONDS:g}"
    assert (
        f"Re-ranked 12 doubtful pairs by codebook. Skipped: 1 utterance under {seconds} s."
        in messages
    )
    after = edges(run_cypher).dropna()
    assert len(set(map(frozenset, after.index))) == 12
    assert drawn(run_cypher) == {id for pair in after.index for id in pair}
    assert "0-short.wav" not in drawn(run_cypher)
    with reading(mined.folder, print) as graph:
        for (a, b), edge in after.iterrows():
            match = match_anchored(read_graph(graph, a), read_graph(graph, b))
            assert match[1:] == (edge.mcs, edge.hybrid)
    picture = mined.query("codebook_match", {"first": a, "second": b})
    assert len(picture) == 128 and picture["paired"].map(len).sum() == len(match.pairs)
    assert mined.pairs(a)["hybrid"].notna().any()

    command("mine", "--no-rerank")
    plain = edges(run_cypher)
    assert plain["hybrid"].isna().all() and after["rerank"].abs().max() > 0
    assert mined.mine().changes is None
    command("mine", "--rerank")
    pd.testing.assert_frame_equal(edges(run_cypher).dropna(), after)


def test_the_analyst_gets_the_graphs_asked_for_once(mined, run_cypher, command, snapshot):
    assert "D_MCS" in command("codebooks", "0-short.wav", "0-00.wav")
    assert "0-short.wav" in drawn(run_cypher)
    command("codebooks", "--all")
    assert len(drawn(run_cypher)) == VOICES * TAKES + 1
    before = snapshot(without=["Codeword"]), run_cypher("MATCH ()-[e]->() RETURN count(e)")
    assert mined.codebooks().graphs == 0
    command("codebooks", "0-00.wav", "0-short.wav")
    assert (
        snapshot(without=["Codeword"]),
        run_cypher("MATCH ()-[e]->() RETURN count(e)"),
    ) == before
    with reading(mined.folder, print) as graph:
        compact = CodebookGraph.of(read_codebooks(graph, [0])[0])
        assert all(map(np.array_equal, read_graph(graph, "0-00.wav"), compact, strict=True))
    with pytest.raises(GraphmineError, match="no utterance 'nobody'"):
        mined.codebooks("nobody")
    with pytest.raises(SystemExit, match="--all"):
        command("codebooks")


def test_vectors_skip_reranking(workspace, messages, vector_file):
    workspace.mine(vector_file(["a1", "a2", "b1"]))
    assert any("Skipped: 3 utterances with no audio" in message for message in messages)
    with pytest.raises(GraphmineError, match="needs audio"):
        workspace.codebooks("a1")


def test_only_what_sets_a_pair_apart_moves_it_and_never_far():
    reranker, scores = Reranker.packaged(), np.zeros(3)
    opinion = Opinion([], np.array([[1000.0, -0.3], [2, -0.5], [-1000, -0.6]]), 1.0)
    changes = reranker.changes(opinion, scores)
    assert changes[0] == 3 and changes[2] == -3
    shared = opinion._replace(evidence=opinion.evidence + np.array([5, 0.1]))
    assert reranker.changes(shared, scores) == pytest.approx(changes)
    assert not replace(reranker, weights=[0, 0]).changes(opinion, scores).any()
