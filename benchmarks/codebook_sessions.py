"""The shared speech by speaker and session, for training and measuring the codebook methods."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from graphmine.audio.decoding import Samples, UnusableAudioError
from graphmine.audio.speech import read_speech
from graphmine.codebook.cepstra import MFCC

RATE = MFCC.sample_rate
MINUTE = 60


def read_clips(shared: Path) -> pd.DataFrame:
    """`tested` marks the speakers with a minute in each of two sessions. Nothing trains on them."""
    folder = shared / "data" / "speech"
    clips = pd.read_csv(folder / "speech.csv", dtype={"speaker": str, "session": str})
    clips["path"] = [folder / path for path in clips["path"]]
    clips["long"] = clips.groupby(["speaker", "session"])["seconds"].transform("sum") >= MINUTE
    sessions = clips[clips["long"]].groupby("speaker")["session"].nunique()
    return clips.assign(tested=clips["speaker"].isin(sessions.index[sessions > 1]))


def session_speech(clips: pd.DataFrame, seconds: float) -> Iterator[tuple[str, Samples]]:
    """Yield each session's speaker, and up to so much of its speech with the pauses cut."""
    for (speaker, _), session in clips.groupby(["speaker", "session"]):
        speech = []
        for path in session["path"]:
            if sum(map(len, speech)) < seconds * RATE:
                with suppress(UnusableAudioError):
                    speech.append(read_speech(path, RATE)[0])
        if speech:
            yield speaker, np.concatenate(speech)[: int(seconds * RATE)]
