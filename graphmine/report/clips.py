"""Short clips of speech, small enough to go inside a page."""

import io
from collections.abc import Sequence
from pathlib import Path

import av
import numpy as np
import pandas as pd

from graphmine.audio.decoding import Samples, Sound, UnusableAudioError, resample
from graphmine.audio.sources import content_hash

SECONDS = 4
MOST_A_SPEAKER = 3
MOST_CLIPS = 3000  # 16 kB each in the page. Every speaker gets one, even past this.
_RATE = 16_000
_BIT_RATE = 24_000


def choose_clips(appearances: pd.DataFrame, wanted: Sequence[str]) -> pd.DataFrame:
    """Take the `wanted` utterances, and each speaker's surest, least sure and second surest."""
    heard = appearances.dropna(subset="start")
    heard = heard.assign(length=(heard["end"] - heard["start"]).clip(upper=SECONDS))
    heard = heard.sort_values(["confidence", "length"], ascending=False, kind="stable")
    speakers = heard.groupby("speaker")
    place, last = speakers.cumcount(), speakers.cumcount(ascending=False) == 0
    turn = np.select([place == 0, last], [0, 1], place + 1)
    each = np.clip(MOST_CLIPS // max(speakers.ngroups, 1), 1, MOST_A_SPEAKER)
    chosen = heard[(turn < each) | heard["utterance"].isin(wanted)]
    return chosen.assign(end=chosen["start"] + chosen["length"])


def cut_clips(path: Path, digest: str, clips: pd.DataFrame) -> dict[str, bytes]:
    """Return each row's `channel` from `start` to `end` as MP3, which every browser plays."""
    if not path.is_file():
        raise UnusableAudioError("no longer there")
    if content_hash(path) != digest:
        raise UnusableAudioError("now another recording")
    sound, offset = Sound(path), 0
    rows = clips.to_dict("records")
    held: list[list[Samples]] = [[] for _ in rows]
    for block in sound:
        for row, pieces in zip(rows, held, strict=True):
            start, end = (max(round(row[k] * sound.rate) - offset, 0) for k in ("start", "end"))
            if start < min(end, len(block)):
                pieces.append(block[start:end, row["channel"] - 1].copy())
        offset += len(block)
        if offset >= clips["end"].max() * sound.rate:
            break
    return {
        row["utterance"]: _mp3(resample(np.concatenate(pieces), sound.rate, _RATE))
        for row, pieces in zip(rows, held, strict=True)
        if pieces
    }


def _mp3(samples: Samples) -> bytes:
    # One loudness for all, so that two clips are compared by their voices.
    level = samples * np.float32(0.8 / max(float(np.abs(samples).max()), 1e-6))
    frame = av.AudioFrame.from_ndarray(level[None], "fltp", "mono")
    frame.sample_rate = _RATE
    file = io.BytesIO()
    with av.open(file, "w", format="mp3") as container:
        stream = container.add_stream("mp3", _RATE, layout="mono", bit_rate=_BIT_RATE)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
