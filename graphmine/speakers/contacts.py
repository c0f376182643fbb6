"""Who spoke with whom, and how much each speaker was heard.

Both take a row for each utterance: `speaker`, `confidence`, `recording` (empty where unknown),
and `seconds` and `started_at` (NaN where unknown).
"""

import pandas as pd

from graphmine.speakers.identities import NOBODY


def count_speakers(utterances: pd.DataFrame) -> pd.DataFrame:
    """Return `speaker`, `utterances`, `recordings` and `seconds`."""
    heard = utterances[utterances["speaker"] != NOBODY]
    speakers = heard.assign(recording=heard["recording"].replace("", None)).groupby("speaker")
    counts = {
        "utterances": speakers.size(),
        "recordings": speakers["recording"].nunique(),
        "seconds": speakers["seconds"].sum(min_count=1).round(3),
    }
    return pd.DataFrame(counts).reset_index()


def find_contacts(utterances: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each two speakers, `first` below `second`, who share a recording.

    `seconds` is what the two say in those recordings. `confidence` is that of the surest one:
    mistakes about a voice repeat, so many doubtful calls do not add up to a certain contact.
    """
    heard = utterances[(utterances["speaker"] != NOBODY) & (utterances["recording"] != "")]
    voices = heard.groupby(["recording", "speaker"], sort=False)
    present = voices[["confidence", "started_at"]].max()
    present = present.assign(seconds=voices["seconds"].sum(min_count=1)).reset_index()
    met = present.merge(present, on="recording", suffixes=("", "_other"))
    met = met[met["speaker"] < met["speaker_other"]]
    pairs = met.assign(
        first=met["speaker"],
        second=met["speaker_other"],
        seconds=met["seconds"] + met["seconds_other"],
        confidence=met["confidence"] * met["confidence_other"],
    ).groupby(["first", "second"])
    contacts = {
        "recordings": pairs.size(),
        "seconds": pairs["seconds"].sum(min_count=1).round(3),
        "first_at": pairs["started_at"].min(),
        "last_at": pairs["started_at"].max(),
        "confidence": pairs["confidence"].max().round(3),
    }
    return pd.DataFrame(contacts).reset_index()
