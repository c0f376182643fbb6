"""Run senko on recordings and write its turns as RTTM. Start this with senko's own Python.

    SENKO/bin/python benchmarks/diarization_senko.py OUT.rttm FILE...

Prints the seconds that diarization took. Loading, warming up and resampling are not counted.
"""

import sys
import time
from pathlib import Path

import senko
import soundfile
from scipy.signal import resample_poly

RATE = 16000


def main() -> None:
    output, *paths = map(Path, sys.argv[1:])
    recordings = {}
    for path in paths:
        samples, rate = soundfile.read(path, dtype="float32")
        recordings[path.stem] = resample_poly(samples, RATE, rate)
    diarizer = senko.Diarizer(device="cpu")
    diarizer.diarize_samples(recordings[paths[0].stem])
    start = time.perf_counter()
    results = {name: diarizer.diarize_samples(samples) for name, samples in recordings.items()}
    print(time.perf_counter() - start)
    with output.open("w") as file:
        for name, result in results.items():
            for turn in result["merged_segments"] if result else []:
                times = f"{turn['start']:.3f} {turn['end'] - turn['start']:.3f}"
                print(f"SPEAKER {name} 1 {times} <NA> <NA> {turn['speaker']} <NA> <NA>", file=file)


if __name__ == "__main__":
    main()
