"""What the fault benchmarks share: commands that can be killed, input, and a graph's contents."""

import hashlib
import multiprocessing
import os
import sys
from collections import Counter
from contextlib import closing
from multiprocessing.process import BaseProcess
from pathlib import Path

import numpy as np

from graphmine import Workspace
from graphmine.cli.app import main
from graphmine.demo.calls import write_call
from graphmine.embedding import recordings
from graphmine.embedding.journal import Journal
from graphmine.embedding.tv.model import TvModel
from graphmine.formats.vectors import VectorSet, write_vectors

# Commands are forked with their imports done, so that a random moment falls in their work.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "graphmine.mining.run"])

_CONTENTS = """
MATCH (n) WHERE NOT (n:Run OR n:Graphmine OR n:Decision)
RETURN labels(n)[0], properties(n), COLLECT {
  MATCH (n)-[e]->(m) RETURN [type(e), m.id, properties(e)] ORDER BY type(e), m.id
}
"""


def launch(workspace: Workspace, *words: object) -> BaseProcess:
    """Start a `graphmine` command. What it prints goes to a file beside the workspace."""
    arguments = [*map(str, words), "--workspace", str(workspace.path)]
    command = _FORKS.Process(target=_command, args=(arguments, log_of(workspace)))
    command.start()
    return command


def run(workspace: Workspace, *words: object) -> int | None:
    command = launch(workspace, *words)
    command.join()
    return command.exitcode


def log_of(workspace: Workspace) -> Path:
    return Path(os.environ["FAULT_LOGS"], f"{workspace.path.name}.log")


def last_words(workspace: Workspace) -> str:
    return log_of(workspace).read_text().splitlines()[-1]


def embedded_again(workspace: Workspace) -> int:
    """Count the recordings whose embedding was begun after one had finished."""
    done, again = set(), 0
    for line in log_of(workspace).read_text().splitlines():
        event, _, path = line.partition(" ")
        again += event == "@begun" and path in done
        if event == "@done":
            done.add(path)
    return again


def contents(workspace: Workspace) -> Counter[tuple[str, str, str]]:
    """A digest of each node with its edges, apart from the diary of runs and decisions."""
    with closing(workspace.folder.connect()) as database, database.session("READ") as session:
        return Counter(
            (label, node.get("id", ""), hashlib.sha256(_spelled([node, edges])).hexdigest())
            for label, node, edges in session.run(_CONTENTS)
        )


def write_calls(folder: Path, count: int, seed: int) -> tuple[Path, Path]:
    """Write short synthetic calls, and their metadata table."""
    rng = np.random.default_rng(seed)
    rows = ["recording,started_at,account"]
    for number in range(count):
        name = f"call{seed}-{number}.wav"
        write_call(folder / name, rng.choice(8, 2, replace=False).tolist(), 100 * seed + number, 5)
        rows.append(f"{name},2026-03-{1 + number:02} 09:{seed % 60:02},00{number % 3}")
    (folder / "calls.csv").write_text("\n".join(rows), encoding="utf-8")
    return folder, folder / "calls.csv"


def write_batch(path: Path, count: int, seed: int) -> Path:
    """Write random vectors of 200 speakers, marked as `tv`'s so that they can join the calls."""
    model, rng = TvModel.packaged(), np.random.default_rng(seed)
    speakers = np.random.default_rng(0).standard_normal((200, model.dimensions))
    vectors = speakers[rng.integers(200, size=count)]
    vectors = vectors + rng.standard_normal(vectors.shape)
    ids = [f"v{seed}-{row // 2}#{row % 2 + 1}" for row in range(count)]
    write_vectors(path, VectorSet(ids, vectors.astype(np.float32), model.name, model.checksum))
    return path


def _spelled(value: object) -> bytes:
    if isinstance(value, dict):
        return _spelled([[key, value[key]] for key in sorted(value)])
    if isinstance(value, list):
        return b"[%b]" % b",".join(map(_spelled, value))
    return repr(value).encode()


def _command(arguments: list[str], log: Path) -> None:
    file = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    os.dup2(file, 1)
    os.dup2(file, 2)
    embed_file, recall = recordings.embed_file, Journal.recall

    def begin(job, *rest):
        os.write(file, f"@begun {job.source.path}\n".encode())
        return embed_file(job, *rest)

    def finish(self, job, **rest):
        result = recall(self, job, **rest)
        os.write(file, f"@done {job.source.path}\n".encode())
        return result

    recordings.embed_file, Journal.recall = begin, finish
    sys.argv = ["graphmine", *arguments]
    main()
