"""Stage a spoken prompt and a stretch of music into half of some mono calls, and find them.

    python -m benchmarks.replays CALLS OUT --prompt PROMPT.wav --music MUSIC.wav --calls 120

CALLS holds audio/, calls.csv and truth.rttm. OUT/plain and OUT/staged are then such folders too,
for `benchmarks.calls`. Each call has its own line and noise, and its own part of the music.
"""

import argparse
import shutil
import time
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import butter, sosfilt

from benchmarks.calls import by_recording
from graphmine.audio.decoding import Sound
from graphmine.audio.fingerprints import fingerprint
from graphmine.audio.replays import find_replays
from graphmine.audio.speech import turns_on
from graphmine.audio.turns import seconds, within
from graphmine.formats.rttm import Turn, read_rttm, write_rttm

RATE = 8000
PROMPT_SECONDS, MUSIC_SECONDS, STRETCH_SECONDS = 6, 60, (8, 15)


def load(path: Path, most_seconds: float) -> np.ndarray:
    return np.concatenate(list(Sound(path).resampled(RATE)))[: int(most_seconds * RATE), 0]


def over_a_line(sound: np.ndarray, snr: list[float], rng: np.random.Generator) -> np.ndarray:
    band = rng.uniform([200, 3000], [400, 3600])
    sound = np.pad(sound / sound.std(), rng.integers(RATE // 10, RATE // 2, 2))
    line = butter(4, band, "band", fs=RATE, output="sos")
    noise = sosfilt(line, rng.standard_normal(len(sound)))
    noise *= 10 ** (-rng.uniform(*snr) / 20) / noise.std()
    return rng.uniform(0.025, 0.075) * (sosfilt(line, sound) + noise)


def stage(args: argparse.Namespace) -> None:
    """The prompt opens the call, and the music follows one of its turns."""
    rng = np.random.default_rng(0)
    prompt, music = load(args.prompt, PROMPT_SECONDS), load(args.music, MUSIC_SECONDS)
    calls = list(by_recording(read_rttm(args.folder / "truth.rttm")).items())[: args.calls]
    for kind in ("plain", "staged"):
        (args.out / kind / "audio").mkdir(parents=True)
        shutil.copy(args.folder / "calls.csv", args.out / kind)
    truth, machines = [], []
    for number, (name, turns) in enumerate(calls):
        file = f"audio/{name}.wav"
        shutil.copy(args.folder / file, args.out / "plain" / file)
        samples = soundfile.read(args.folder / file)[0]
        if number % 2:
            length = int(rng.uniform(*STRETCH_SECONDS) * RATE)
            stretch = music[rng.integers(len(music) - length) :][:length]
            opening, hold = (over_a_line(sound, args.snr, rng) for sound in (prompt, stretch))
            cut = turns[rng.integers(len(turns))].end
            at = int(cut * RATE)
            samples = np.concatenate([opening, samples[:at], hold, samples[at:]])
            first, second = len(opening) / RATE, len(hold) / RATE
            delays = [first + second * (turn.end > cut) for turn in turns]
            turns = [
                turn._replace(start=turn.start + delay, end=turn.end + delay)
                for turn, delay in zip(turns, delays, strict=True)
            ]
            machines.append(Turn(name, 1, 0, first, "prompt"))
            machines.append(Turn(name, 1, first + cut, first + cut + second, "music"))
        truth += turns
        soundfile.write(args.out / "staged" / file, samples.clip(-1, 1), RATE, "ULAW")
    write_rttm([turn for _, turns in calls for turn in turns], args.out / "plain/truth.rttm")
    write_rttm(truth, args.out / "staged/truth.rttm")
    write_rttm(machines, args.out / "staged/machines.rttm")


def detect(folder: Path) -> None:
    files = sorted((folder / "audio").iterdir())
    started = time.process_time()
    sounds = [(fingerprint(sound), sound.seconds) for sound in map(Sound, files)]
    found = find_replays([codes for codes, _ in sounds])
    speed = sum(length for _, length in sounds) / (time.process_time() - started)
    turns = read_rttm(folder / "truth.rttm") + read_rttm(folder / "machines.rttm")
    calls, sums = by_recording(turns), {kind: np.zeros(2) for kind in ("prompt", "music", "speech")}
    for index, file in enumerate(files):
        aside = turns_on(found.get(index, ()), 1)
        for turn in calls[file.stem]:
            span = np.array([[turn.start, turn.end]])
            kind = turn.speaker if turn.speaker in sums else "speech"
            sums[kind] += seconds(within(span, aside)), seconds(span)
    for kind, (aside, total) in sums.items():
        print(f"{kind}: {100 * aside / total:.2f}% of {total:.0f} s set aside")
    print(f"In {len(found)} of {len(files)} calls, at {speed:.0f} times real time on one core.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, metavar="CALLS")
    parser.add_argument("out", type=Path, help="one that exists is reused")
    parser.add_argument("--prompt", type=Path, required=True)
    parser.add_argument("--music", type=Path, required=True)
    parser.add_argument("--calls", type=int)
    parser.add_argument("--snr", type=float, nargs=2, default=[15, 30], help="from, to, in dB")
    args = parser.parse_args()
    if not args.out.exists():
        stage(args)
    detect(args.out / "staged")


if __name__ == "__main__":
    main()
