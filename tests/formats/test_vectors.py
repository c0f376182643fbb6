import pickle
import struct

import numpy as np
import pytest

from graphmine.errors import GraphmineError
from graphmine.formats.vectors import VectorSet, read_vectors, write_vectors
from tests.formats.archives import binary_entry

VECTORS = np.array([[1, -2, 0.5], [0, 4, 8]], np.float32)


class Trap:
    """Unpickling it leaves a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_npz_keeps_ids_and_the_embedder(tmp_path):
    write_vectors(tmp_path / "v.npz", VectorSet(["a b", "ü"], VECTORS, "tv", "c0ffee"))
    read = read_vectors(tmp_path / "v.npz")
    assert (read.ids, read.embedder, read.checksum) == (["a b", "ü"], "tv", "c0ffee")
    assert (read.vectors == VECTORS).all()


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8"])
def test_npy_rows_are_numbered(tmp_path, dtype):
    np.save(tmp_path / "v.npy", VECTORS.astype(dtype))
    read = read_vectors(tmp_path / "v.npy")
    assert (read.ids, read.vectors.tolist()) == (["0", "1"], VECTORS.tolist())


def test_binary_text_and_compressed_entries_and_their_script(tmp_path):
    entries = [
        binary_entry("a", VECTORS[0]),
        binary_entry("b", VECTORS[1].astype(float)),
        b"c  [ 1 -2 0.5 ]\n",
        b"d \0BCM3 " + struct.pack("<ffii", 0, 255, 1, 3) + bytes([0, 4, 8]),
    ]
    (tmp_path / "v.ark").write_bytes(b"".join(entries))
    offsets = np.cumsum([2, *map(len, entries)])
    (tmp_path / "v.scp").write_text(
        "".join(map("{} v.ark:{}\n".format, "abcd", offsets, strict=False))
    )
    for name in ("v.ark", "v.scp"):
        read = read_vectors(tmp_path / name)
        assert (read.ids, read.vectors.tolist()) == (list("abcd"), 2 * VECTORS.tolist())


def test_no_pickle_is_loaded_and_no_command_is_run(tmp_path):
    trap = Trap(tmp_path / "sprung")
    np.savez(tmp_path / "a.npz", ids=np.array([trap, trap]), vectors=VECTORS)
    np.save(tmp_path / "b.npy", np.array([trap]))
    (tmp_path / "c.npz").write_bytes(pickle.dumps(trap))
    (tmp_path / "d.ark").write_bytes(b"a PKL" + pickle.dumps(trap))
    (tmp_path / "e.scp").write_text(f"a touch {trap.path} |\n")
    for path in sorted(tmp_path.iterdir()):
        with pytest.raises(GraphmineError, match="never"):
            read_vectors(path)
    assert not trap.path.exists()


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"x": VECTORS}, "named 'ids' and 'vectors'"),
        ({"ids": ["a", "a"], "vectors": VECTORS}, "'a' 2 times"),
        ({"ids": ["a"], "vectors": VECTORS}, "2 vectors but ids"),
        ({"vectors": VECTORS[0]}, "a row for each"),
        ({"vectors": np.ones((1, 20_000))}, "limits are 2 and 8192"),
    ],
)
def test_a_bad_npz_is_refused_with_its_cause(tmp_path, arrays, message):
    np.savez(tmp_path / "v.npz", **arrays)
    with pytest.raises(GraphmineError, match=message):
        read_vectors(tmp_path / "v.npz")


def test_a_vector_of_another_dimension_is_refused_by_name(tmp_path):
    (tmp_path / "v.ark").write_text("a [ 1 2 3 ]\nodd [ 1 2 ]\n")
    with pytest.raises(GraphmineError, match="'odd' has 2 dimensions"):
        read_vectors(tmp_path / "v.ark")
