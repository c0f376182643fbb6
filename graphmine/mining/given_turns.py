"""The user's own diarization: which recording each part of an RTTM file is about."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from graphmine.audio.sources import Source
from graphmine.audio.speech import Voice
from graphmine.audio.turns import joined
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, counted, some
from graphmine.formats.metadata import join
from graphmine.formats.rttm import read_rttm, recording_ids

MAX_VOICES = 200  # In one recording. Each is compared with every other.


@dataclass(frozen=True)
class GivenTurns:
    path: Path
    voices: dict[str, list[Voice]]
    """By the file's name for the recording, in the order in which they first speak."""

    @classmethod
    def from_rttm(cls, path: Path) -> GivenTurns:
        turns = defaultdict(list)
        for turn in sorted(read_rttm(path), key=lambda turn: (turn.start, turn.end, turn.channel)):
            turns[turn.recording, turn.channel, turn.speaker].append((turn.start, turn.end))
        voices = defaultdict(list)
        for (recording, channel, label), own in turns.items():
            voices[recording].append(Voice(channel, joined(np.round(own, 3)), label))
            if len(voices[recording]) > MAX_VOICES:
                raise GraphmineError(
                    f"{path} has over {MAX_VOICES} speakers in {recording}, the limit. "
                    "The eighth field of a line should name the speaker, not the turn."
                )
        return cls(path, dict(voices))

    def by_hash(
        self, hashes: Mapping[Source, str], stored: pd.DataFrame, feedback: Feedback
    ) -> dict[str, list[Voice]]:
        """Find each recording among this run's files, or else among the `stored` recordings."""
        exported, short = recording_ids(stored["id"]), recording_ids(s.name for s in hashes)
        stored = stored[stored["hash"] != ""]
        known = {
            row.hash: [exported[row.id], row.id, row.path, row.file] for row in stored.itertuples()
        }
        files: dict[str, list[str]] = defaultdict(list)
        for source, digest in hashes.items():
            stem = PurePosixPath(source.name).stem
            files[digest] += [short[source.name], source.name, stem, source.path.as_posix()]
        # `call~2` is no file's name. It goes first, or `call` would take its recording.
        renamed = {digest: own[:1] for digest, own in known.items() if own[1] != own[2]}
        names = pd.Series(list(self.voices), dtype=object)
        found = join(names, renamed, files, known)
        lost = names.drop([*found.partners, *found.ambiguous]).tolist()
        unclear = names[sorted(found.ambiguous)].tolist()
        if not found.partners:
            raise GraphmineError(
                f"No recording, given or mined, is the one that {self.path} means by "
                f"{some(lost + unclear, 3) or 'its empty turns'}. The second field should be a "
                "file's name without its suffix, and with its folder where two files share it."
            )
        given = {digest: self.voices[names[line]] for line, digest in found.partners.items()}
        feedback.say(f"RTTM: turns for {counted(len(given), 'recording')}.")
        problems = {
            "name that fits no recording": lost,
            "name that fits several, and needs its folder": unclear,
            "new file with no turns, which is diarized": [
                s.name for s, digest in hashes.items() if not (digest in given or digest in known)
            ],
        }
        for problem, own in problems.items():
            if own:
                feedback.say(f"RTTM: {problem} ({len(own):,}): {some(own)}.")
        return given
