import pandas as pd
import pytest

from graphmine.errors import GraphmineError
from graphmine.formats.tables import read_table, write_csv


@pytest.mark.parametrize(
    "text",
    ["file,account\na.wav,007\n", "\ufeffCalls;\r\n\r\nFILE; Account\r\na.wav; 007\r\n;\r\n"],
)
def test_a_table_as_a_spreadsheet_saves_it(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    table = read_table(tmp_path / "t.csv", ["file", "account"])
    assert table.to_dict("records") == [{"file": "a.wav", "account": "007"}]


def test_a_formula_is_written_as_text_and_read_back(tmp_path):
    write_csv(pd.DataFrame({"name": ["=1+1", "O'Brien"], "n": [-1, 2]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "name,n\n'=1+1,-1\nO'Brien,2\n"
    assert read_table(tmp_path / "t.csv")["name"].tolist() == ["=1+1", "O'Brien"]


def test_another_encoding_is_named_as_the_cause(tmp_path):
    (tmp_path / "t.csv").write_text("file\nMüller.wav\n", encoding="cp1252")
    with pytest.raises(GraphmineError, match="not UTF-8"):
        read_table(tmp_path / "t.csv")
