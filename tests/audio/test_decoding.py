import os
import select
import socket

import numpy as np
import pytest
import soundfile
import soxr

from graphmine.audio.decoding import Sound, UnusableAudioError
from tests.audio.sounds import RATE, encode, hiss, save, talk

SPEECH = hiss(talk(6))


def decode(path):
    return np.concatenate(list(Sound(path)))


@pytest.mark.parametrize(
    "options",
    [{"subtype": kind} for kind in ("PCM_U8", "PCM_16", "PCM_24", "FLOAT", "ULAW", "ALAW")]
    + [{"format": kind} for kind in ("FLAC", "NIST", "AIFF", "RF64", "W64", "CAF", "AU")]
    + [{"endian": "BIG", "subtype": kind} for kind in ("PCM_16", "PCM_24", "FLOAT")],
    ids=str,
)
def test_samples_equal_libsndfiles_whatever_the_suffix(tmp_path, options):
    path = save(tmp_path / "a.wav", SPEECH, SPEECH[::-1], **options)
    np.testing.assert_allclose(decode(path), soundfile.read(path)[0], atol=1e-6)


@pytest.mark.parametrize("count", [3, 6, 8, 16])
def test_channels_keep_their_order(tmp_path, count):
    path = save(tmp_path / "a.wav", *[np.roll(SPEECH, n) for n in range(count)])
    np.testing.assert_array_equal(decode(path), soundfile.read(path)[0])


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp3", "mp3"), ("a.m4a", "aac"), ("a.webm", "libopus"), ("a.opus", "libopus")],
)
def test_lossy_files_keep_their_length_and_level(tmp_path, name, codec):
    samples = decode(encode(tmp_path / name, SPEECH, codec))
    assert len(samples) / 48000 == pytest.approx(6, abs=0.05)
    assert samples.std() == pytest.approx(0.05, rel=0.1)


def test_a_tag_in_an_old_encoding_is_no_obstacle(tmp_path):
    path = encode(tmp_path / "a.wav", SPEECH, "pcm_s16le", RATE, title="Muller")
    path.write_bytes(path.read_bytes().replace(b"Muller", b"M\xfcller"))
    assert len(decode(path)) == len(SPEECH)


def test_files_joined_end_to_end_may_change_their_rate(tmp_path):
    parts = [encode(tmp_path / f"{rate}.mp3", SPEECH, "mp3", rate) for rate in (48000, 32000)]
    (tmp_path / "a.mp3").write_bytes(b"".join(part.read_bytes() for part in parts))
    assert len(decode(tmp_path / "a.mp3")) / 48000 == pytest.approx(12, abs=0.3)


def test_resampling_a_stream_equals_resampling_the_whole(tmp_path):
    path = save(tmp_path / "a.wav", SPEECH, subtype="FLOAT")
    streamed = np.concatenate(list(Sound(path).resampled(11025)))[:, 0]
    np.testing.assert_allclose(streamed, soxr.resample(SPEECH, RATE, 11025), atol=1e-5)


@pytest.mark.parametrize("kind", ["WAV", "RF64", "FLAC", "NIST", "AIFF", "MP3", "OGG"])
def test_a_cut_off_file_is_refused(tmp_path, kind):
    path = save(tmp_path / "a", SPEECH, format=kind)
    assert len(decode(path)) == len(SPEECH)
    os.truncate(path, path.stat().st_size * 2 // 3)
    with pytest.raises(UnusableAudioError, match="cut off"):
        decode(path)


@pytest.mark.parametrize("size", [0, 0x7FFFF024, 0xFFFFFFFF])
def test_a_wav_written_to_a_pipe_is_not_cut_off(tmp_path, size):
    path = save(tmp_path / "a.wav", SPEECH)
    content = bytearray(path.read_bytes())
    content[4:8] = content[40:44] = size.to_bytes(4, "little")
    path.write_bytes(content)
    assert len(decode(path)) == len(SPEECH)


def test_samples_that_are_not_numbers_become_silence(tmp_path):
    path = save(tmp_path / "a.wav", np.array([0.5, np.nan, np.inf, 1e30]), subtype="FLOAT")
    assert decode(path)[:, 0].tolist() == [0.5, 0, 0, 0]


def test_a_named_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "a.wav")
    with pytest.raises(UnusableAudioError, match="not a regular file"):
        decode(tmp_path / "a.wav")


def test_sphere_with_shortened_mu_law_is_refused_with_the_way_to_convert_it(tmp_path):
    header = "NIST_1A\n   1024\nchannel_count -i 1\nsample_rate -i 8000\nsample_n_bytes -i 1\n"
    header += "sample_coding -s27 ulaw,embedded-shorten-v2.00\nend_head\n"
    (tmp_path / "a.sph").write_bytes(header.encode().ljust(4096))
    with pytest.raises(UnusableAudioError, match="sph2pipe"):
        decode(tmp_path / "a.sph")


@pytest.mark.parametrize("name", ["list.wav", "list.m3u8"])
@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile real.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nreal.mp3\n#EXT-X-ENDLIST\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nhttp://{}:{}/a.mp3\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_opens_nothing(tmp_path, monkeypatch, name, playlist):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "real.mp3", SPEECH[:RATE], "mp3")
    with socket.create_server(("127.0.0.1", 0)) as server:
        (tmp_path / name).write_text(playlist.format(*server.getsockname()))
        with pytest.raises(UnusableAudioError):
            decode(tmp_path / name)
        assert not select.select([server], [], [], 0)[0]
