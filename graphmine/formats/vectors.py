"""Speaker vectors as .npz, .npy and Kaldi ark or scp."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphmine.errors import GraphmineError
from graphmine.formats.files import replacing
from graphmine.formats.kaldi import read_ark, read_scp

MAX_BYTES = 2**34
MAX_DIMENSIONS = 8192
_SUFFIXES = (".npz", ".npy", ".ark", ".scp")


@dataclass(frozen=True, eq=False)
class VectorSet:
    """Utterances' ids, their (n, d) vectors and, where known, the model that made them."""

    ids: list[str]
    vectors: NDArray[np.float32]
    embedder: str | None = None
    checksum: str | None = None

    def __len__(self) -> int:
        return len(self.ids)


def is_vector_file(path: Path) -> bool:
    return (
        path.suffix.lower() in _SUFFIXES and not path.name.endswith("wav.scp") and not path.is_dir()
    )


def read_vectors(path: Path) -> VectorSet:
    """Read a file of vectors. Rows with no id, as in .npy, are named 0, 1, 2 and so on."""
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise GraphmineError(
            f"{path} is not a file of vectors ({', '.join(_SUFFIXES)}). "
            "`graphmine embed` makes one from audio."
        )
    if path.stat().st_size > MAX_BYTES:
        raise GraphmineError(f"{path} is larger than the limit of 16 GB. Split it.")
    arrays = _numpy_arrays(path) if suffix in (".npz", ".npy") else _kaldi_arrays(path)
    vectors = _checked_vectors(arrays["vectors"], path)
    ids = _checked_ids(arrays.get("ids", np.arange(len(vectors))), len(vectors), path)
    embedder, checksum = (str(arrays.get(key, "")) or None for key in ("embedder", "checksum"))
    return VectorSet(ids, vectors, embedder, checksum)


def write_vectors(path: Path, vector_set: VectorSet) -> None:
    """Write an .npz with the arrays `ids`, `vectors`, `embedder` and `checksum`."""
    if path.suffix.lower() != ".npz":
        raise GraphmineError(f"Vectors are written as .npz: name the file {path.stem}.npz.")
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(
            file,
            ids=np.array(vector_set.ids, dtype=str),
            vectors=np.asarray(vector_set.vectors, np.float32),
            embedder=vector_set.embedder or "",
            checksum=vector_set.checksum or "",
        )


def _numpy_arrays(path: Path) -> dict[str, NDArray]:
    with path.open("rb") as file:
        try:
            loaded = np.load(file, allow_pickle=False)
            if isinstance(loaded, np.ndarray):
                return {"vectors": loaded}
            if sum(member.file_size for member in loaded.zip.infolist()) > MAX_BYTES:
                raise MemoryError
            if "vectors" in loaded:
                keys = ("ids", "vectors", "embedder", "checksum")
                return {key: np.asarray(loaded[key]) for key in keys if key in loaded}
            found = ", ".join(map(repr, loaded.files[:5]))
        except MemoryError as error:
            raise GraphmineError(
                f"{path} unpacks to more than 16 GB or the free memory."
            ) from error
        # On a damaged file, NumPy and zipfile raise errors of a dozen unrelated types.
        except Exception as error:
            raise GraphmineError(
                f"{path} is damaged, or holds a pickle, which is never loaded. Save it as "
                "numpy.savez(path, ids=numpy.array(ids, dtype=str), vectors=vectors)."
            ) from error
    raise GraphmineError(f"{path} needs arrays named 'ids' and 'vectors', but has {found}.")


def _kaldi_arrays(path: Path) -> dict[str, NDArray]:
    entries = list(read_ark(path) if path.suffix.lower() == ".ark" else read_scp(path))
    if not entries:
        raise GraphmineError(f"{path} holds no vectors.")
    for name, vector in entries:
        if len(vector) != len(entries[0][1]):
            raise GraphmineError(
                f"{path}: {name!r} has {len(vector)} dimensions, and {entries[0][0]!r} has "
                f"{len(entries[0][1])}. All vectors must come from one extractor."
            )
    ids, vectors = zip(*entries, strict=True)
    return {"ids": np.array(ids), "vectors": np.stack(vectors)}


def _checked_vectors(vectors: NDArray, path: Path) -> NDArray[np.float32]:
    if vectors.ndim == 3 and vectors.shape[1] == 1:  # As SpeechBrain returns a batch.
        vectors = vectors[:, 0]
    if vectors.ndim != 2 or vectors.dtype.kind not in "fiu" or not vectors.size:
        raise GraphmineError(
            f"{path} holds {vectors.dtype} of shape {vectors.shape}. "
            "Vectors are numbers, with a row for each utterance."
        )
    if not 2 <= vectors.shape[1] <= MAX_DIMENSIONS:
        raise GraphmineError(
            f"{path} has vectors of {vectors.shape[1]} dimensions; the limits are 2 and "
            f"{MAX_DIMENSIONS}. Each row must be one utterance."
        )
    with np.errstate(over="ignore"):  # What overflows is reported later, as an unusable vector.
        return np.ascontiguousarray(vectors, np.float32)


def _checked_ids(ids: NDArray, count: int, path: Path) -> list[str]:
    if ids.shape != (count,):
        raise GraphmineError(f"{path} has {count} vectors but ids of shape {ids.shape}.")
    names = [
        name.decode(errors="backslashreplace") if isinstance(name, bytes) else str(name)
        for name in ids.tolist()
    ]
    if len(set(names)) < count:
        name, times = Counter(names).most_common(1)[0]
        raise GraphmineError(f"{path} has the id {name!r} {times} times. Give each its own id.")
    return names
