"""Mine staged calls with the real command, and score the result beside a peer.

    python -m benchmarks.calls CALLS --embedder MODEL

CALLS holds audio/, calls.csv and truth.rttm. The peer is given the true turns, the same embedder,
and whichever threshold suits its average-link clustering best.
"""

import argparse
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import soundfile
import soxr
from joblib import cpu_count
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment

from graphmine.embedding.choice import load_embedder
from graphmine.formats.rttm import Turn, read_rttm
from graphmine.scoring.measures import b_cubed

COLLAR = 0.25  # Seconds forgiven on each side of a boundary.

Voices = dict[tuple[str, str], list[Turn]]


def voices_of(turns: list[Turn]) -> Voices:
    """Group turns by recording and speaker. In the truth, each group is a call side."""
    voices = defaultdict(list)
    for turn in turns:
        voices[turn.recording, turn.speaker].append(turn)
    return dict(voices)


def by_recording(turns: list[Turn]) -> dict[str, list[Turn]]:
    recordings = defaultdict(list)
    for turn in turns:
        recordings[turn.recording].append(turn)
    return recordings


def found_for_sides(sides: Voices, found: list[Turn]) -> list[str]:
    """Give each side the found speaker who covers most of it. A missed side is on its own."""
    recordings, labels = by_recording(found), []
    for (recording, person), turns in sides.items():
        cover = defaultdict(float)
        for true in turns:
            for turn in recordings[recording]:
                overlap = min(true.end, turn.end) - max(true.start, turn.start)
                if overlap > 0 and turn.channel == true.channel:
                    cover[turn.speaker] += overlap
        labels.append(max(cover, key=cover.get, default=f"missed {recording} {person}"))
    return labels


def contacts_in(voices) -> set[frozenset]:
    present = defaultdict(set)
    for recording, speaker in voices:
        present[recording].add(speaker)
    return {frozenset((a, b)) for own in present.values() for a in own for b in own if a != b}


def accuracy(sides: Voices, labels, contacts: set[frozenset]) -> dict[str, float]:
    """B-cubed F over sides, and contact F1 with found and true speakers matched one to one."""
    people = [person for _, person in sides]
    shared = pd.crosstab(np.array(labels), np.array(people))
    rows, columns = linear_sum_assignment(shared, maximize=True)
    person = {
        shared.index[row]: shared.columns[column]
        for row, column in zip(rows, columns, strict=True)
        if shared.iat[row, column]
    }
    true = contacts_in(sides)
    right = sum(frozenset(map(person.get, pair)) in true for pair in contacts)
    return {
        "B-cubed F": b_cubed(labels, people).f,
        "contact F1": 2 * right / (len(contacts) + len(true)),
    }


def diarization_errors(truth: list[Turn], found: list[Turn]) -> dict[str, float]:
    from pyannote.core import Annotation, Segment, Timeline
    from pyannote.metrics.diarization import DiarizationErrorRate

    def annotation(turns: list[Turn]) -> Annotation:
        result = Annotation()
        for track, turn in enumerate(turns):
            result[Segment(turn.start, turn.end), track] = turn.speaker
        return result

    metric, answers = DiarizationErrorRate(collar=2 * COLLAR), by_recording(found)
    for recording, turns in by_recording(truth).items():
        whole = Timeline([Segment(0, max(turn.end for turn in turns + answers[recording]))])
        metric(annotation(turns), annotation(answers[recording]), uem=whole)
    return {"DER %": 100 * abs(metric), "confusion %": 100 * metric["confusion"] / metric["total"]}


def peer(sides: Voices, files: dict[str, Path], embedder: str) -> dict[str, float]:
    model = load_embedder(embedder)

    def embed(turns: list[Turn]) -> np.ndarray:
        samples, rate = soundfile.read(files[turns[0].recording], dtype="float32", always_2d=True)
        speech = [samples[int(t.start * rate) : int(t.end * rate), t.channel - 1] for t in turns]
        return model.embed(soxr.resample(np.concatenate(speech), rate, model.sample_rate))

    with ThreadPoolExecutor(cpu_count()) as pool:
        vectors = np.stack(list(pool.map(embed, sides.values())))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    trees = [linkage(v, "average", "cosine") for v in (vectors, vectors - vectors.mean(axis=0))]
    people = [person for _, person in sides]
    cuts = (fcluster(tree, height, "distance") for tree in trees for height in tree[:, 2])
    labels = max(cuts, key=lambda cut: b_cubed(cut, people).f)
    heard = zip((recording for recording, _ in sides), labels, strict=True)
    return {"speakers": len(set(labels))} | accuracy(sides, labels, contacts_in(heard))


def ours(args: argparse.Namespace, truth: list[Turn], seconds: float, scratch: Path) -> dict:
    workspace = args.workspace or scratch / "workspace"

    def graphmine(*words: object) -> None:
        command = [sys.executable, "-m", "graphmine", *words, "--workspace", workspace]
        subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr)

    is_new, started = not workspace.exists(), time.perf_counter()
    try:
        table = args.calls / "calls.csv"
        graphmine("mine", args.calls / "audio", "--embedder", args.embedder, "--metadata", table)
        speed = seconds / (time.perf_counter() - started) if is_new else np.nan
        graphmine("export", "rttm", "-o", scratch / "found.rttm")
        graphmine("export", "contacts", "-o", scratch / "contacts.csv")
    finally:
        graphmine("db", "stop")
    found, sides = read_rttm(scratch / "found.rttm"), voices_of(truth)
    contacts = pd.read_csv(scratch / "contacts.csv")[["speaker", "contact"]].to_numpy()
    result = {"speakers": len({turn.speaker for turn in found})}
    result |= accuracy(sides, found_for_sides(sides, found), set(map(frozenset, contacts)))
    if all(turn.channel == 1 for turn in truth):
        result |= diarization_errors(truth, found)
    return result | {"times real time": speed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("calls", type=Path)
    parser.add_argument("--embedder", default="auto")
    parser.add_argument("--workspace", type=Path, help="keep it here; one that exists is reused")
    parser.add_argument("--no-peer", action="store_true")
    args = parser.parse_args()
    truth = read_rttm(args.calls / "truth.rttm")
    files = {path.stem: path for path in (args.calls / "audio").iterdir()}
    seconds = sum(soundfile.info(path).duration for path in files.values())
    with TemporaryDirectory() as scratch:
        rows = {"graphmine": ours(args, truth, seconds, Path(scratch))}
    if not args.no_peer:
        rows["true turns, AHC at its best"] = peer(voices_of(truth), files, args.embedder)
    people = len({turn.speaker for turn in truth})
    print(f"{len(files)} calls, {seconds / 3600:.2f} hours, {people} people, {args.embedder}")
    print(pd.DataFrame(rows).T.astype({"speakers": int}).round(3).to_string(na_rep=""))


if __name__ == "__main__":
    main()
