import numpy as np
import pytest

from graphmine import GraphmineError
from graphmine.formats.rttm import read_rttm
from tests.formats.archives import binary_entry


@pytest.fixture
def meetings(tmp_path):
    """Two voices take turns of 15 s in each meeting. Voice 1 is in both."""
    rng = np.random.default_rng(0)
    centres, archive, lines = rng.standard_normal((3, 128)), b"", ""
    for meeting, voices in {"m1": (0, 1), "m2": (1, 2)}.items():
        for n in range(40):
            vector = centres[voices[n // 10 % 2]] + 0.7 * rng.standard_normal(128)
            archive += binary_entry(f"{meeting}-{n}", vector.astype(np.float32))
            lines += f"{meeting}-{n} {meeting} {1.5 * n} {1.5 * n + 1.5}\n"
    (tmp_path / "xvector.ark").write_bytes(archive)
    (tmp_path / "segments").write_text(lines)
    return tmp_path / "xvector.ark"


def test_segments_become_an_utterance_for_each_voice(workspace, meetings, tmp_path, snapshot):
    summary = workspace.mine(meetings)
    assert (summary.recordings, summary.speakers, summary.contacts) == (2, 3, 2)
    assert workspace.utterances()["utterance"].tolist() == ["m1#1", "m1#2", "m2#1", "m2#2"]
    workspace.export("rttm", tmp_path / "out.rttm")
    turns = [(t.recording, t.start, t.end) for t in read_rttm(tmp_path / "out.rttm")]
    assert turns == [(m, start, start + 15) for m in ("m1", "m2") for start in (0, 15, 30, 45)]
    before = snapshot()
    named = (tmp_path / "segments").rename(tmp_path / "times.seg")
    assert workspace.mine(meetings, named).changes is None
    assert snapshot() == before
    (tmp_path / "t.csv").write_text("recording,started_at\nm1,2026-03-01\nm2,2026-04-01\n")
    workspace.mine(metadata=tmp_path / "t.csv")
    assert sorted(workspace.contacts()["first_at"].dt.month) == [3, 4]


def test_a_segments_file_that_does_not_fit_is_refused(workspace, meetings, tmp_path):
    with pytest.raises(GraphmineError, match="id of no vector"):
        workspace.mine(tmp_path / "segments")
    (tmp_path / "few.seg").write_text("m1-0 m1 0 1.5\n")
    with pytest.raises(GraphmineError, match="no line for m1-1, "):
        workspace.mine(meetings, tmp_path / "few.seg")
