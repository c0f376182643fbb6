"""Train the packaged background codebooks, UBMs and VQ backgrounds, in about three minutes.

    python -m scripts.train_codebooks SHARED

Workspaces store codebooks relative to the background of 64 words, so a new one needs a new
version of the stored format.
"""

import argparse
from dataclasses import asdict
from pathlib import Path

import numpy as np

from benchmarks.codebook_sessions import RATE, read_clips, session_speech
from graphmine.codebook.background import Background
from graphmine.codebook.cepstra import MFCC, kmeans_codebook
from graphmine.codebook.packaged import BASELINE_SIZES, GRAPH_SIZES, PATH
from graphmine.embedding.tv.augmentation import degrade
from graphmine.embedding.tv.gmm import grow_gmm
from graphmine.formats.files import replacing

SECONDS = 36
PIECE = 18
FRAMES = 150_000


def training_utterances(shared: Path) -> tuple[list, list[str]]:
    """The cepstra of each piece of the `train` speakers: as recorded, and over two lines."""
    clips, rng = read_clips(shared), np.random.default_rng(0)
    clips = clips[(clips["split"] == "train") & ~clips["tested"]]
    utterances, speakers = [], []
    for speaker, speech in session_speech(clips, SECONDS):
        for piece in np.array_split(speech, max(round(len(speech) / RATE / PIECE), 1)):
            for copy in piece, degrade(piece, RATE, rng), degrade(piece, RATE, rng):
                utterances.append(MFCC(copy))
                speakers.append(speaker)
    return utterances, speakers


def train(utterances: list, speakers: list[str]) -> dict[str, np.ndarray]:
    models = {
        f"background.{size}": asdict(Background.train(utterances, speakers, size))
        for size in GRAPH_SIZES
    }
    frames = np.random.default_rng(0).permutation(np.vstack(utterances))[:FRAMES]
    for size in BASELINE_SIZES:
        gmm = grow_gmm(lambda count: [frames[:count]], frames.shape[1], size)
        for _ in range(10):
            gmm, _ = gmm.em_step([frames])
        models[f"gmm.{size}"] = asdict(gmm)
        models[f"vq.{size}"] = {"words": kmeans_codebook(frames, size)}
    return {
        f"{model}.{field}": values.astype(np.float32 if values.ndim == 1 else np.float16)
        for model, fields in models.items()
        for field, values in fields.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("shared", type=Path)
    arrays = train(*training_utterances(parser.parse_args().shared))
    with replacing(PATH) as scratch:
        np.savez_compressed(scratch, **arrays)


if __name__ == "__main__":
    main()
