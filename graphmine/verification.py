"""Score a list of trials from files of vectors."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from graphmine.errors import GraphmineError
from graphmine.feedback import some
from graphmine.formats.lists import GROUP, read_enrolment, read_labels
from graphmine.formats.models import EVERYONE, Model, read_model
from graphmine.formats.trials import Trials, spellings
from graphmine.formats.vectors import read_vectors
from graphmine.relational.paper import paper_features
from graphmine.relational.paper_model import PaperModel
from graphmine.scoring.backend import Vectors, unit, usable
from graphmine.scoring.comparison import Comparison
from graphmine.scoring.normalisation import is_among
from graphmine.speakers.ranker import Ranker

Say = Callable[[str], None]

_PAIRWISE = {"cosine": Comparison.cosine, "snorm": Comparison.snorm}
_ALONE_AT_ONCE = 500_000


@dataclass(frozen=True)
class Options:
    task: str = "mining"
    background: Path | None = None
    cohort: Path | None = None
    enrol: Path | None = None
    groups: Path | None = None
    group_column: str | None = None
    model: Path | None = None
    keep_features: bool = False

    def read_groups(self) -> dict[str, str]:
        names = (self.group_column,) if self.group_column else GROUP
        return read_labels(self.groups, names) if self.groups else {}


class Scored(NamedTuple):
    scores: NDArray[np.float64]
    features: dict[str, NDArray]


class _Nodes(NamedTuple):
    """The utterances, then the models that are made of several, and each trial's two rows."""

    vectors: Vectors
    names: list[str]
    groups: list[str]
    sides: NDArray[np.intp]


def score_trials(source: Path, trials: Trials, method: str, options: Options, say: Say) -> Scored:
    """Score by `graph`, `paper`, `snorm` or `cosine`. A trial with an unusable vector gets 0."""
    _check(method, options)
    vector_set = read_vectors(source)
    own = Model(vector_set.vectors.shape[1], vector_set.checksum)
    model = read_model(options.model) if options.model else own
    vectors = model.project(vector_set, source)
    model = replace(model, checksum=own.checksum or model.checksum)
    background, cohort = (read_others(p, model, say) for p in (options.background, options.cohort))
    nodes = _nodes(vector_set.ids, vectors, trials, source, options)

    good = usable(nodes.vectors)
    scorable = good[nodes.sides].all(axis=0)
    if not good.all():
        unusable = some([nodes.names[row] for row in np.flatnonzero(~good)])
        say(f"Left out, being all zero or not finite: {unusable}. Their trials score 0.")
    if not scorable.any():
        raise GraphmineError("No trial has two usable vectors.")
    # A pair is scored once, in one order, however often and whichever way the list has it.
    low, high = np.sort(nodes.sides[:, scorable], axis=0)
    keys, pair_of = np.unique(low * len(good) + high, return_inverse=True)
    pairs = np.array(np.divmod(keys, len(good)))
    if method == "graph" and cohort is not None:
        say("The graph method normalises against its graph, so the cohort joins the background.")
        background, cohort = _joined(background, cohort), None
    comparison = _comparison(nodes.vectors, good, pairs, options.task, background, cohort, say)

    features: dict[str, NDArray] = {}
    if method in _PAIRWISE:
        scores: NDArray = _PAIRWISE[method](comparison)
    else:
        first, second = np.array(nodes.groups)[pairs]
        groups = np.where(first == second, first, EVERYONE)
        classifiers = _classifiers(method, model, comparison, set(groups.tolist()), options, say)
        scores, features = _classify(method, classifiers, comparison, groups)

    def by_trial(values: NDArray) -> NDArray:
        spread = np.zeros(len(trials), values.dtype)
        spread[scorable] = values[pair_of]
        return spread

    kept = {name: by_trial(values) for name, values in features.items() if options.keep_features}
    return Scored(by_trial(scores), kept)


def read_others(path: Path | None, model: Model, say: Say) -> Vectors | None:
    """Read the usable vectors of a background or cohort, in the model's space."""
    if path is None:
        return None
    vector_set = read_vectors(path)
    vectors = model.project(vector_set, path)
    good = usable(vectors)
    if good.sum() < 2:
        raise GraphmineError(f"{path} has fewer than two usable vectors. Give some hundreds.")
    if not good.all():
        unusable = some([vector_set.ids[row] for row in np.flatnonzero(~good)])
        say(f"Left out of {path}, being all zero or not finite: {unusable}.")
    return vectors[good]


def _check(method: str, options: Options) -> None:
    if method in _PAIRWISE and (options.groups or options.keep_features):
        raise GraphmineError(
            f"--method {method} has no SVM, so it takes neither --groups nor --features."
        )
    stand_in = options.cohort and method in _PAIRWISE
    if options.task == "recognition" and not (options.background or stand_in):
        raise GraphmineError(
            "--task recognition puts each trial into a graph of other speakers. "
            "Give their vectors with --background."
        )


