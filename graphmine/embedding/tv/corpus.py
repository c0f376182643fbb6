"""The speech to train on, and who says it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from graphmine.audio.decoding import Sound, UnusableAudioError
from graphmine.audio.sources import Source
from graphmine.audio.speech import find_voices, long_enough, speech_pieces
from graphmine.embedding.tv.gmm import Floats
from graphmine.errors import GraphmineError
from graphmine.formats.lists import read_labels
from graphmine.formats.metadata import join

Say = Callable[[str], None]


def match_labels(path: Path, sources: list[Source], say: Say) -> dict[str, str]:
    """Return the speaker of each utterance id that the table names.

    A row gives a file as metadata does, and one of its several voices with #1 or #2.
    """
    given = pd.Series(read_labels(path), dtype=str)
    given = given[given != ""]
    rows = pd.Series(given.index).str.extract(r"(?s)^(?P<file>.*?)(?P<voice>#\d+|)$")
    names = {source.name: [source.name, str(source.path)] for source in sources}
    labels: dict[str, str] = {}
    strays = []
    for voice, files in rows.groupby("voice")["file"]:
        joined = join(files, names)
        for row in files.index:
            cell, speaker = given.index[row], given.iloc[row]
            if row in joined.ambiguous:
                raise GraphmineError(f"{path}: {cell} fits several recordings. Give its path.")
            if row not in joined.partners:
                strays.append(cell)
            elif labels.setdefault(name := f"{joined.partners[row]}{voice}", speaker) != speaker:
                raise GraphmineError(
                    f"{path}: {name} has two speakers, {labels[name]} and {speaker}. Label the "
                    "voices of a stereo file as FILE#1 and FILE#2."
                )
    if not labels:
        raise GraphmineError(
            f"No row of {path} gives a speaker to one of the recordings, such as {sources[0].name}."
        )
    if strays:
        say(f"Rows of {path} with no recording: {len(strays)} ({_some(strays)}).")
    return labels


def read_corpus(
    sources: Iterable[Source], labels: Mapping[str, str], rate: int, say: Say
) -> Iterator[tuple[str, Floats]]:
    """Yield (speaker, a piece of speech). A voice with no label is a speaker of its own."""
    unlabelled = []
    for source in sources:
        sound = Sound(source.path)
        try:
            voices = long_enough(find_voices(sound))
            ids = [f"{source.name}#{n + 1}" for n in range(len(voices))]
            ids = ids if len(voices) > 1 else [source.name]
            unlabelled += [name for name in ids if name not in labels]
            speakers = [f"speaker {labels[n]}" if n in labels else f"voice {n}" for n in ids]
            for index, piece in speech_pieces(sound, voices, rate):
                yield speakers[index], piece
        except UnusableAudioError as error:
            say(f"Left out {source.name}: {error}")
    if labels and unlabelled:
        say(
            f"Voices with no label, each taken as a speaker of its own: {len(unlabelled)} "
            f"({_some(unlabelled)})."
        )


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + (", ..." if len(names) > 3 else "")
