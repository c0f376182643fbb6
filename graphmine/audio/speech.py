"""The voices of a recording: where each one speaks, and its speech with the pauses cut."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import ceil
from pathlib import Path

import numpy as np

from graphmine.audio import activity
from graphmine.audio.channels import own_frames
from graphmine.audio.decoding import Samples, Sound, UnusableAudioError, resample
from graphmine.audio.turns import NO_TURNS, Turns, seconds

MIN_SECONDS = 0.5
PIECE_SECONDS = 60
_LEVEL = 0.05  # RMS. Front ends floor their logarithms, so the level would show in a vector.


@dataclass(frozen=True)
class Voice:
    """A channel (from 1, as in RTTM) and the turns on it: rows of start and end seconds."""

    channel: int
    turns: Turns
    label: str = ""

    @property
    def seconds(self) -> float:
        return seconds(self.turns)


def find_voices(sound: Sound) -> list[Voice]:
    """Return a voice for each channel that has speech of its own, however little."""
    channels = activity.measure_activity(sound.resampled(activity.RATE))
    if sound.seconds < MIN_SECONDS:
        raise UnusableAudioError(
            f"too short: {sound.seconds:.3f} s, and a voice needs {MIN_SECONDS} s"
        )
    voices = [
        Voice(index + 1, activity.find_turns(channels[index], own))
        for index, own in own_frames(channels).items()
    ]
    voices = [voice for voice in voices if len(voice.turns)]
    if not voices:
        raise UnusableAudioError("no speech: only silence, noise or tones")
    return voices


def long_enough(voices: list[Voice]) -> list[Voice]:
    """Keep the voices that say enough to be recognised. There must be one."""
    most = max(voice.seconds for voice in voices)
    if most < MIN_SECONDS:
        raise UnusableAudioError(
            f"too short: {most:.2f} s of speech, and a voice needs {MIN_SECONDS} s"
        )
    return [voice for voice in voices if voice.seconds >= MIN_SECONDS]


def turns_on(voices: Iterable[Voice], channel: int) -> Turns:
    """Return the turns of all those voices that are on the channel."""
    return np.vstack([NO_TURNS, *(voice.turns for voice in voices if voice.channel == channel)])


def speech_pieces(sound: Sound, voices: list[Voice], rate: int) -> Iterator[tuple[int, Samples]]:
    """Yield (index of the voice, speech at `rate`) in equal pieces of at most PIECE_SECONDS.

    Any voices will do, also several on one channel. The sound must have had its first pass.
    """
    spans = [np.rint(v.turns * sound.rate).astype(np.int64).clip(0, sound.frames) for v in voices]
    totals = [int(np.diff(span).sum()) for span in spans]
    left = [ceil(total / (PIECE_SECONDS * sound.rate)) for total in totals]
    sizes = [total // max(count, 1) for total, count in zip(totals, left, strict=True)]
    held: list[list[Samples]] = [[] for _ in voices]
    offset = 0
    for block in sound:
        for index, voice in enumerate(voices):
            local = spans[index] - offset
            for start, end in local[(local[:, 1] > 0) & (local[:, 0] < len(block))]:
                held[index].append(block[max(start, 0) : end, voice.channel - 1].copy())
            while left[index] and sum(map(len, held[index])) >= sizes[index]:
                piece, rest = np.split(np.concatenate(held[index]), [sizes[index]])
                held[index] = [rest]
                left[index] -= 1
                yield index, resample(_levelled(piece), sound.rate, rate)
        offset += len(block)


def read_speech(path: Path, sample_rate: int) -> list[Samples]:
    """Return all the speech of each channel that has its own, as an embedder would get it."""
    sound = Sound(path)
    voices = long_enough(find_voices(sound))
    pieces: list[list[Samples]] = [[] for _ in voices]
    for index, piece in speech_pieces(sound, voices, sample_rate):
        pieces[index].append(piece)
    return [np.concatenate(speech) for speech in pieces]


def _levelled(speech: Samples) -> Samples:
    speech = speech - speech.mean()
    speech *= np.float32(_LEVEL / max(float(speech @ speech / len(speech)) ** 0.5, 1e-12))
    return speech
