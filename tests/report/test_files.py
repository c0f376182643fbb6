"""What the report's file and GraphML hold."""

import base64
import json
import re
import stat

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from graphmine.audio.decoding import Sound
from graphmine.audio.sources import content_hash
from graphmine.demo.calls import write_call
from graphmine.report.clips import choose_clips, cut_clips
from graphmine.report.layout import lay_out


def data_of(path):
    return json.loads(re.search('application/json">(.*?)</script>', path.read_text("utf-8"))[1])


def test_graphml_reads_back(workspace, calls, command, run_cypher, tmp_path):
    name = "<b>O'Brien</b> & =1+1"
    run_cypher("MATCH (s:Speaker {id: $id}) SET s.name = $name", id=calls["a"], name=f"{name}\x07")
    command("export", "graphml", "-o", tmp_path / "network.graphml")
    network = nx.read_graphml(tmp_path / "network.graphml")
    assert set(network) == set(calls.values())
    assert not network.is_directed()
    assert network.number_of_edges() == 5
    assert network.nodes[calls["a"]]["label"] == f"{name}\ufffd"
    assert network.nodes[calls["a"]]["community"] == network.nodes[calls["b"]]["community"]
    edge = network.edges[calls["a"], calls["b"]]
    assert (edge["weight"], edge["last_at"]) == (3, "2026-03-03T12:00:00+00:00")
    # Gephi fails on one attribute that is declared twice, with two types.
    keys = re.findall('for="(.*?)" attr.name="(.*?)"', (tmp_path / "network.graphml").read_text())
    assert len(keys) == len(set(keys)) > 10


def test_an_ignored_speaker_is_in_neither_file(workspace, calls, tmp_path):
    workspace.ignore(calls["c"])
    workspace.report(tmp_path / "report.html")
    workspace.export("graphml", tmp_path / "network.graphml")
    data, others = data_of(tmp_path / "report.html"), set(calls.values()) - {calls["c"]}
    assert {speaker["id"] for speaker in data["speakers"]} == others
    assert {row[1] for row in data["appearances"]["data"]} == others
    assert len(data["contacts"]) == 2
    assert set(nx.read_graphml(tmp_path / "network.graphml")) == others


def test_audio_only_when_asked_and_only_of_the_mined_file(workspace, messages, tmp_path):
    report = tmp_path / "report.html"
    for seed, voices in enumerate([(0, 5), (0, 6), (5, 6)]):
        write_call(tmp_path / "calls" / f"{seed}.wav", voices, seed, seconds=6)
    workspace.mine(tmp_path / "calls", embedder="tv")
    report.touch(mode=0o644)
    workspace.report(report)
    assert data_of(report)["clips"] == []
    assert stat.S_IMODE(report.stat().st_mode) == 0o600
    assert str(tmp_path) not in report.read_text("utf-8")

    (tmp_path / "calls" / "2.wav").replace(tmp_path / "calls" / "1.wav")
    workspace.report(report, clips=True)
    clips = dict(data_of(report)["clips"])
    assert set(clips) == {"0.wav#1", "0.wav#2"}
    assert len(base64.b64decode(clips["0.wav#1"])) < 15_000
    assert "1.wav (now another recording)" in messages[-1]
    assert "2.wav (no longer there)" in messages[-1]


def test_a_clip_has_its_own_channel_and_time(tmp_path):
    time = np.arange(20 * 8000) / 8000
    pitch = np.where(time[:, None] < 7, [300, 500], [700, 900])
    soundfile.write(tmp_path / "a.wav", 0.1 * np.sin(2 * np.pi * pitch * time[:, None]), 8000)
    wanted = pd.DataFrame({"utterance": [300, 900], "channel": [1, 2], "start": [1, 7]})
    wanted["end"] = wanted["start"] + 3
    clips = cut_clips(tmp_path / "a.wav", content_hash(tmp_path / "a.wav"), wanted)
    for hertz in (300, 900):
        (tmp_path / "clip.mp3").write_bytes(clips[hertz])
        sound = Sound(tmp_path / "clip.mp3")
        spectrum = np.abs(np.fft.rfft(np.concatenate(list(sound))[:, 0]))
        assert sound.seconds == pytest.approx(3, abs=0.1)
        assert spectrum.argmax() / sound.seconds == pytest.approx(hertz, abs=2)


@pytest.mark.parametrize(("speakers", "expected"), [(2, {0, 1, 4}), (1400, {0, 4}), (4000, {0})])
def test_clips_are_of_the_surest_and_the_least_sure(speakers, expected):
    number = np.arange(5 * speakers)
    heard = pd.DataFrame({"utterance": number, "speaker": number // 5, "start": 1.0, "end": 9.0})
    chosen = choose_clips(heard.assign(confidence=1 - number % 5 / 10), wanted=[8])
    assert set(chosen["utterance"]) == {n for n in number if n % 5 in expected} | {8}
    assert set(chosen["end"]) == {5}


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(2, 60), st.integers(0, 90), st.integers(0, 99))
def test_no_speaker_covers_another(speakers, contacts, seed):
    network = nx.relabel_nodes(nx.gnm_random_graph(speakers, contacts, seed), str)
    places = lay_out(network)
    assert set(places) == set(network)
    assert pdist(list(places.values())).min() > 0.7


def test_a_large_network_is_drawn_community_by_community():
    network = nx.relabel_nodes(nx.connected_caveman_graph(20, 20), str)
    nx.set_node_attributes(network, {node: int(node) // 20 for node in network}, "community")
    places = lay_out(network)
    points = np.array([places[str(node)] for node in range(400)])
    centres = points.reshape(20, 20, 2).mean(axis=1)
    nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
    assert nearest.tolist() == [node // 20 for node in range(400)]
