"""How long each question takes on a large workspace, with the process's start.

python -m benchmarks.questions FOLDER mines simulated calls into FOLDER once, and then asks.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.simulation import Extractor
from graphmine import Workspace
from graphmine.demo.calls import write_call
from graphmine.embedding.choice import load_embedder
from graphmine.formats.vectors import VectorSet, write_vectors

AGENTS, CIRCLE = 20, 40


def fill(folder: Path, workspace: Workspace, utterances: int) -> None:
    """Mine calls within circles, with one in ten to an agent and one in ten to anybody."""
    rng, calls = np.random.default_rng(0), utterances // 2
    people = utterances // 10 // CIRCLE * CIRCLE
    caller = rng.integers(AGENTS, people, calls)
    friend = caller // CIRCLE * CIRCLE + (caller + rng.integers(1, CIRCLE, calls)) % CIRCLE
    kind = rng.random(calls)
    others = [rng.integers(AGENTS, size=calls), (caller + rng.integers(1, people, calls)) % people]
    sides = np.column_stack([caller, np.select([kind < 0.1, kind < 0.2], others, friend)]).ravel()

    # The vectors pass for the packaged embedder's, so that the workspace can be searched by audio.
    tv = load_embedder("tv", print)
    axes = np.eye(tv.dimensions, dtype=np.float32)
    drawn, speakers = Extractor(0 * axes[0], axes, 0.8 * axes).draw(np.bincount(sides), rng)
    vectors = np.empty_like(drawn)
    vectors[np.argsort(sides)] = drawn[np.argsort(speakers)]
    names = [f"call{number}.wav" for number in range(calls)]
    ids = [f"{name}#{side}" for name in names for side in (1, 2)]
    write_vectors(folder / "calls.npz", VectorSet(ids, vectors, tv.name, tv.checksum))
    write_vectors(folder / "voice.npz", VectorSet(["voice"], vectors[:1], tv.name, tv.checksum))
    write_call(folder / "voice.wav", [2], seed=1, seconds=10)
    times = pd.date_range("2026-01-01", "2026-12-31", calls).round("s")
    table = pd.DataFrame({"recording": names, "started_at": times, "account": caller})
    table.to_csv(folder / "calls.csv", index=False)
    first = write_call(folder / "first.wav", [0, 1], seed=0)
    workspace.mine(first, folder / "calls.npz", embedder="tv", metadata=folder / "calls.csv")
    agents = workspace.speakers(AGENTS)["speaker"].tolist()
    give_role = "MATCH (s:Speaker) WHERE s.id IN $agents SET s.role = 'agent'"
    workspace.query(give_role, {"agents": agents}, write=True)


def seconds(words: list[str]) -> float:
    """Run a command with its table piped, and so whole."""
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "graphmine", *words], check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--utterances", type=int, default=100_000)
    options = parser.parse_args()
    folder = options.folder.resolve()
    workspace = Workspace(folder / "workspace")
    if not workspace.path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        fill(folder, workspace, options.utterances)
    os.environ["GRAPHMINE_WORKSPACE"] = str(workspace.path)
    os.chdir(folder)
    workspace.start()
    print("first  best of 2 more")
    for question in (
        "speakers --limit 50",
        "speakers",
        "speakers --distinct account --limit 50",
        "appearances S1",
        "contacts --limit 50",
        "contacts S1",
        "contacts --since 2026-03-01 --until 2026-03-31 --limit 50",
        "contacts --since 2026-01-01 --limit 50",
        "contacts",
        "path S50 S150",
        "path S50 S150 --without-role agent",
        "communities",
        "communities --without-role agent",
        "search voice.npz",
        "search voice.wav",
        "explain call0.wav#1 call1.wav#1",
    ):
        first, *later = (seconds(question.split()) for _ in range(3))
        print(f"{first:5.2f}  {min(later):5.2f}  {question}", flush=True)
    workspace.stop()


if __name__ == "__main__":
    main()
