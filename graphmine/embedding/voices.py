"""From one sound to its utterances: find the voices, then give each a vector of its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from graphmine.audio.decoding import Samples, Sound, UnusableAudioError
from graphmine.audio.diarization import cut_windows, diarize, join_alike
from graphmine.audio.speech import (
    MIN_SECONDS,
    Voice,
    find_voices,
    long_enough,
    speech_pieces,
    turns_on,
)
from graphmine.audio.turns import NO_TURNS, Turns, bridged, joined, seconds, within, without
from graphmine.embedding.embedder import Coder, Embedder

MAX_PAUSE_SECONDS = 1.25  # A turn goes on across a pause this long.
_ENOUGH_SECONDS = 300  # More speech than this makes a vector no better.


@dataclass(frozen=True)
class Utterance:
    """All that one voice says in one recording. Channels count from 1, as in RTTM.

    `label` is that of a voice whose turns were given. `parts` are voices that were nearly told
    apart within this one, for the collection to judge.
    """

    channel: int
    turns: Turns
    seconds: float
    vector: Samples
    label: str = ""
    parts: tuple[Utterance, ...] = ()
    codebook: NDArray[np.float16] | None = None


@dataclass(frozen=True)
class _Heard:
    """A voice's speech without its pauses, its vector, and a vector for each of its windows."""

    voice: Voice
    vector: Samples
    windows: Turns
    window_vectors: Samples
    statistics: NDArray  # For its codebook.
    parts: tuple[_Heard, ...] = ()


@dataclass(frozen=True)
class Listener:
    """Works on one sound. `mapper` is `map`, or its like on several threads."""

    sound: Sound
    embedder: Embedder
    mapper: Callable[[Callable, Iterable], Iterator] = map
    coder: Coder | None = None

    def diarize(self, left_out: Sequence[Voice] = ()) -> tuple[list[Utterance], list[Voice]]:
        """Return an utterance for each voice, and the channels that say too little for one."""
        channels = [
            replace(channel, turns=without(channel.turns, turns_on(left_out, channel.channel)))
            for channel in find_voices(self.sound)
        ]
        kept, caution = long_enough(channels), self.embedder.caution
        heard = self._hear(kept, caution.least_seconds * min(len(kept), 2))
        drift = caution.proposed if len(kept) == 1 else caution.on_a_side
        proposed = [_divide(channel, drift) for channel in heard]
        # One more pass gives each proposed voice a vector that the others have no part in.
        split = [voice for own in proposed if len(own) > 1 for voice in own]
        again = iter(self._hear(split, 0 if caution.confirmed else np.inf, sample=True))
        utterances = []
        for channel, own in zip(heard, proposed, strict=True):
            found = list(islice(again, len(own))) if len(own) > 1 else [channel]
            if len(found) > 1 and caution.confirmed:
                found = _confirm(channel, found, caution.confirmed)
            utterances += _utterances(found, turns_on(left_out, channel.voice.channel), self.coder)
        return utterances, [channel for channel in channels if channel.seconds < MIN_SECONDS]

    def embed_given(
        self, voices: Sequence[Voice], left_out: Sequence[Voice] = ()
    ) -> tuple[list[Utterance], list[Voice]]:
        """Return an utterance for each given voice, and the voices that say too little for one.

        A vector is made of what its voice says alone, without pauses, where that is enough.
        """
        channels = find_voices(self.sound)
        length = np.array([[0, self.sound.seconds]])
        placed = []
        for voice in voices:
            channel = _channel_of(voice, channels)
            turns = without(within(voice.turns, length), turns_on(left_out, channel))
            placed.append(Voice(channel, turns, voice.label))
        kept, clean = long_enough(placed), []
        for voice in kept:
            speech = within(voice.turns, turns_on(channels, voice.channel))
            others = turns_on([other for other in placed if other is not voice], voice.channel)
            choices = without(speech, others), speech, voice.turns
            clean.append(
                replace(voice, turns=next(c for c in choices if seconds(c) >= MIN_SECONDS))
            )
        utterances = [
            _utterance(voice, heard, self.coder)
            for voice, heard in zip(kept, self._hear(clean, np.inf, sample=True), strict=True)
        ]
        return utterances, [voice for voice in placed if voice.seconds < MIN_SECONDS]

    def _hear(self, voices: list[Voice], least: float, sample: bool = False) -> list[_Heard]:
        """Embed the voices, and the windows of those that speak for at `least` so long."""
        if not voices:
            return []
        played = list(map(_sampled, voices)) if sample else voices
        windows = [cut_windows(v.turns) if v.seconds >= least else NO_TURNS for v in played]
        results: list[list[tuple[NDArray, ...]]] = [[] for _ in voices]
        for index, result in self.mapper(self._embed, self._pieces(played, windows)):
            results[index].append(result)
        heard = []
        for voice, own, result in zip(voices, windows, results, strict=True):
            wholes, parts, sums = zip(*result, strict=True)
            vector = np.stack(wholes).mean(axis=0, dtype=np.float32)
            if not (np.isfinite(vector).all() and vector.any()):
                raise UnusableAudioError("the model gave no usable vector for it")
            window_vectors = np.nan_to_num(np.concatenate(parts))
            heard.append(_Heard(voice, vector, own, window_vectors, np.sum(sums, axis=0)))
        return heard

    def _pieces(
        self, voices: list[Voice], windows: list[Turns]
    ) -> Iterator[tuple[int, Samples, Turns]]:
        """Yield each piece of speech with its windows, in seconds from the piece's start."""
        rate = self.embedder.sample_rate
        ahead = [np.cumsum(np.diff(own))[:, None] - np.diff(own) * [1, 0] for own in windows]
        for index, speech in speech_pieces(self.sound, voices, rate):
            length = len(speech) / rate
            left = ahead[index]
            # Rounding must not leave the last window without a piece.
            last = not len(left) or left[-1, 1] < 1.5 * length
            count = len(left) if last else np.searchsorted(left.mean(axis=1), length)
            ahead[index] = left[count:] - length
            yield index, speech, left[:count].clip(0, length)

    def _embed(self, piece: tuple[int, Samples, Turns]) -> tuple[int, tuple[NDArray, ...]]:
        index, speech, windows = piece
        sums = self.coder.listen(speech, self.embedder.sample_rate) if self.coder else np.zeros(0)
        return index, (*self.embedder.embed_windows(speech, windows), sums)


