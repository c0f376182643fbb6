"""What users bring, through the whole of a run."""

import numpy as np
import soxr

from graphmine.audio.sources import find_sources
from graphmine.demo.calls import write_call
from graphmine.demo.voices import SyntheticVoice
from graphmine.embedding.choice import load_embedder
from graphmine.embedding.recordings import embed_recordings
from graphmine.formats.rttm import read_rttm
from graphmine.formats.vectors import read_vectors
from tests.audio.sounds import RATE, hiss, save


def says(voice, seed, seconds=5):
    speech = SyntheticVoice.numbered(voice).speak(seconds, np.random.default_rng(seed), RATE)
    return hiss(np.pad(speech, RATE // 2), seed=seed)


def test_one_clip_in_many_forms_is_one_speaker_and_no_replay(workspace, tmp_path):
    forms = [(8000, "PCM_16", 1), (16000, "PCM_24", 0.01), (44100, "FLOAT", 3)]
    forms += [(16000, "PCM_16", 0.2), (8000, "FLOAT", 1e-3)]
    for number, (rate, subtype, gain) in enumerate(forms):
        samples = gain * soxr.resample(says(0, 0), RATE, rate)
        save(tmp_path / f"in/{number}.wav", samples, rate=rate, subtype=subtype)
    for voice in (1, 2):
        save(tmp_path / f"in/other{voice}.wav", says(voice, voice))
    assert workspace.mine(tmp_path / "in", embedder="tv").replayed == (0, 0)
    assert workspace.utterances()["speaker"].tolist() == ["S1"] * 5 + ["S2", "S3"]


def test_odd_names_and_channels_give_distinct_ids_and_no_contact(workspace, tmp_path):
    names = ["Müller.WAV", "a.b.wav", "mono vocals.wav", "x/1.wav", "y/1.wav"]
    for seed, name in enumerate(names):
        speech = says(seed, seed, 3)
        save(tmp_path / "in" / name, speech, seed % 2 * speech)
    (tmp_path / "in/._junk.wav").write_bytes(bytes(4096))
    summary = workspace.mine(tmp_path / "in", embedder="tv")
    assert (summary.contacts, summary.left_out) == (0, {})
    assert workspace.utterances()["utterance"].tolist() == names
    workspace.export("rttm", tmp_path / "out.rttm")
    recordings = {turn.recording for turn in read_rttm(tmp_path / "out.rttm")}
    assert recordings == {"Müller", "a.b", "mono_vocals", "x/1", "y/1"}


def test_a_data_directory_gives_embed_and_mine_the_same_vectors(
    workspace, command, tmp_path, run_cypher
):
    write_call(tmp_path / "call.wav", (0, 1), 0, seconds=4)
    clip = save(tmp_path / "clip.wav", says(0, 1))
    (tmp_path / "wav.scp").write_text(f"call call.wav\nclip cat {clip} |\n")
    assert list(workspace.mine(tmp_path, embedder="tv").left_out) == ["clip"]
    command("mine", tmp_path, "--allow-pipes")
    command("embed", tmp_path, "--allow-pipes", "--embedder", "tv", "-o", tmp_path / "v.npz")
    written = read_vectors(tmp_path / "v.npz")
    rows = run_cypher("MATCH (u:Utterance) RETURN u.id, u.vector ORDER BY u.id")
    assert [row["u.id"] for row in rows] == written.ids == ["call#1", "call#2", "clip"]
    assert b"".join(row["u.vector"] for row in rows) == written.vectors.tobytes()
    by_vector = workspace.search(tmp_path / "v.npz").query("voice == 'clip'")
    assert workspace.search(clip)["cosine"].max() == by_vector["cosine"].max()
    (direct,) = embed_recordings(find_sources([clip]), load_embedder("tv"))
    assert direct.utterances[0].vector.tobytes() == written.vectors[2].tobytes()
