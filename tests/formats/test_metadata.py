from datetime import UTC, datetime

import pandas as pd
import pytest

from graphmine import GraphmineError
from graphmine.formats.metadata import join, read_metadata

WHEN = datetime(2026, 3, 25, 14, 30, tzinfo=UTC)


def read(tmp_path, text, key=None):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    return read_metadata(tmp_path / "t.csv", key).table


@pytest.mark.parametrize(
    "text",
    [
        "recording,started_at,account\na.wav,2026-03-25T14:30:00,007\n",
        "\ufeffMarch\n\nRecording;Started At;ACCOUNT\r\na.wav;25.03.2026 14:30;007\r\n;;\r\n",
        ",recording,started_at,account\n0,a.wav,2026-03-25 14:30Z,007\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    rows = read(tmp_path, text).to_dict("records")
    assert rows == [{"recording": "a.wav", "started_at": WHEN, "account": "007"}]


@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-25T15:30:00+01:00",
        "2026/03/25 14:30",
        "3/25/2026 2:30 PM",
        "25/03/26 14:30",
        "25 Mar 2026 15:30 GMT+1",
        "March 25, 2026 14:30 UTC",
        "20260325143000",
        "1774449000",
        "1774449000000",
    ],
)
def test_spellings_of_a_time(tmp_path, cell):
    table = read(tmp_path, f'recording,started_at\na,"{cell}"\nb,\nc,N/A\n')
    assert table["started_at"].tolist() == [WHEN, None, None]


def test_one_clear_date_settles_the_column(tmp_path):
    table = read(tmp_path, "recording,started_at\na,01/02/2026\nb,25/03/2026\nc,2026/01/02\n")
    assert [time.month for time in table["started_at"]] == [2, 3, 1]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/02/2026"], "line 2.*ambiguous"),
        (["25/03/2026", "03/25/2026"], "day first.*month first"),
        (["2026-03-25", "14:30"], "line 3.*'14:30'"),
        (["25 March"], "its year"),
        (["46106.6"], "46106.6"),
        (["2026-03-25 14:30 CST"], "zone"),
    ],
)
def test_an_unclear_time_is_not_guessed(tmp_path, cells, cause):
    with pytest.raises(GraphmineError, match=cause):
        read(tmp_path, "recording,started_at\n" + "".join(f"a,{cell}\n" for cell in cells))


def test_a_missing_key_column_is_named(tmp_path):
    with pytest.raises(GraphmineError, match="tape"):
        read(tmp_path, "recording,account\na,1\n", "tape")


@pytest.mark.parametrize(
    ("cell", "partner"),
    [
        ("x/1.wav", "x/1.wav"),
        ("C:\\calls\\y\\1.wav", "y/1.wav"),
        ("calls/x/1", "x/1.wav"),
        ("a.b", None),
        ("MU\u0308LLER", "z/Müller.WAV"),
        ("2.mp3", "2.wav"),
        ("w/1.wav", None),
        ("1.wav", "ambiguous"),
    ],
)
def test_a_row_finds_its_file(cell, partner):
    paths = ["x/1.wav", "y/1.wav", "z/Müller.WAV", "2.wav", "a.c.wav"]
    result = join(pd.Series([cell]), {path: [path, f"/data/calls/{path}"] for path in paths})
    assert ("ambiguous" if result.ambiguous else result.partners.get(0)) == partner


def test_a_closer_match_keeps_its_file():
    result = join(pd.Series(["feb/1.wav", "jan/1.wav"]), {"1.wav": ["1.wav", "/jan/1.wav"]})
    assert result.partners == {1: "1.wav"}
