"""Train the network that tells speech from other sounds, and write it into the package.

    python scripts/train_speech_detector.py SHARED

It learns from scenes of `train` speakers among synthetic breath, rumble, rustle and knocks.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from scipy import fft, ndimage
from sklearn.neural_network import MLPClassifier

from graphmine.audio.activity import FRAMES_PER_SECOND, RATE, describe_frames
from graphmine.audio.decoding import Sound
from graphmine.audio.likeness import WEIGHTS
from graphmine.embedding.tv.augmentation import change_speed, degrade

SCENES = 700
SIZE = 20 * RATE
HOP = RATE // FRAMES_PER_SECOND


def wander(size: int, knots: int, decibels: float, rng: np.random.Generator) -> np.ndarray:
    """A gain that drifts between so many random values."""
    levels = rng.normal(0, decibels, knots + 2)
    return 10 ** (np.interp(np.linspace(0, knots + 1, size), np.arange(knots + 2), levels) / 20)


def coloured(sound: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    hertz = fft.rfftfreq(len(sound), 1 / RATE)
    tilt = (1 + (hertz / rng.uniform(60, 800)) ** 2) ** -rng.uniform(-0.3, 1.6)
    peaks = wander(len(hertz), rng.integers(2, 30), rng.uniform(0, 8), rng)
    shaped = fft.irfft(fft.rfft(sound) * tilt * peaks, len(sound))
    return shaped / shaped.std()


def disturbance(rng: np.random.Generator) -> np.ndarray:
    size = RATE // 4 * rng.integers(1, 13)
    noise = rng.standard_normal(size)
    match rng.integers(4):
        case 0 | 1:  # Breath, wind.
            noise *= np.hanning(size) ** rng.uniform(0.3, 2) * wander(size, size // 800, 3, rng)
        case 2:  # Rustle.
            noise *= wander(size, size // rng.integers(80, 1200), rng.uniform(4, 12), rng)
        case 3:  # Knocks, keys.
            hits = np.r_[0, np.sort(rng.integers(size, size=rng.integers(1 + size // 800)))]
            last = np.searchsorted(hits, np.arange(size), "right") - 1
            decay = np.exp((hits[last] - np.arange(size)) / rng.uniform(20, 600))
            noise *= decay * rng.lognormal(0, 0.8, len(hits))[last]
    return coloured(noise, rng)


def scene(clips: list[Path], rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return the samples, and which frames are speech."""
    sound, spoken = np.zeros(SIZE), np.zeros(SIZE // HOP, bool)
    start = rng.integers(4 * FRAMES_PER_SECOND)
    while start < len(spoken) - FRAMES_PER_SECOND:
        clip = np.concatenate(list(Sound(clips[rng.integers(len(clips))]).resampled(RATE)))[:, 0]
        clip = change_speed(clip, rng.uniform(0.8, 1.2))
        frames = (clip / clip.std())[: len(clip) // HOP * HOP].reshape(-1, HOP)
        level = np.diff(frames).std(axis=1)
        loud = level > 0.1 * np.percentile(level, 95)
        first = rng.integers(len(frames) // 2)
        kept = slice(first, first + min(rng.integers(20, 250), len(spoken) - start))
        count = len(frames[kept])
        sound[start * HOP :][: count * HOP] = frames[kept].ravel() * rng.lognormal(0, 0.6)
        spoken[start : start + count] = loud[kept]
        start += count + rng.integers(4 * FRAMES_PER_SECOND)
    loudness = rng.uniform(-25, 0)
    for _ in range(rng.integers(30)):
        noise = disturbance(rng) * 10 ** (rng.normal(loudness, 6) / 20)
        sound[rng.integers(SIZE - len(noise)) :][: len(noise)] += noise
    sound += coloured(rng.standard_normal(SIZE), rng) * 10 ** (-rng.uniform(8, 55) / 20)
    sound = sound.astype(np.float32)
    if rng.random() < 0.6:
        sound = np.resize(degrade(sound, RATE, rng), SIZE)
    return sound, ndimage.binary_closing(spoken, np.ones(11))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shared", type=Path)
    folder = parser.parse_args().shared / "data" / "speech"
    with (folder / "speech.csv").open(encoding="utf-8") as table:
        clips = [folder / row["path"] for row in csv.DictReader(table) if row["split"] == "train"]
    rng = np.random.default_rng(0)
    scenes = (scene(clips, rng) for _ in range(SCENES))
    rows = [(describe_frames(sound)[::3], spoken[::3]) for sound, spoken in scenes]
    features, spoken = map(np.concatenate, zip(*rows, strict=True))
    mean, spread = features.mean(axis=0), features.std(axis=0)
    network = MLPClassifier((48,), alpha=0.03, batch_size=512, tol=2e-3, n_iter_no_change=4)
    network.set_params(random_state=0).fit((features - mean) / spread, spoken)
    first = network.coefs_[0] / spread[:, None]
    np.savez(
        WEIGHTS,
        first=first,
        first_bias=network.intercepts_[0] - mean @ first,
        second=network.coefs_[1],
        second_bias=network.intercepts_[1],
    )
    print(f"Wrote {WEIGHTS}. Log loss: {network.loss_:.3f}")


if __name__ == "__main__":
    main()
