"""Labelled vector sets made from the shared speech with each embedder.

python -m benchmarks.speaker_sets SHARED SETS fills the folder SETS, in about ten minutes.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.sets import LabelledSet, load_set
from graphmine.formats.tables import read_table
from graphmine.formats.vectors import read_vectors

PREFIXES = "", "tv_"


def labelled_sets(shared: Path, folder: Path, split: str) -> Iterator[LabelledSet]:
    """Yield `phone`, then those of `clean`, `calls`, `tv_clean` and `tv_calls` that were made."""
    yield load_set(shared, "phone", split)
    for prefix in PREFIXES:
        if (path := folder / f"{prefix}clean.npz").exists():
            yield _clips(shared, path, split)
        if (path := folder / f"{prefix}calls_{split}.npz").exists():
            yield _sides(folder / f"calls_{split}" / "truth.rttm", path, f"{prefix}calls")


def _clips(shared: Path, path: Path, split: str) -> LabelledSet:
    made = read_vectors(path)
    clips = read_table(shared / "data" / "speech" / "speech.csv", ["path"]).set_index("path")
    clips = clips.loc[[name.partition("#")[0] for name in made.ids]]
    speakers, sessions = (np.array(clips[column], dtype=str) for column in ("speaker", "session"))
    whole = LabelledSet(path.stem, made.vectors, speakers, sessions)
    return whole.take((clips["split"] == split).to_numpy() & ~clips.index.duplicated())


def _sides(truth: Path, path: Path, name: str) -> LabelledSet:
    """Label each side of the stereo calls. The call stands as its session."""
    made = read_vectors(path)
    turns = (line.split() for line in truth.read_text().splitlines())
    speaker = {f"{turn[1]}.wav#{turn[2]}": turn[7] for turn in turns}
    calls = np.array([side.partition("#")[0] for side in made.ids])
    _, call, sides = np.unique(calls, return_inverse=True, return_counts=True)
    speakers = np.array([speaker.get(side, "") for side in made.ids])
    return LabelledSet(name, made.vectors, speakers, calls).take(sides[call] == 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("sets", type=Path)
    options = parser.parse_args()
    speech = options.shared / "data" / "speech"
    inputs = {"clean": speech}
    for split in "train", "eval":
        calls = options.sets / f"calls_{split}"
        stage = [options.shared / "tools" / "make_calls.py", speech / "speech.csv", calls]
        subprocess.run([sys.executable, *stage, "--split", split], check=True)
        inputs[calls.name] = calls / "audio"
    embedders = options.shared / "models" / "campplus.onnx", "tv"
    for prefix, embedder in zip(PREFIXES, embedders, strict=True):
        for name, audio in inputs.items():
            output = options.sets / f"{prefix}{name}.npz"
            embed = ["embed", audio, "-o", output, "--embedder", embedder]
            subprocess.run([sys.executable, "-m", "graphmine", *embed], check=True)


if __name__ == "__main__":
    main()
