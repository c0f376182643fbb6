"""What re-ranking adds to a run: python -m benchmarks.codebook_cost CALLS --embedder MODEL

Its parts are timed within one run, since two runs differ by more than they take.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from graphmine import Workspace
from graphmine.audio.speech import read_speech
from graphmine.codebook.background import Background
from graphmine.mining.reranking import Reranking
from graphmine.speakers import miner

spent: Counter[str] = Counter()


def timed(name, function):
    def wrapper(*arguments):
        start = time.perf_counter()
        result = function(*arguments)
        spent[name] += time.perf_counter() - start
        return result

    return wrapper


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", type=Path)
    parser.add_argument("--embedder", default="auto")
    args = parser.parse_args()
    miner.reconsider = timed("scoring pairs", miner.reconsider)
    Reranking.store = timed("writing graphs", Reranking.store)
    with TemporaryDirectory() as scratch:
        workspace, start = Workspace(scratch), time.perf_counter()
        try:
            workspace.mine(args.calls / "audio", embedder=args.embedder)
            whole = time.perf_counter() - start
        finally:
            workspace.stop()
    # A run makes its codebooks in other processes, so they are made again here.
    listen = timed("making codebooks", Background.packaged().listen)
    with threadpool_limits(1):
        for path in (args.calls / "audio").iterdir():
            for speech in read_speech(path, 16_000):
                listen(speech, 16_000)
    spent["making codebooks"] /= cpu_count()
    print(*(f"{name}: {seconds:.1f} s" for name, seconds in spent.items()), sep="\n")
    print(f"The run: {whole:.1f} s. Added: {spent.total() / (whole - spent.total()):.1%}.")


if __name__ == "__main__":
    main()
