import csv

import numpy as np
import pytest
from typer.testing import CliRunner

from graphmine import GraphmineError
from graphmine.cli.app import app
from tests.speakers.voices import voices


def run(*words):
    return CliRunner().invoke(app, ["cluster", *map(str, words)], catch_exceptions=False)


def test_each_vector_has_a_row_and_an_unusable_one_is_named(tmp_path):
    vectors, _ = voices([3, 3])
    vectors[1] = np.nan
    np.savez(tmp_path / "v.npz", ids=list("abcdef"), vectors=vectors)
    result = run(tmp_path / "v.npz", "-o", tmp_path / "speakers.csv")
    with (tmp_path / "speakers.csv").open() as file:
        header, *rows = csv.reader(file)
    assert header == ["utterance", "speaker", "confidence"]
    assert [row[1] for row in rows] == ["S1", "", "S1", "S2", "S2", "S2"]
    assert rows[1] == ["b", "", ""]
    assert "No speaker for b" in result.stderr


def test_the_input_is_never_overwritten(tmp_path):
    np.save(tmp_path / "v.npy", voices([3])[0])
    with pytest.raises(GraphmineError, match="is an input"):
        run(tmp_path / "v.npy", "-o", tmp_path / "v.npy")
