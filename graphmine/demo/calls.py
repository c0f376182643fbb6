"""The demo: stereo calls within two circles of synthetic voices, and one who joins them."""

import wave
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from graphmine.demo.voices import RATE, SyntheticVoice
from graphmine.feedback import Feedback
from graphmine.formats.files import replacing
from graphmine.formats.tables import write_csv
from graphmine.mining.run import Request, Summary, mine
from graphmine.store.folder import DEMO_FOLDER, WorkspaceFolder

_TIMES_CALLED = {(0, 1): 4, (0, 2): 2, (1, 2): 3, (2, 3): 2, (3, 4): 3}
_TIMES_CALLED |= {(4, 5): 2, (4, 6): 1, (5, 6): 3, (6, 7): 2, (5, 7): 2}
CALLS = [pair for again in range(4) for pair, times in _TIMES_CALLED.items() if again < times]


def write_call(path: Path, voices: Sequence[int], seed: int, seconds: float = 12) -> Path:
    """Write a WAV with a channel for each numbered voice, who takes two turns of `seconds` / 2."""
    rng = np.random.default_rng(seed)
    turn, pause = int(seconds / 2 * RATE), RATE // 2
    samples = 0.001 * rng.standard_normal((2 * len(voices) * (turn + pause) + pause, len(voices)))
    for position in range(2 * len(voices)):
        channel, start = position % len(voices), pause + position * (turn + pause)
        speech = SyntheticVoice.numbered(voices[channel]).speak(seconds / 2, rng)
        samples[start : start + len(speech), channel] += speech
    with replacing(path) as scratch, wave.open(str(scratch), "wb") as file:
        file.setparams((len(voices), 2, RATE, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype(np.int16).tobytes())
    return path


def mine_demo(folder: WorkspaceFolder, feedback: Feedback) -> Summary:
    calls = folder.path / DEMO_FOLDER
    names = [f"call{number:02}.wav" for number in range(1, len(CALLS) + 1)]
    start = datetime(2026, 3, 2, 9)
    times = [start + number * timedelta(hours=23, minutes=47) for number in range(len(CALLS))]
    folder.create()
    for seed, (name, voices) in enumerate(zip(names, CALLS, strict=True)):
        if not (calls / name).exists():
            write_call(calls / name, voices, seed)
    write_csv(pd.DataFrame({"recording": names, "started_at": times}), calls / "calls.csv")
    feedback.say(
        f"The demo is synthetic: {len(CALLS)} calls among {len(np.unique(CALLS))} computer-made "
        f"voices, in {calls}. Nobody real speaks in them."
    )
    return mine(folder, Request([calls], "tv", calls / "calls.csv", synthetic=True), feedback)
