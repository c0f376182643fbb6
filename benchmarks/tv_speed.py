"""Time TV training and extraction against bob.learn.em and SIDEKIT, and `embed --embedder tv`.

uv venv peers
uv pip install -p peers bob.learn.em matplotlib pyyaml soundfile tqdm
uv pip install -p peers "setuptools<80" "scikit-learn<1.6" "pandas<2.3" "numpy<2"
uv pip install -p peers --no-deps sidekit
python -m benchmarks.tv_speed SHARED peers/bin/python
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.tv_peers import seconds
from graphmine.audio.speech import read_speech
from graphmine.embedding.tv.features import FrontEnd
from graphmine.embedding.tv.gmm import Floats, Gmm, grow_gmm
from graphmine.embedding.tv.subspace import Subspace
from graphmine.formats.tables import read_table

FRAMES = 600
PASSES = 2


def ours(ubm: Gmm, segments: Floats, rank: int) -> Iterator[None]:
    yield
    for _ in range(PASSES):
        ubm, _ = ubm.em_step(segments)
    yield
    counts, sums = map(np.array, zip(*map(ubm.statistics, segments), strict=True))
    yield
    subspace = Subspace.random(*ubm.means.shape, rank)
    for _ in range(PASSES):
        subspace, _ = subspace.em_step([(counts, sums)])
    yield
    for row in range(len(counts)):  # One at a time, as `embed` does.
        subspace.ivectors(counts[row : row + 1], sums[row : row + 1])
    yield


def show(name: str, stages: list[float]) -> None:
    figures = [*stages, sum(stages[:3]), stages[1] + stages[3]]
    print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("peer_python")
    parser.add_argument("--gaussians", type=int, default=256)
    parser.add_argument("--rank", type=int, default=100)
    parser.add_argument("--segments", type=int, default=100)
    parser.add_argument("--no-embed", action="store_true")
    args = parser.parse_args()
    folder = args.shared / "data" / "speech"
    clips = read_table(folder / "speech.csv", ["path", "seconds"]).astype({"seconds": float})

    front_end = FrontEnd()
    features = (
        front_end(read_speech(folder / path, front_end.sample_rate)[0])
        for path in clips.loc[clips["seconds"] >= 9, "path"]
    )
    long = (frames[:FRAMES] for frames in features if len(frames) >= FRAMES)
    segments = np.stack([next(long) for _ in range(args.segments)])
    ubm = grow_gmm(lambda _: segments[:, ::8], front_end.dimensions, args.gaussians)

    print("| Seconds | UBM | Statistics | T | I-vectors | Training | Extraction |")
    show("graphmine", seconds(ours(ubm, segments, args.rank)))
    with TemporaryDirectory() as scratch:
        job = Path(scratch, "job.npz")
        np.savez(
            job,
            segments=segments,
            weights=ubm.weights,
            means=ubm.means,
            variances=ubm.variances,
            rank=args.rank,
            passes=PASSES,
        )
        for peer in ("sidekit", "bob"):
            command = [args.peer_python, Path(__file__).with_name("tv_peers.py"), peer, job]
            # Their small matrices can be slower on several threads, so each stage gets its best.
            settings = os.environ, os.environ | {"OPENBLAS_NUM_THREADS": "1"}
            runs = [subprocess.check_output(command, env=env).splitlines()[-1] for env in settings]
            show(peer, np.min(list(map(json.loads, runs)), axis=0).tolist())
        if not args.no_embed:
            start = time.perf_counter()
            options = ["--embedder", "tv", "-o", Path(scratch, "vectors.npz")]
            subprocess.check_call([sys.executable, "-m", "graphmine", "embed", folder, *options])
            speed = clips["seconds"].sum() / (time.perf_counter() - start)
            print(f"embed --embedder tv: {speed:.0f} times real time")


if __name__ == "__main__":
    main()
