"""Compare recordings by their codebooks: score a list of trials, or match two files."""

from collections import defaultdict
from collections.abc import Iterable
from math import ceil
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from graphmine.audio.decoding import Sound, UnusableAudioError
from graphmine.audio.sources import Source, find_sources
from graphmine.audio.speech import find_voices, long_enough, speech_pieces
from graphmine.codebook.cepstra import FRAMES_A_SECOND, MFCC
from graphmine.codebook.fusion import fuse
from graphmine.codebook.graphs import CodebookGraph
from graphmine.codebook.systems import GraphSystem, System, score_pairs
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback, counted
from graphmine.formats.scores import read_scores, write_scores
from graphmine.formats.trials import Trials
from graphmine.formats.vectors import is_vector_file

_MOST_SECONDS = 600  # Of a longer voice, frames are taken at even steps.
_MOST_COHORT = 100  # Files. Every utterance is scored against each voice in them.
_FEWEST_COHORT = 20


class Side(NamedTuple):
    """A file, and the channel (from 1) if the id gives one."""

    source: Source
    channel: int | None


class _Models:
    """The model of each channel that has speech of its own. A file is read once."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._known: dict[Path, dict[int, Any]] = {}

    def voices(self, source: Source) -> dict[int, Any]:
        if source.path not in self._known:
            sound = Sound(source.path)
            voices = long_enough(find_voices(sound))
            pieces: list[list] = [[] for _ in voices]
            for index, piece in speech_pieces(sound, voices, MFCC.sample_rate):
                step = ceil(voices[index].seconds / _MOST_SECONDS)
                pieces[index].append(MFCC(piece)[::step].copy())
            self._known[source.path] = {
                voice.channel: self._system.model(own)
                for voice, own in zip(voices, pieces, strict=True)
                if sum(map(len, own)) >= self._system.fewest_frames
            }
        if not self._known[source.path]:
            seconds = self._system.fewest_frames / FRAMES_A_SECOND
            raise UnusableAudioError(f"too short: this --size needs {seconds:.1f} s of speech")
        return self._known[source.path]

    def one(self, side: Side) -> Any:
        name = side.source.name
        try:
            voices = self.voices(side.source)
        except UnusableAudioError as error:
            raise GraphmineError(f"{name}: {error}") from error
        if side.channel is None and len(voices) == 1:
            return next(iter(voices.values()))
        if side.channel not in voices:
            choices = " or ".join(f"{name}#{channel}" for channel in voices)
            problem = f"no speech on channel {side.channel}" if side.channel else "several voices"
            raise GraphmineError(f"{name} has {problem}. Name {choices}.")
        return voices[side.channel]


def score_audio(
    audio: Path, trials: Trials, system: System, cohort: Path | None, feedback: Feedback
) -> NDArray[np.float64]:
    """Score each trial. The anchored methods are S-normed against AUDIO if there is no cohort."""
    sources, models = _recordings(audio), _Models(system)
    sides, numbers = _sides(trials, sources, audio)
    normalised = cohort or (isinstance(system, GraphSystem) and system.anchored)
    members = (_recordings(cohort) if cohort else sources) if normalised else []
    # The matrices are too small for threads to help.
    with threadpool_limits(1):
        made = []
        for number, side in enumerate(feedback.progress(sides, "Reading", len(sides))):
            try:
                made.append(models.one(side))
            except GraphmineError as error:
                trial = int((numbers == number).any(axis=1).argmax())
                raise trials.error(trial, str(error)) from error
        others = _cohort(members, models, feedback)
        if normalised and len(others) < _FEWEST_COHORT:
            few = f"{cohort or audio} has {counted(len(others), 'voice')}, and S-norm needs"
            if cohort:
                raise GraphmineError(f"{few} {_FEWEST_COHORT}. Give a larger --cohort.")
            feedback.say(f"{few} {_FEWEST_COHORT}: the scores are raw. Give --cohort for more.")
            others = []
        pairs, pair_of = np.unique(numbers, axis=0, return_inverse=True)
        return score_pairs(system.score, made, pairs, others, feedback.progress)[pair_of]


def read_graph(name: str, system: GraphSystem) -> CodebookGraph:
    """The codebook graph of a file, or of one channel of it, named as FILE#2."""
    file, channel = (name, None) if Path(name).exists() else _split(name)
    if not Path(file).is_file():
        raise GraphmineError(f"{name} is not a file. Give a recording, or its channel as FILE#2.")
    return _Models(system).one(Side(Source(Path(file), file), channel))


def fuse_files(paths: list[Path], method: str, output: Path) -> int:
    """Fuse files that score the same trials, in the first one's order. Returns their number."""
    if len(paths) < 2:
        raise GraphmineError("Fusion needs two score files or more.")
    files = [read_scores(path) for path in paths]
    for path, scores in zip(paths[1:], files[1:], strict=True):
        if odd := min(scores.keys() ^ files[0].keys(), default=None):
            raise GraphmineError(
                f"Only one of {paths[0]} and {path} has the trial {odd[0]!r} {odd[1]!r}. "
                "Score the same list with each method."
            )
    enrol, test = zip(*files[0], strict=True)
    table = np.array([[scores[trial] for trial in files[0]] for scores in files])
    write_scores(output, enrol, test, fuse(table, enrol, test, method))
    return len(enrol)


def _recordings(path: Path) -> list[Source]:
    if path.is_file() and is_vector_file(path):
        raise GraphmineError(
            f"This method needs recordings, and {path} has vectors. Give a folder."
        )
    if not (sources := find_sources([path])):
        raise GraphmineError(f"There is no recording in {path}.")
    return sources


def _sides(trials: Trials, sources: list[Source], audio: Path) -> tuple[list[Side], NDArray]:
    """Return the distinct sides, and each trial's two numbers among them."""
    by_stem = defaultdict(list)
    for source in sources:
        by_stem[source.name.removesuffix(PurePosixPath(source.name).suffix)].append(source)
    files = {stem: found[0] for stem, found in by_stem.items() if len(found) == 1}
    files |= {source.name: source for source in sources}
    sides: dict[Side, int] = {}
    numbers = np.empty((len(trials), 2), np.intp)
    for trial, names in enumerate(zip(trials.enrol, trials.test, strict=True)):
        for place, name in enumerate(names):
            file, channel = (name, None) if name in files else _split(name)
            if file not in files:
                raise trials.error(
                    trial,
                    f"{name!r} is not one recording in {audio}. "
                    f"An id is a path below that folder, such as {sources[0].name!r}.",
                )
            numbers[trial, place] = sides.setdefault(Side(files[file], channel), len(sides))
    return list(sides), numbers


def _split(name: str) -> tuple[str, int | None]:
    """Part `a.wav#2`, or NIST's `a:b`, into the file and the channel."""
    file, _, number = name.rpartition("#")
    if file and number.isdecimal():
        return file, int(number)
    file, _, letter = name.rpartition(":")
    return (file, "ab".index(letter.lower()) + 1) if letter in tuple("abAB") else (name, None)


def _cohort(sources: list[Source], models: _Models, feedback: Feedback) -> list[Any]:
    count = min(len(sources), _MOST_COHORT)
    chosen: Iterable[Source] = [sources[n * len(sources) // count] for n in range(count)]
    cohort: list[Any] = []
    for source in feedback.progress(chosen, "Reading the cohort", count):
        try:
            cohort.extend(models.voices(source).values())
        except UnusableAudioError as error:
            feedback.say(f"Left out of the cohort: {source.name}: {error}")
    return cohort
