import pytest

from graphmine import GraphmineError
from graphmine.formats.rttm import Turn, read_rttm, recording_ids, write_rttm


def test_turns_come_back_with_no_space_in_a_name(tmp_path):
    write_rttm([Turn("a b", 2, 0.5, 1.75, "S1")], tmp_path / "t.rttm")
    assert (tmp_path / "t.rttm").read_text() == "SPEAKER a_b 2 0.500 1.250 <NA> <NA> S1 <NA> <NA>\n"
    assert read_rttm(tmp_path / "t.rttm") == [Turn("a_b", 2, 0.5, 1.75, "S1")]


def test_other_lines_and_empty_turns_are_passed_over(tmp_path):
    (tmp_path / "t.rttm").write_text(
        ";; note\nSPKR-INFO a 1 <NA> <NA> <NA> unknown x <NA>\n"
        "SPEAKER\ta\t0\t1\t2\t<NA>\t<NA>\tx\t<NA>\r\nSPEAKER a 1 5 0 <NA> <NA> x <NA> <NA>\n"
    )
    assert read_rttm(tmp_path / "t.rttm") == [Turn("a", 1, 1, 3, "x")]


@pytest.mark.parametrize("middle", ["a 1 0,5 1", "a 1 nan 1", "a 1 2 -1", "a b 1 2 1", "a 1 2"])
def test_a_bad_turn_is_named_by_its_line(tmp_path, middle):
    (tmp_path / "t.rttm").write_text(f"\nSPEAKER {middle} <NA> <NA> x <NA> <NA>\n")
    with pytest.raises(GraphmineError, match="line 2"):
        read_rttm(tmp_path / "t.rttm")


def test_recordings_get_distinct_ids():
    ids = recording_ids(["a.b.wav", "x/1.wav", "y/1.wav", "c.wav", "c.mp3", "m v.wav", "m_v.wav"])
    assert list(map(ids.get, ["a.b.wav", "x/1.wav", "c.mp3"])) == ["a.b", "x/1", "c.mp3"]
    assert len(set(ids.values())) == 7
