"""Damaged files give a result or a GraphmineError, and nothing else."""

import gzip
import io
import json
import random
import struct

import numpy as np
import pytest
import soundfile

from graphmine.audio.decoding import Sound
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback
from graphmine.formats.lists import read_enrolment, read_labels
from graphmine.formats.manifests import read_manifest
from graphmine.formats.metadata import read_metadata
from graphmine.formats.models import read_model
from graphmine.formats.periods import period
from graphmine.formats.scores import read_scores
from graphmine.formats.segments import read_segments
from graphmine.formats.tables import read_table
from graphmine.formats.trials import read_trials
from graphmine.formats.vectors import read_vectors
from graphmine.mining.given_turns import GivenTurns
from graphmine.mining.resuming import resumed
from graphmine.mining.run import Request
from graphmine.store.folder import WorkspaceFolder
from tests.formats.archives import binary_entry

ROWS = np.arange(6, dtype=np.float32).reshape(2, 3)
PIECES = [b"", b"\0", b"\xff\xff\xff\x7f", b"\xff", b"9" * 400, b"null", b"1e999"]
PIECES += [bytes([byte]) for byte in b'\n\r\t ,;|"#[]{}:-01']


def numpy_bytes(save, *arrays, **named):
    save(buffer := io.BytesIO(), *arrays, **named)
    return buffer.getvalue()


def sound_bytes(format, **options):
    soundfile.write(buffer := io.BytesIO(), np.sin(np.arange(200)), 8000, format=format, **options)
    return buffer.getvalue()


def decode(path):
    return list(Sound(path))


def resume(path):
    return resumed(WorkspaceFolder(path.parent, print), Request(), Feedback())


TIMES = (
    b"file,started_at\na,25/03/2026 14:30 GMT+1\nb,2026-03-01T09:00Z\nc,1772355600\nd,1 Mar 2026\n"
)
ARK = binary_entry("a", ROWS[0]) + b"b [ 1 2 3 ]\nc \0BCM " + struct.pack("<ffii", 0, 1, 1, 3)
ARK += bytes(range(27))
MODEL = {"graphmine_model": 1, "dimensions": 2, "checksum": None, "svms": {}}
MODEL["backend"] = {"mean": [0.5, 1], "projection": [[1, 0], [0, 1]]}
CUT = b'{"tracks":[{"cut":{"recording":{"id":"a","sources":[{"type":"file","source":"a"}]}}}]}'
SAMPLES = {
    "wav.scp": (read_manifest, b"a whole.ark\nb cat b.wav |\nc s3://b/c.wav\n"),
    "cuts.jsonl": (read_manifest, CUT + b"\n" + CUT),
    "cuts.json.gz": (read_manifest, gzip.compress(CUT, mtime=0)),
    "files.csv": (read_manifest, b'Title\nfile;who\nwhole.ark;"x;y"\n/no/a.wav;z\n'),
    "segments": (read_segments, b"a r 0 1.5\nb r 1e1 12\n"),
    "own.rttm": (GivenTurns.from_rttm, b"SPEAKER r 1 0.5 2 <NA> <NA> a <NA> <NA>\n" * 2),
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
    "calls.csv": (read_metadata, TIMES),
    "since": (lambda path: period(path.read_text("latin-1"), None), b"2026-03-01 14:30+01:00"),
    "a.wav": (decode, sound_bytes("WAV", subtype="ULAW")),
    "rifx.wav": (decode, sound_bytes("WAV", endian="BIG")),
    "a.ogg": (decode, sound_bytes("OGG", subtype="OPUS")),
    "workspace.json": (
        lambda path: WorkspaceFolder(path.parent, print).settings,
        b'{"format": 1, "id": "abc", "uri": null}',
    ),
    "unfinished.json": (resume, b'{"inputs": ["."], "similar": 10, "metadata": "."}'),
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
