"""Time each feature through the CLI, Python and Cypher, on SIMULATED long-tailed collections.

    python -m benchmarks.performance SHARED [--sizes 1000 10000 100000] [--only cluster mine]

The vectors are Gaussian, with the covariances of `phone`'s `eval` speakers at a lower noise.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil

from benchmarks.sets import load_set
from benchmarks.simulation import Extractor, long_tail
from graphmine import SpeakerMiner, Workspace
from graphmine.scoring.measures import b_cubed
from graphmine.scoring.trials import draw_pairs

ADDED = 100
NOISE = 0.7  # of `phone`'s, which is that of 3 s of speech; a call side is longer

# A process inherits its parent's peak memory, so a small one starts each command.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

Row = tuple[str, str]


def run(*words: object, module: str = "graphmine") -> str:
    """Run a command, and return its wall time and peak memory."""
    command = [sys.executable, "-m", module, *map(str, words)]
    done = subprocess.run([sys.executable, "-c", METER, *command], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, kilobytes = map(float, done.stdout.split())
    return f"{seconds:.1f} s, {kilobytes / 2**20:.1f} GB"


def call(function: Callable[..., object], *arguments: object) -> str:
    start = time.perf_counter()
    function(*arguments)
    return f"{time.perf_counter() - start:.2f} s"


def simulate(extractor: Extractor, size: int) -> np.ndarray:
    """Write the collection, a small addition, a voice to search for, and calls that pair them."""
    rng = np.random.default_rng(size)
    vectors, speakers = extractor.draw(long_tail(size + ADDED + 1, rng), rng, session_size=10)
    ids = np.char.add("u", np.arange(len(vectors)).astype(str))
    for name, rows in {"all": slice(size), "more": slice(size, -1), "one": slice(-1, None)}.items():
        np.savez(name, ids=ids[rows], vectors=vectors[rows])
    side = np.arange(size)
    # Two utterances of one speaker cannot be the sides of a call.
    calls = np.where(speakers[side] == speakers[side ^ 1], size + side, side // 2)
    table = {"utterance": ids[:size], "recording": np.char.add("call", calls.astype(str))}
    days = np.datetime64("2026-01-01") + calls % 365
    facts = {"account": calls % 997, "started_at": days}
    pd.DataFrame(table | facts).to_csv("calls.csv", index=False)
    return speakers[:size]


def clustering(speakers: np.ndarray) -> Iterator[Row]:
    def quality() -> str:
        return f"F {b_cubed(pd.read_csv('found.csv')['speaker'], speakers).f:.3f}"

    yield "`cluster`", f"{run('cluster', 'all.npz', '-o', 'found.csv')}, {quality()}"
    if len(speakers) <= 100_000:
        peer = run("all.npz", "found.csv", module="benchmarks.faiss_infomap")
        yield "FAISS exact 50-NN and Infomap", f"{peer}, {quality()}"


def scoring(speakers: np.ndarray) -> Iterator[Row]:
    yield "`SpeakerMiner().fit`", call(SpeakerMiner().fit, np.load("all.npz")["vectors"])
    trials = zip(*draw_pairs(speakers, others=len(speakers)), strict=True)
    Path("trials").write_text("".join(f"{int(same)} u{a} u{b}\n" for a, b, same in trials))
    yield "`score`, a trial an utterance", run("score", "all.npz", "trials", "-o", "scores")
    yield "`evaluate`", run("evaluate", "scores", "trials")


def mining(workspace: Workspace) -> Iterator[Row]:
    yield "`mine`, server running", run("mine", "all.npz")
    home = str(workspace.path.resolve())
    servers = [p for p in psutil.process_iter(["name", "cmdline"]) if p.info["name"] == "java"]
    own = [p.memory_info().rss for p in servers if home in " ".join(p.info["cmdline"])]
    yield "The server's memory then", f"{sum(own) / 2**30:.1f} GB"
    yield f"`mine`, {ADDED} more", run("mine", "more.npz")


def questions(workspace: Workspace) -> Iterator[Row]:
    yield "`mine --metadata`", run("mine", "--metadata", "calls.csv")
    # The busiest speaker and a far less busy one: the costly case for most questions.
    people = workspace.speakers(limit=30).iloc[:, 0]
    busy, other = people.iloc[0], people.iloc[-1]
    yield "`name`", run("name", busy, "Host", "--role", "host")
    asked = {
        "speakers": (["--limit", 50], lambda: workspace.speakers(50)),
        "speakers --distinct account": (
            ["--limit", 50],
            lambda: workspace.speakers(50, distinct="account"),
        ),
        "appearances": ([busy, "--limit", 50], lambda: workspace.appearances(busy, 50)),
        "contacts": (["--limit", 50], lambda: workspace.contacts(None, 50)),
        "contacts --since 2026-12-01": (
            ["--limit", 50],
            lambda: workspace.contacts(None, 50, since="2026-12-01"),
        ),
        "path": ([busy, other], lambda: workspace.connection(busy, other)),
        "communities": (["--limit", 50], workspace.communities),
        "communities --without-role host": (
            ["--limit", 50],
            lambda: workspace.communities(without_role="host"),
        ),
        "pairs u1": ([], lambda: workspace.pairs("u1")),
        "pairs": (["--limit", 50], lambda: workspace.pairs(None, 50)),
        "review": ([], workspace.review),
        "search": (["one.npz"], lambda: workspace.search("one.npz")),
        "explain": (["u1", "u2"], lambda: workspace.explain("u1", "u2")),
    }
    for name, (words, method) in asked.items():
        first, again = (run(*name.split(), *words).partition(" ")[0] for _ in range(2))
        yield f"`{name}`", f"{first} / {again} / {call(method)}"
    yield "Cypher: the saved `network`", call(workspace.query, "network")
    pair = {"first": "u1", "second": "u2"}
    yield "Cypher: Adamic of a pair", call(workspace.query, "features/adamic", pair)
    yield "`export utterances`", run("export", "utterances", "-o", "utterances.csv")
    yield "`report`", run("report", "-o", "report.html")


def measure(extractor: Extractor, size: int, parts: list[str]) -> Iterator[Row]:
    speakers, workspace = simulate(extractor, size), Workspace("graphmine-workspace")
    if "cluster" in parts:
        yield from clustering(speakers)
    if "score" in parts:
        yield from scoring(speakers)
    if "mine" in parts:
        workspace.start()
        try:
            yield from mining(workspace)
            if "questions" in parts:
                yield from questions(workspace)
        finally:
            workspace.stop()


def main() -> None:
    parts = ["cluster", "score", "mine", "questions"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    real = load_set(options.shared, "phone", "eval")
    extractor = Extractor.like(real.vectors, real.speakers)
    extractor = replace(extractor, within=np.float32(NOISE) * extractor.within)
    assert len(SpeakerMiner().fit(real.vectors).pairs_.first)  # Compiles the kernels, once.
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parents[1])
    os.environ.pop("GRAPHMINE_WORKSPACE", None)
    table: dict[str, dict[int, str]] = {}
    for size in options.sizes:
        with TemporaryDirectory() as folder, chdir(folder):
            for name, result in measure(extractor, size, options.only):
                print(f"{size:,} {name}: {result}", file=sys.stderr)
                table.setdefault(name, {})[size] = result
    print("| Utterances |", " | ".join(f"{size:,}" for size in options.sizes), "|")
    print("|---" * (len(options.sizes) + 1) + "|")
    for name, results in table.items():
        print(f"| {name} |", " | ".join(results.get(size, "") for size in options.sizes), "|")


if __name__ == "__main__":
    main()
