"""Kill commands and the server at random moments, and compare with an undisturbed workspace.

    python -m benchmarks.kills [--kills 50] [--seed 1]

Two workspaces take the same steps: calls, vectors and decisions. In one, each step is hit up to
five times and then repeated. It needs Linux or macOS.
"""

import argparse
import os
import random
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import disturbing
from benchmarks.disturbing import contents, launch, run
from graphmine import GraphmineError, Workspace
from graphmine.feedback import Feedback

BLOWS = ["command", "server", "command", "Ctrl-C", "command"]
BLOWS_A_RUN = 5


def steps(folder: Path, calm: Workspace) -> Iterator[list[object]]:
    for round in count(1):
        calls, table = disturbing.write_calls(folder / f"calls{round}", 6, round)
        yield ["mine", calls, "--metadata", table, "--embedder", "tv"]
        size = 1100 if round == 1 else 60  # Several transactions of edges, then small additions.
        yield ["mine", disturbing.write_batch(folder / f"{round}.npz", size, round)]
        speakers = calm.query(
            "MATCH (s:Speaker)<-[:SPOKEN_BY]-(u) WHERE s.name = s.id AND s.ignored IS NULL "
            "WITH s, min(u.id) AS utterance, count(u) AS n WHERE n > 2 "
            "RETURN s.id AS id, utterance ORDER BY s.number DESC"
        )
        first, second = speakers.iloc[0], speakers.iloc[1]
        yield [
            ["name", first["id"], f"Person {round}"],
            ["merge", first["id"], second["id"]],
            ["split", first["id"], first["utterance"]],
            ["ignore", first["id"]],
        ][round % 4]


def strike(hit: Workspace, step: list[object], blow: str, delay: float) -> bool:
    """Run the step, and tell whether it was still at work when the blow fell."""
    command = launch(hit, *step)
    command.join(delay)
    server = hit.folder.server.process()
    while blow == "server" and not server and command.is_alive():
        command.join(0.1)
        server = hit.folder.server.process()
    landed = command.is_alive()
    if landed:
        with suppress(ProcessLookupError, psutil.NoSuchProcess):
            victim = server.pid if blow == "server" else command.pid
            os.kill(victim, signal.SIGINT if blow == "Ctrl-C" else signal.SIGKILL)
    command.join()
    return landed


def passes_for_whole(hit: Workspace) -> bool:
    """Whether a question is answered with no warning."""
    warnings: list[str] = []
    try:
        Workspace(hit.path, Feedback(warnings.append)).speakers(1)
    except GraphmineError:
        return False
    return not any("did not finish" in warning for warning in warnings)


def compare(folder: Path, calm: Workspace, hit: Workspace, kills: int, seed: int) -> list[str]:
    rng, dealt, faults, before = random.Random(seed), Counter(), [], Counter()
    for step in steps(folder, calm):
        title = " ".join(getattr(word, "name", word) for word in step[:2])
        began = time.monotonic()
        if run(calm, *step):
            if "Refused, because" in disturbing.last_words(calm):
                continue  # Such as a merge of a call's two sides, which changes nothing.
            return [f"{title} fails undisturbed: {disturbing.last_words(calm)}"]
        seconds, after, blows = time.monotonic() - began, contents(calm), []
        while len(blows) < (BLOWS_A_RUN if step[0] == "mine" else 1) and dealt.total() < kills:
            blow, delay = BLOWS[dealt.total() % len(BLOWS)], rng.uniform(0, seconds)
            if not strike(hit, step, blow, delay):
                break
            dealt[blow] += 1
            blows.append(f"{blow} at {delay:.1f} s")
            # Asking starts the server, so some blows go unchecked and the next may hit its start.
            if (blow != "server" or rng.random() < 0.7) and passes_for_whole(hit):
                now = contents(hit)
                if now == after:
                    break
                if now != before:
                    faults.append(f"{title}: half a run passed for a whole one after {blows[-1]}")
        if step[0] != "mine":
            run(hit, "mine")  # A decision waits for a stopped one to be finished.
        if step[0] == "mine" or contents(hit) != after:
            run(hit, *step)
        now = contents(hit)
        if now != after or not passes_for_whole(hit):
            different = sorted({node[:2] for node in (now - after) + (after - now)})
            faults.append(f"{title}: {different[:5]} differ ({disturbing.last_words(hit)})")
        print(f"{title}: {', '.join(blows) or 'not hit'}", flush=True)
        before = after
        if faults or (dealt.total() >= kills and step[0] != "mine"):
            break
    if again := disturbing.embedded_again(hit):
        faults.append(f"{again} finished embeddings were made again")
    if "Traceback" in (log := disturbing.log_of(hit).read_text()):
        faults.append(f"a command ended in a traceback:\n{log[log.index('Traceback') :][:4000]}")
    print(f"{dealt.total()} kills: {dict(dealt)}. Nodes compared at the end: {before.total():,}.")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        os.environ["FAULT_LOGS"] = name
        calm, hit = Workspace(Path(name, "calm")), Workspace(Path(name, "hit"))
        try:
            faults = compare(Path(name), calm, hit, options.kills, options.seed)
        finally:
            calm.folder.server.stop()
            hit.folder.server.stop()
    print("\n".join(faults) or "Nothing was lost, and every step gave the undisturbed result.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
