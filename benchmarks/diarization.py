"""Measure diarization within single recordings, with no database.

    python -m benchmarks.diarization SHARED meetings vectors clips episodes --embedder MODEL
    python -m benchmarks.diarization SHARED calls long speed --calls CALLS --embedder MODEL

With `--senko PYTHON`, the interpreter of an environment that has senko, `meetings` scores it too.
`speed` needs it: it times a whole `mine` of all the calls, then senko on one in `--every`.
"""

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import soundfile

from benchmarks.calls import by_recording, diarization_errors
from graphmine import Workspace
from graphmine.audio.diarization import group_segments
from graphmine.audio.sources import Source
from graphmine.embedding.choice import load_embedder
from graphmine.embedding.recordings import Embedded, embed_recordings
from graphmine.formats.kaldi import read_ark
from graphmine.formats.rttm import Turn, read_rttm
from graphmine.speakers.miner import SpeakerMiner

RATE = 16000
HOSTS, EPISODES = 3, 3
HOST_SECONDS, GUEST_SECONDS = 180, 20

Rows = dict[str, dict[str, float]]


def embed(paths: list[Path], args: argparse.Namespace) -> list[Embedded]:
    sources = [Source(path, path.stem) for path in paths]
    results = embed_recordings(sources, load_embedder(args.embedder))
    return [result for result in results if isinstance(result, Embedded)]


def turns_of(results: list[Embedded]) -> list[Turn]:
    return [
        Turn(result.source.name, utterance.channel, start, end, name)
        for result in results
        for name, utterance in zip(result.ids, result.utterances, strict=True)
        for start, end in utterance.turns
    ]


def score(truth: list[Turn], found: list[Turn]) -> dict[str, float]:
    true, answers = by_recording(truth), by_recording(found)
    extra = np.array(
        [
            len({turn.speaker for turn in answers[name]}) - len({turn.speaker for turn in turns})
            for name, turns in true.items()
        ]
    )
    counts = {"recordings": len(true), "too few": sum(extra < 0), "too many": sum(extra > 0)}
    return diarization_errors(truth, found) | counts


def senko(paths: list[Path], args: argparse.Namespace, scratch: Path) -> tuple[list[Turn], float]:
    script, output = Path(__file__).with_name("diarization_senko.py"), scratch / "senko.rttm"
    printed = subprocess.check_output([args.senko, script, output, *paths])
    return read_rttm(output), float(printed.split()[-1])


def meetings(args: argparse.Namespace, scratch: Path) -> Rows:
    folder = args.shared / "data" / "meetings"
    paths, truth = sorted(folder.glob("*.flac")), read_rttm(folder / "truth.rttm")
    rows = {"graphmine": score(truth, turns_of(embed(paths, args)))}
    if args.senko:
        rows["senko"] = score(truth, senko(paths, args, scratch)[0])
    return rows


def vectors(args: argparse.Namespace, _: Path) -> Rows:
    stem = args.shared / "data" / "formats" / "kaldi" / "ES2005a"
    segments = pd.read_csv(stem.with_suffix(".seg"), sep=" ", header=None, index_col=0)
    ids, rows = zip(*read_ark(stem.with_suffix(".ark")), strict=True)
    voices = group_segments(segments.loc[list(ids), [2, 3]].to_numpy(), np.stack(rows))
    found = [
        Turn(stem.name, 1, start, end, str(number))
        for number, voice in enumerate(voices)
        for start, end in voice.turns
    ]
    truth, vbx = (read_rttm(stem.with_suffix(f".{kind}.rttm")) for kind in ("ref", "sys"))
    return {"graphmine": score(truth, found), "VBx": score(truth, vbx)}


def eval_clips(shared: Path) -> pd.DataFrame:
    table = pd.read_csv(shared / "data" / "speech" / "speech.csv").query("split == 'eval'")
    return table.assign(path=[shared / "data" / "speech" / path for path in table["path"]])


def clips(args: argparse.Namespace, _: Path) -> Rows:
    results = embed(list(eval_clips(args.shared)["path"])[:: args.every], args)
    whole = np.mean([len(result.utterances) == 1 for result in results])
    return {"graphmine": {"clips": len(results), "one utterance %": 100 * whole}}


def stage_episodes(shared: Path, folder: Path) -> Iterator[Turn]:
    """The speakers with most speech are hosts. A guest cuts in twice, for about 10 s each time."""
    table, rng = eval_clips(shared), np.random.default_rng(0)
    totals = table.groupby("speaker")["seconds"].sum().sort_values(ascending=False)
    others = totals[HOSTS:]
    guests = iter(rng.permutation(others.index[others > GUEST_SECONDS]))

    def speech(person: str, seconds: float) -> list[tuple[str, Path]]:
        own = table[table["speaker"] == person].sample(frac=1, random_state=rng)
        return [(person, p) for p in own["path"][own["seconds"].cumsum() < seconds + 2]]

    for number, host in enumerate(np.repeat(totals.index[:HOSTS], EPISODES)):
        order, guest = speech(host, HOST_SECONDS), speech(next(guests), GUEST_SECONDS)
        for part in (guest[::2], guest[1::2]):
            place = rng.integers(len(order))
            order[place:place] = part
        sound = np.empty(0)
        for person, path in order:
            clip = soundfile.read(path)[0]
            start = len(sound) / RATE
            sound = np.r_[sound, 0.05 * clip / clip.std()]
            yield Turn(f"episode{number}", 1, start, len(sound) / RATE, person)
        sound += rng.normal(0, 0.001, len(sound))
        soundfile.write(folder / f"episode{number}.wav", sound, RATE)


