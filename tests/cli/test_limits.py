"""Input past a limit is refused by name, before it can fill the memory."""

import io
import os
import resource
import subprocess
import sys
import wave
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from graphmine import GraphmineError
from graphmine.store import console

CAP = 1 << 30
# One process for all the commands, since starting it takes longer than they do.
DRIVER = f"""
import resource, sys
from graphmine.cli.app import main
resource.setrlimit({resource.RLIMIT_DATA}, ({CAP}, {CAP}))
for line in sys.stdin.read().splitlines():
    sys.argv = ["graphmine", *line.split()]
    try:
        main()
    except SystemExit as end:
        print(line, "->", end.code, file=sys.stderr)
"""


def test_refusals_fit_into_a_gigabyte(tmp_path):
    np.save(tmp_path / "v.npy", np.eye(3))
    np.save(tmp_path / "wide.npy", np.ones((2, 8193), np.float32))
    for name, size in {"huge.npy": 2**34 + 1, "huge.csv": 2**31 + 1, "big.csv": 2**31}.items():
        with (tmp_path / name).open("wb") as file:
            file.truncate(size)
    claim = {"descr": "<f4", "fortran_order": False, "shape": (10**9, 192)}
    np.lib.format.write_array_header_1_0(header := io.BytesIO(), claim)
    with ZipFile(tmp_path / "claims.npz", "w", ZIP_DEFLATED) as archive:
        archive.writestr("vectors.npy", header.getvalue())
    names = ["file", *(f"c{number}" for number in range(1000))]
    (tmp_path / "columns.csv").write_text(",".join(names) + "\na\n")
    (tmp_path / "cells.csv").write_text(",".join(names[:1000]) + "\na" * 60_000)
    (tmp_path / "trials").write_text("0 1\n" * 10_000_001)
    with wave.open(str(tmp_path / "channels.wav"), "wb") as file:
        file.setparams((65, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(130 * 8000))
    expected = {
        "cluster wide.npy -o out.csv": "limits are 2 and 8192",
        "cluster huge.npy -o out.csv": "limit of 16 GB",
        "cluster claims.npz -o out.csv": "more than 16 GB or the free memory",
        "mine v.npy --metadata huge.csv": "limit of 2 GB",
        "mine v.npy --metadata big.csv": "Out of memory",
        "mine v.npy --metadata columns.csv": "over 1,000 columns",
        "mine v.npy --metadata cells.csv": "over 50,000,000 cells",
        "score v.npy trials -o scores": "limit of 10,000,000 lines",
        "embed channels.wav --embedder tv -o out.npz": "No file has usable speech",
        f"query {'x' * 100_001}": "at most 100,000 characters",
    }
    said = subprocess.run(
        [sys.executable, "-c", DRIVER],
        input="\n".join(expected),
        cwd=tmp_path,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "GRAPHMINE_WORKSPACE": "workspace"},
        capture_output=True,
        text=True,
    ).stderr
    endings = dict(line.split(" -> ", 1) for line in said.splitlines() if " -> " in line)
    for command, message in expected.items():
        assert message in endings.get(command, said[-2000:])
    assert "limits are 64 channels" in said
    assert not (tmp_path / "workspace").exists()


def test_a_query_with_too_many_rows_is_refused_and_changes_nothing(
    workspace, vector_file, monkeypatch
):
    workspace.mine(vector_file(["a0", "a1"]))
    monkeypatch.setattr(console, "MAX_ROWS", 5)
    assert len(workspace.query("UNWIND range(1, 5) AS n RETURN n")) == 5
    with pytest.raises(GraphmineError, match="over 5 rows"):
        workspace.query("UNWIND range(1, 2000000) AS n RETURN n")
    with pytest.raises(GraphmineError, match="over 5 rows"):
        workspace.query("UNWIND range(1, 6) AS n CREATE (:Note) RETURN n", write=True)
    assert workspace.query("MATCH (n:Note) RETURN n").empty
