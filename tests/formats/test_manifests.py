import gzip
import json
import socket

import pytest

from graphmine import GraphmineError
from graphmine.feedback import Feedback
from graphmine.formats.segments import read_segments
from graphmine.inputs import gathered


@pytest.fixture
def corpus(tmp_path):
    for name in ("audio/a.wav", "audio/b, c.wav", "audio/a.txt", "audio/b.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "data/train").mkdir(parents=True)
    return tmp_path


def read(*inputs, allow_pipes=False):
    """The content of each recording, and what was left out."""
    with gathered(inputs, allow_pipes, Feedback()) as files:
        return {source.name: source.path.read_text() for source in files.sources}, files.left_out


def recording(id, kind, *sources):
    return {"id": id, "sources": [{"type": kind, "channels": [0], "source": s} for s in sources]}


def test_a_data_directory_has_paths_from_its_recipe(corpus):
    (corpus / "data/train/wav.scp").write_text(
        f"one audio/a.wav\r\ntwo\t{corpus}/audio/b, c.wav\n\nthree audio/gone.wav\n"
    )
    found, left_out = read(corpus / "data/train")
    assert found == {"one": "audio/a.wav", "two": "audio/b, c.wav"}
    assert "no file 'audio/gone.wav'" in left_out["three"]


@pytest.mark.parametrize("name", ["wav.scp", "recordings.json"])
def test_a_command_runs_only_when_allowed(corpus, name):
    commands = {"one": f"touch {corpus}/ran; printf sound", "two": "echo broken >&2; exit 3"}
    lines = "".join(f"{id} {command} |\n" for id, command in commands.items())
    items = [recording(id, "command", command) for id, command in commands.items()]
    (corpus / name).write_text(lines if name == "wav.scp" else json.dumps(items))
    with pytest.raises(GraphmineError, match="--allow-pipes"):
        read(corpus / name)
    assert not (corpus / "ran").exists()
    failed = {"two": "its command failed with status 3: broken"}
    assert read(corpus / name, allow_pipes=True) == ({"one": "sound"}, failed)


def test_no_url_is_opened(corpus):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.wav"
        (corpus / "wav.scp").write_text(f"kaldi {url}\n")
        (corpus / "r.json").write_text(json.dumps(recording("lhotse", "url", url)))
        (corpus / "files.csv").write_text(f"file\n{url}\naudio/a.wav\n")
        lists = (corpus / name for name in ("wav.scp", "r.json", "files.csv"))
        found, left_out = read(*lists, allow_pipes=True)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert list(found) == ["audio/a.wav"]
    assert [name for name, why in left_out.items() if "URL" in why] == ["kaldi", "lhotse", url]


def test_cuts_give_each_recording_once(corpus):
    cut = {"id": "cut", "recording": recording("one", "file", "audio/a.wav")}
    mixed = {"tracks": [{"cut": {"recording": recording("two", "file", "audio/b, c.wav")}}]}
    items = [cut, cut, mixed, recording("array", "file", "1.wav", "2.wav")]
    (corpus / "cuts.jsonl.gz").write_bytes(
        gzip.compress("\n".join(map(json.dumps, items)).encode())
    )
    found, left_out = read(corpus / "cuts.jsonl.gz")
    assert found == {"one": "audio/a.wav", "two": "audio/b, c.wav"}
    assert "a file for each channel" in left_out["array"]


@pytest.mark.parametrize(
    "text",
    [
        "audio/a.wav\naudio/b, c.wav\naudio/gone.wav",
        'Tape,n\naudio/gone.wav,0\naudio/a.wav,1\n"audio/b, c.wav",2\naudio/a.wav,3\n',
        "\ufeffOur calls;\n\nText;File\naudio/a.txt;audio\\a.wav\n;\naudio/b.txt;./audio/b, c.wav\n"
        "Text;File\naudio/b.txt;audio/gone.wav\n",
    ],
)
def test_lists_as_people_save_them(corpus, text):
    (corpus / "files.csv").write_text(text)
    found, left_out = read(corpus / "files.csv")
    assert found == {name: name for name in ("audio/a.wav", "audio/b, c.wav")}
    assert list(left_out) == ["audio/gone.wav"]


def test_accents_are_found_in_either_spelling(corpus):
    (corpus / "M\u00fcller.wav").write_text("sound")
    (corpus / "files.csv").write_text("Mu\u0308ller.wav\n")
    assert list(read(corpus / "files.csv")[0].values()) == ["sound"]


def test_whole_paths_are_named_below_their_common_folder(corpus):
    (corpus / "files.txt").write_text(f"{corpus}/audio/a.wav\n{corpus}/audio/b, c.wav\n")
    assert list(read(corpus / "files.txt")[0]) == ["a.wav", "b, c.wav"]


def test_a_file_is_taken_once_and_notes_stop_nothing(corpus):
    (corpus / "files.csv").write_text("audio/a.wav\n")
    (corpus / "README.txt").write_text("Calls of March\n")
    (corpus / "about.json").write_text('{"calls": 2}')
    names = "audio", "files.csv", "README.txt", "about.json"
    found, left_out = read(*(corpus / name for name in names))
    assert (list(found), list(left_out)) == (["a.wav", "b, c.wav"], ["README.txt", "about.json"])


def test_an_id_means_one_recording(corpus):
    (corpus / "wav.scp").write_text("one audio/a.wav\n")
    (corpus / "data/wav.scp").write_text("one audio/b, c.wav\n")
    assert len(read(corpus, corpus / "data")[0]) == 2
    (corpus / "wav.scp").write_text("one audio/a.wav\none audio/b, c.wav\n")
    with pytest.raises(GraphmineError, match="two recordings called 'one'"):
        read(corpus)


@pytest.mark.parametrize("line", ["b r 1,5 2", "b r 2 1", "b r 0 nan", "b r 0", "a r 0 2"])
def test_a_bad_segment_is_named_by_its_line(tmp_path, line):
    (tmp_path / "segments").write_text(f"a r 0 1\n{line}\n")
    with pytest.raises(GraphmineError, match="line 2"):
        read_segments(tmp_path / "segments")