def episodes(args: argparse.Namespace, scratch: Path) -> Rows:
    truth = list(stage_episodes(args.shared, scratch))
    results = embed(sorted(scratch.glob("episode*.wav")), args)
    heard = [(result.source.name, one) for result in results for one in result.utterances]
    names, utterances = zip(*heard, strict=True)
    miner = SpeakerMiner().fit(
        np.stack([one.vector for one in utterances]), names, channels=np.ones(len(names), int)
    )
    shared = [
        (name, turn.speaker, label, max(min(end, turn.end) - max(start, turn.start), 0))
        for (name, one), label in zip(heard, miner.labels_, strict=True)
        for turn in truth
        if turn.recording == name
        for start, end in one.turns
    ]
    table = pd.DataFrame(shared, columns=["episode", "person", "label", "seconds"])
    cover = table.pivot_table("seconds", ["episode", "person"], "label", "sum", fill_value=0)
    labels, is_host = cover.idxmax(axis=1), cover.sum(axis=1) > 2 * GUEST_SECONDS
    row = {
        "episodes": len(results),
        "hosts": HOSTS,
        "speakers for the hosts": labels[is_host].nunique(),
        "guests found": (~labels.duplicated(keep=False) & ~is_host).sum(),
        "speakers of nobody": len(set(miner.labels_) - set(labels)),
    }
    return {"graphmine": row}


def calls(args: argparse.Namespace, _: Path) -> Rows:
    paths = sorted((args.calls / "audio").iterdir())[:: args.every]
    truth = by_recording(read_rttm(args.calls / "truth.rttm"))
    wanted = [turn for path in paths for turn in truth[path.stem]]
    return {"graphmine": score(wanted, turns_of(embed(paths, args)))}


def long(args: argparse.Namespace, scratch: Path) -> Rows:
    """Mine the calls, joined end to end again and again, as one file of `--hours`."""
    path, calls = scratch / "long.wav", cycle(sorted((args.calls / "audio").iterdir()))
    with soundfile.SoundFile(path, "w", 8000, 1, "ULAW") as file:
        while file.frames < args.hours * 3600 * 8000:
            file.write(soundfile.read(next(calls))[0])
    workspace = Workspace(scratch / "workspace")
    try:
        found = workspace.mine(path, embedder=args.embedder)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        server = workspace.folder.server.process().memory_info().rss / 2**20
    finally:
        workspace.stop()
    return {"graphmine": {"voices": found.utterances, "peak MB": peak, "server MB": server}}


def speed(args: argparse.Namespace, scratch: Path) -> Rows:
    paths = sorted((args.calls / "audio").iterdir())
    command, workspace = [sys.executable, "-m", "graphmine"], ["--workspace", scratch / "workspace"]
    start = time.perf_counter()
    try:
        mine = [*command, "mine", args.calls / "audio", "--embedder", args.embedder, *workspace]
        subprocess.run(mine, check=True, stdout=sys.stderr)
        ours = time.perf_counter() - start
    finally:
        subprocess.run([*command, "db", "stop", *workspace], check=True, stdout=sys.stderr)
    some = paths[:: args.every]
    taken = {"graphmine, whole run": (paths, ours), "senko": (some, senko(some, args, scratch)[1])}
    return {
        name: {
            "calls": len(files),
            "seconds": seconds,
            "times real time": sum(soundfile.info(file).duration for file in files) / seconds,
        }
        for name, (files, seconds) in taken.items()
    }


def main() -> None:
    every_part = meetings, vectors, clips, episodes, calls, long, speed
    parts = {part.__name__: part for part in every_part}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument("parts", nargs="+", choices=list(parts))
    parser.add_argument("--embedder", default="auto")
    parser.add_argument("--calls", type=Path, help="staged calls: audio/ and truth.rttm")
    parser.add_argument("--senko", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take one in so many clips or calls")
    parser.add_argument("--hours", type=float, default=10)
    args = parser.parse_args()
    for name in args.parts:
        with TemporaryDirectory() as scratch:
            rows = parts[name](args, Path(scratch))
        print(f"\n{name}\n{pd.DataFrame.from_dict(rows, 'index').round(1).to_string()}", flush=True)


if __name__ == "__main__":
    main()