def _nodes(
    ids: list[str], vectors: Vectors, trials: Trials, source: Path, options: Options
) -> _Nodes:
    rows = {name: row for row, name in enumerate(ids)}
    labels = options.read_groups()
    if labels and labels.keys().isdisjoint(ids):
        raise GraphmineError(
            f"No id of {options.groups}, such as {some(list(labels), 3)}, is in {source}."
        )
    names, groups = list(ids), [labels.get(name, EVERYONE) for name in ids]
    models, means = {}, []
    for name, members in (read_enrolment(options.enrol) if options.enrol else {}).items():
        if missing := [member for member in members if member not in rows]:
            raise GraphmineError(
                f"{options.enrol}: the model {name!r} needs {some(missing)}, which {source} lacks."
            )
        chosen = np.unique([rows[member] for member in members])
        good = chosen[usable(vectors[chosen])]
        if len(good) < 2:
            models[name] = (good if len(good) else chosen)[0]
            continue
        models[name] = len(names)
        names.append(name)
        means.append(unit(vectors[good]).mean(axis=0))
        shared = {groups[row] for row in good}
        groups.append(labels.get(name) or (shared.pop() if len(shared) == 1 else EVERYONE))

    def row_of(name: str, trial: int) -> int:
        for spelling in (normalize("NFC", name), normalize("NFD", name), *spellings(name)):
            if spelling in rows or spelling in models:
                return rows[spelling] if spelling in rows else models[spelling]
        voices = [other for other in ids if other.rpartition("#")[0] == name]
        way_on = (
            f"That file has several voices: name one of {some(voices)}."
            if voices
            else f"Its ids look like {ids[0]!r}; models of several utterances need --enrol."
        )
        raise trials.error(trial, f"{source} has no vector for {name!r}. {way_on}")

    sides = [
        [known[name] if name in known else row_of(name, trial) for trial, name in enumerate(side)]
        for side, known in ((trials.enrol, rows | models), (trials.test, rows))
    ]
    return _Nodes(np.vstack([vectors, *means]), names, groups, np.array(sides, np.intp))


def _joined(vectors: Vectors | None, more: Vectors | None) -> Vectors:
    """Add the rows that are not there yet: a copy would be its original's nearest neighbour."""
    if vectors is None or more is None:
        return np.asarray(more if vectors is None else vectors)
    return np.vstack([vectors, more[~is_among(more, vectors)]])


def _comparison(
    vectors: Vectors,
    good: NDArray[np.bool_],
    pairs: NDArray[np.intp],
    task: str,
    background: Vectors | None,
    cohort: Vectors | None,
    say: Say,
) -> Comparison:
    kept = np.flatnonzero(good) if task == "mining" else np.unique(pairs)
    first, second = np.searchsorted(kept, pairs)
    if task == "mining":
        graph = _joined(vectors[kept], background)
        say(f"Task: mining. Scores depend on all {len(graph):,} vectors, not on the other trials.")
        return Comparison(graph, first, second, None, cohort)
    background = _joined(None, cohort if background is None else background)
    say(f"Task: recognition. Each trial stands alone with {len(background):,} background vectors.")
    if inside := is_among(vectors[kept], background).sum():
        say(f"{inside:,} of the trials' vectors are in the background, which is meant for others.")
    return Comparison(vectors[kept], first, second, background, cohort)


def _classifiers(
    method: str, model: Model, comparison: Comparison, groups: set[str], options: Options, say: Say
) -> dict[str, Any]:
    trained = dict(model.svms.get(method, {}))
    if options.groups and (lacking := sorted(groups - trained.keys() - {EVERYONE})):
        say(
            f"The general SVM scores {some(lacking)}. For an SVM each, run `graphmine train svm "
            "--groups` and give its file to --model."
        )
    if EVERYONE not in trained:
        nodes = len(comparison.graph)
        trained[EVERYONE] = PaperModel.packaged(nodes) if method == "paper" else Ranker.packaged()
        if options.model:
            say(f"{options.model} has no SVM for --method {method}, so the packaged one is used.")
    return trained


def _classify(
    method: str, classifiers: dict[str, Any], comparison: Comparison, groups: NDArray
) -> tuple[NDArray, dict[str, NDArray]]:
    """All groups share one graph and its features, and differ in the last SVM."""
    general = classifiers[EVERYONE]
    features = paper_features(comparison) if method == "paper" else _ranked(general, comparison)
    svm = getattr(general, comparison.task)
    scores = svm.score(features)
    for group in classifiers.keys() - {EVERYONE}:
        inside = groups == group
        scores[inside] = getattr(classifiers[group], comparison.task).score(features[inside])
    return scores, dict(zip(svm.names, features.T, strict=True))


def _ranked(ranker: Any, comparison: Comparison) -> Vectors:
    vectors, first, second = comparison.vectors, comparison.first, comparison.second
    if comparison.background is None:
        return ranker.features(vectors, first, second)
    runs = [slice(at, at + _ALONE_AT_ONCE) for at in range(0, len(first), _ALONE_AT_ONCE)]
    background = comparison.background
    return np.vstack(
        [ranker.features_alone(background, vectors[first[r]], vectors[second[r]]) for r in runs]
    )
