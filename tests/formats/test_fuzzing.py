"""Damaged files give a result or a GraphmineError, and nothing else."""

import io
import json
import random
import struct

import numpy as np
import pytest

from graphmine.errors import GraphmineError
from graphmine.formats.lists import read_enrolment, read_labels
from graphmine.formats.models import read_model
from graphmine.formats.scores import read_scores
from graphmine.formats.tables import read_table
from graphmine.formats.trials import read_trials
from graphmine.formats.vectors import read_vectors
from tests.formats.archives import binary_entry

ROWS = np.arange(6, dtype=np.float32).reshape(2, 3)
PIECES = [b"", b"\0", b"\xff\xff\xff\x7f", b"\xff", b"9" * 400, b"null", b"1e999"]
PIECES += [bytes([byte]) for byte in b'\n\r\t ,;|"#[]{}:-01']


def numpy_bytes(save, *arrays, **named):
    save(buffer := io.BytesIO(), *arrays, **named)
    return buffer.getvalue()


ARK = binary_entry("a", ROWS[0]) + b"b [ 1 2 3 ]\nc \0BCM " + struct.pack("<ffii", 0, 1, 1, 3)
ARK += bytes(range(27))
MODEL = {"graphmine_model": 1, "dimensions": 2, "checksum": None, "svms": {}}
MODEL["backend"] = {"mean": [0.5, 1], "projection": [[1, 0], [0, 1]]}
SAMPLES = {
    "v.npy": (read_vectors, numpy_bytes(np.save, ROWS)),
    "v.npz": (read_vectors, numpy_bytes(np.savez_compressed, ids=["a", "b"], vectors=ROWS)),
    "v.ark": (read_vectors, ARK),
    "v.scp": (read_vectors, b"a whole.ark:2\nb whole.ark:26\n"),
    "kaldi": (read_trials, b"a b target\na c nontarget\n"),
    "nist.tsv": (read_trials, b"modelid\tsegmentid\tside\nm\ts\ta\nm\ts\tb\n"),
    "scores": (read_scores, b'a b 0.5\n"a c" d -1e3\n'),
    "labels.csv": (read_labels, b"utterance,speaker\nu,s\nv,\n"),
    "spk2utt": (read_enrolment, b"m a b\nn c\n"),
    "table.csv": (read_table, b'Title\nfile;who\na.wav;"x;y"\n'),
    "model.json": (read_model, json.dumps(MODEL).encode()),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", SAMPLES)
def test_damage_is_read_or_refused(tmp_path, name):
    (read, sample), rng, path = SAMPLES[name], random.Random(name), tmp_path / name
    (tmp_path / "whole.ark").write_bytes(ARK)
    path.write_bytes(sample)
    read(path)
    refused = 0
    for _ in range(400):
        data = bytearray(sample)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            piece = rng.choice([rng.choice(PIECES), rng.randbytes(1)])
            data[at : at + rng.choice([0, len(piece), len(piece), 5, len(data)])] = piece
        path.write_bytes(data)
        try:
            read(path)
        except GraphmineError:
            refused += 1
    assert refused