def _divide(channel: _Heard, drift: float) -> list[Voice]:
    if not len(channel.windows):
        return [channel.voice]
    labels = diarize(channel.windows, channel.window_vectors, drift)
    voices = [
        Voice(channel.voice.channel, joined(channel.windows[labels == label]))
        for label in range(labels.max() + 1)
    ]
    return long_enough(voices)


def _confirm(channel: _Heard, voices: list[_Heard], drift: float) -> list[_Heard]:
    """Join the proposed voices that are alike when each is heard alone."""
    windows = np.vstack([one.windows for one in voices])
    vectors = np.vstack([one.window_vectors for one in voices])
    owner = np.repeat(np.arange(len(voices)), [len(one.windows) for one in voices])
    order = windows[:, 0].argsort()
    labels = np.empty(len(voices), int)
    labels[owner[order]] = join_alike(windows[order], vectors[order], owner[order], drift)
    if not labels.any():
        return [replace(channel, parts=tuple(voices))]
    return [
        _together([voices[index] for index in np.flatnonzero(labels == label)])
        for label in range(labels.max() + 1)
    ]


def _together(parts: list[_Heard]) -> _Heard:
    if len(parts) == 1:
        return parts[0]
    voices = [part.voice for part in parts]
    vector = np.average([part.vector for part in parts], 0, [voice.seconds for voice in voices])
    voice = replace(voices[0], turns=joined(turns_on(voices, voices[0].channel)))
    whole = replace(parts[0], voice=voice, vector=vector.astype(np.float32), parts=tuple(parts))
    return replace(whole, statistics=np.sum([part.statistics for part in parts], axis=0))


def _utterance(voice: Voice, heard: _Heard, coder: Coder | None) -> Utterance:
    codebook = coder.codebook(heard.statistics) if coder else None
    return Utterance(
        voice.channel, voice.turns, voice.seconds, heard.vector, voice.label, codebook=codebook
    )


def _utterances(found: Sequence[_Heard], taken: Turns, coder: Coder | None) -> list[Utterance]:
    """Let each voice's turns go on across its pauses, unless something else is heard in them."""
    utterances = []
    for one in found:
        others = np.vstack([taken, *(other.voice.turns for other in found if other is not one)])
        turns = bridged(one.voice.turns, MAX_PAUSE_SECONDS, others)
        parts = tuple(_utterances(one.parts, others, coder))
        utterance = _utterance(Voice(one.voice.channel, turns), one, coder)
        utterances.append(replace(utterance, parts=parts))
    return utterances


def _sampled(voice: Voice) -> Voice:
    """Keep turns from all over the recording, about _ENOUGH_SECONDS of them."""
    step = min(int(voice.seconds // _ENOUGH_SECONDS), len(voice.turns) // 20)
    return replace(voice, turns=voice.turns[:: max(step, 1)])


def _channel_of(voice: Voice, channels: list[Voice]) -> int:
    """Many tools write channel 1 for every turn, so clearly more speech elsewhere overrules it."""

    def fit(channel: Voice) -> float:
        stated = channel.channel == voice.channel
        return (seconds(within(voice.turns, channel.turns)) + 0.01) * (1.5 if stated else 1)

    return max(channels, key=fit).channel
