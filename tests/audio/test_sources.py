import os

import pytest

from graphmine.audio.sources import content_hash, find_sources
from graphmine.errors import GraphmineError


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def names(*inputs):
    return [source.name for source in find_sources(list(inputs))]


def test_names_are_paths_below_the_folder_and_junk_is_passed_over(tmp_path):
    kept = ["Müller.WAV", "a.b.wav", "call.0017", "mono vocals.wav", "x/1.wav", "y/1.wav"]
    make(tmp_path, *kept, "._junk.wav", ".git/a.wav", "__MACOSX/a.wav", "calls.CSV", "Thumbs.db")
    assert names(tmp_path) == kept


def test_a_name_in_two_inputs_gains_the_folders_that_tell_them_apart(tmp_path):
    make(tmp_path, "may/audio/1.wav", "may/audio/2.wav", "june/audio/1.wav")
    found = names(tmp_path / "may/audio", tmp_path / "june/audio")
    assert found == ["may/audio/1.wav", "2.wav", "june/audio/1.wav"]


def test_a_file_named_like_the_side_of_a_call_does_not_take_its_id(tmp_path):
    make(tmp_path, "a.wav", "a.wav#1")
    assert names(tmp_path) == ["a.wav", "./a.wav#1"]


def test_a_file_reached_twice_is_listed_once(tmp_path):
    make(tmp_path, "x/1.wav")
    (tmp_path / "x/loop").symlink_to(tmp_path)
    assert names(tmp_path, tmp_path / "x", tmp_path / "x/1.wav") == ["x/1.wav"]


def test_a_workspace_inside_the_input_is_passed_over(tmp_path):
    make(tmp_path, "1.wav", "graphmine-workspace/data/store")
    assert names(tmp_path) == ["1.wav"]


def test_a_name_in_an_old_encoding_becomes_text(tmp_path):
    (tmp_path / os.fsdecode(b"M\xfcller.wav")).touch()
    assert names(tmp_path) == [r"M\xfcller.wav"]


def test_a_missing_input_is_named(tmp_path):
    with pytest.raises(GraphmineError, match="gone does not exist"):
        names(tmp_path / "gone")


def test_the_hash_is_of_the_content(tmp_path):
    make(tmp_path, "abc")
    assert content_hash(tmp_path / "abc").startswith("ba7816bf8f01cfea")
