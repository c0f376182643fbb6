import numpy as np
import pytest

from graphmine.demo.voices import RATE, SyntheticVoice
from graphmine.mining import rehearing, replays
from tests.audio.sounds import hiss, save

PROMPT = SyntheticVoice.numbered(5).speak(6, np.random.default_rng(0))
PAUSE = np.zeros(RATE)


def write_calls(folder, numbers):
    """The prompt, and then one of two people who never meet."""
    for number in numbers:
        speech = SyntheticVoice.numbered(number % 2).speak(10, np.random.default_rng(number + 1))
        wait = np.zeros(RATE + 3000 * number)
        samples = np.concatenate([PAUSE[: 4000 + 61 * number], PROMPT, wait, speech, PAUSE])
        save(folder / f"{number}.wav", hiss(samples, 25, number), rate=RATE)
    return folder


def test_a_prompt_is_nobody_unless_it_is_kept(workspace, command, tmp_path, snapshot):
    calls = write_calls(tmp_path / "calls", range(6))
    save(calls / "hung up.wav", hiss(np.r_[PAUSE, PROMPT, PAUSE]), rate=RATE)
    printed = command("mine", calls, "--embedder", "tv")
    assert "2 speakers and 0 contacts, from 6 utterances in 7 recordings" in printed
    assert "replayed sound in 7 recordings" in printed
    replayed = workspace.query("replayed")
    np.testing.assert_allclose(replayed[["start", "end"]][:6], [[0.5, 6.5]] * 6, atol=0.6)
    assert workspace.query("turns")["start"].min() > 7
    before = snapshot()
    assert workspace.mine(calls).changes is None
    assert snapshot() == before
    kept = workspace.mine(calls, keep_replayed=True)
    assert (kept.speakers, kept.contacts, kept.replayed) == (3, 2, (0, 0))


def test_a_later_batch_reveals_it_even_if_stopped(workspace, tmp_path, monkeypatch):
    assert workspace.mine(write_calls(tmp_path / "a", range(3)), embedder="tv").contacts
    with monkeypatch.context() as patch:
        patch.setattr(rehearing, "replace_utterances", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            workspace.mine(write_calls(tmp_path / "b", [3]))
    summary = workspace.mine()
    assert (summary.contacts, summary.replayed[0]) == (0, 4)
    ids = workspace.utterances()["utterance"].tolist()
    assert ids == ["0.wav#2", "1.wav#2", "2.wav#2", "3.wav"]


def test_a_file_that_is_gone_loses_the_machine_and_waits(workspace, messages, tmp_path):
    workspace.mine(write_calls(tmp_path / "a", range(3)), embedder="tv")
    moved = (tmp_path / "a").rename(tmp_path / "moved")
    assert workspace.mine(write_calls(tmp_path / "b", [3])).contacts == 0
    assert "gone or changed (3): 0.wav, 1.wav, 2.wav" in "".join(messages)
    workspace.mine(moved)
    assert workspace.query("MATCH (r:Recording {stale: true}) RETURN r.id").empty


def test_lots_are_compared_with_what_came_before(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(replays, "LOT_SECONDS", 50)
    summary = workspace.mine(write_calls(tmp_path / "a", range(7)), embedder="tv")
    assert (summary.speakers, summary.contacts, summary.replayed[0]) == (2, 0, 7)
