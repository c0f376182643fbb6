"""EER and minDCF of embedders on the `eval` clips of 5 s and more, pairwise and with the graph.

    python -m benchmarks.tv_accuracy SHARED CACHE tv SHARED/models/campplus.onnx

CACHE keeps each embedder's vectors under its checksum.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import soxr
from scipy import signal

from graphmine.audio.sources import Source
from graphmine.embedding.choice import load_embedder
from graphmine.embedding.embedder import Embedder
from graphmine.embedding.recordings import Embedded, embed_recordings
from graphmine.formats.tables import read_table
from graphmine.formats.vectors import VectorSet, read_vectors, write_vectors
from graphmine.scoring.backend import Vectors, centred, pair_scores
from graphmine.scoring.measures import eer, min_dcf
from graphmine.scoring.normalisation import cohort_statistics, snorm
from graphmine.scoring.trials import Pairs, draw_pairs
from graphmine.speakers.ranker import Ranker


def telephone_copy(source: Source, folder: Path) -> Source:
    """The clip in the band from 300 to 3,400 Hz, as 8 kHz mu-law."""
    path = folder / f"{source.name}.wav"
    if not path.exists():
        samples, rate = soundfile.read(source.path)
        band = signal.butter(4, [300, 3400], "band", fs=8000, output="sos")
        narrow = signal.sosfilt(band, soxr.resample(samples, rate, 8000))
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, 0.7 * narrow / np.abs(narrow).max(), 8000, "ULAW")
    return Source(path, source.name)


def vectors_of(sources: list[Source], embedder: Embedder, cache: Path) -> dict[str, Vectors]:
    """The vector of the voice that says most in each file."""
    if not cache.exists():
        results = [r for r in embed_recordings(sources, embedder) if isinstance(r, Embedded)]
        vectors = [max(r.utterances, key=lambda voice: voice.seconds).vector for r in results]
        write_vectors(cache, VectorSet([r.source.name for r in results], np.stack(vectors)))
    found = read_vectors(cache)
    return dict(zip(found.ids, found.vectors, strict=True))


def report(vectors: Vectors, pairs: Pairs, lines: dict[str, np.ndarray]) -> None:
    first, second, is_target = pairs
    points = centred(vectors)
    cosines = pair_scores(points, first, second)
    normalised = snorm(cosines, first, second, cohort_statistics(points, points))
    methods = cosines, normalised, Ranker.packaged().score(vectors, first, second)
    for name, kept in lines.items():
        truth = is_target[kept]
        cells = [f"{eer(s[kept], truth):.2f} / {min_dcf(s[kept], truth):.3f}" for s in methods]
        print(f"| {name} | {truth.sum():,} | {' | '.join(cells)} |", flush=True)


def measure(clips: pd.DataFrame, folder: Path, embedder: Embedder, cache: Path) -> None:
    sources = [Source(folder / name, name) for name in clips["path"]]
    copies = [telephone_copy(source, cache / "telephone") for source in sources[::2]]
    wide = vectors_of(sources, embedder, cache / f"{embedder.checksum[:12]}.npz")
    narrow = vectors_of(copies, embedder, cache / f"{embedder.checksum[:12]}-telephone.npz")
    clips = clips[clips["path"].isin(wide)]
    pairs = draw_pairs(clips["speaker"].to_numpy(str))

    def differ(values: pd.Series) -> np.ndarray:
        return values.to_numpy()[pairs.first] != values.to_numpy()[pairs.second]

    print(f"\n{embedder.name}: {len(clips)} clips of {clips['speaker'].nunique()} speakers")
    print("| Pairs | Targets | Cosine | S-norm | Graph |")
    lines = {
        "All": np.ones(len(pairs.first), bool),
        "Within one corpus": ~differ(clips["corpus"]),
        "Across sessions": differ(clips["session"]),
    }
    report(np.stack([wide[name] for name in clips["path"]]), pairs, lines)
    mixed = np.stack([narrow.get(name, wide[name]) for name in clips["path"]])
    report(mixed, pairs, {"8 kHz against 16 kHz": differ(clips["path"].isin(narrow))})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("embedders", nargs="+")
    args = parser.parse_args()
    folder = args.shared / "data" / "speech"
    clips = read_table(folder / "speech.csv", ["path", "speaker", "session", "seconds", "split"])
    clips = clips[(clips["split"] == "eval") & (clips["seconds"].astype(float) >= 5)]
    for choice in args.embedders:
        measure(clips, folder, load_embedder(choice), args.cache)


if __name__ == "__main__":
    main()
