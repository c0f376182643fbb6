"""Fit LDA and WCCN, and the SVMs, to a user's labelled vectors."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmine.errors import GraphmineError
from graphmine.feedback import some
from graphmine.formats.lists import read_labels
from graphmine.formats.models import EVERYONE, Model, read_model
from graphmine.formats.vectors import read_vectors
from graphmine.relational.paper_model import TASKS, Examples, PaperModel, draw_examples, splits
from graphmine.scoring.backend import Backend, Vectors, unit, usable
from graphmine.speakers.ranker import Ranker
from graphmine.verification import Options, Say, read_others

ROUNDS = 8
LEAST_SPEAKERS = 10


class Labelled(NamedTuple):
    ids: list[str]
    vectors: Vectors
    speakers: NDArray[np.str_]


def train_backend(source: Path, labels: Path, dimensions: int | None, say: Say) -> Model:
    model, labelled = _read(source, labels, None, say)
    return replace(model, backend=Backend.fit(labelled.vectors, labelled.speakers, dimensions))


def train_svms(source: Path, labels: Path, methods: list[str], options: Options, say: Say) -> Model:
    """Add each method's SVMs to `options.model`: one for all trials, and one for each group."""
    model, (ids, vectors, speakers) = _read(source, labels, options.model, say)
    if (repeated := _repeated(speakers)) < LEAST_SPEAKERS:
        raise GraphmineError(
            f"An SVM needs {LEAST_SPEAKERS} speakers with two utterances or more, and {labels} has "
            f"{repeated}. Label more, or score with no --model."
        )
    known = options.read_groups()
    groups = np.array([known.get(name, EVERYONE) for name in ids])
    members = {group: groups == group for group in sorted(set(groups.tolist()) - {EVERYONE})}
    if options.groups and not members:
        raise GraphmineError(f"{options.groups} gives no labelled utterance a group.")
    if few := [g for g, rows in members.items() if _repeated(speakers[rows]) < LEAST_SPEAKERS]:
        say(f"Too few speakers for an SVM of their own: {some(few)}.")
    members = {g: rows for g, rows in members.items() if g not in few}
    members[EVERYONE] = np.ones(len(ids), bool)

    svms: dict[str, dict[str, Any]] = dict(model.svms)
    if "paper" in methods:
        say("Training the paper's SVMs.")
        plain = replace(model, backend=None)
        background = read_others(options.background, plain, say)
        cohort = read_others(options.cohort, plain, say)
        examples = paper_examples(vectors, speakers, model.backend, background, cohort)
        svms["paper"] = {
            group: PaperModel.fit(
                {task: e.take(rows[e.rows].all(axis=1)) for task, e in examples.items()}, speakers
            )
            for group, rows in members.items()
        }
    if "graph" in methods:
        say("Training the graph method's SVMs.")
        if options.background or options.cohort:
            say("They are trained on the labelled vectors alone, with no background or cohort.")
        rows = np.arange(len(ids))
        if model.backend:
            backend = model.backend
            if _was_fitted_on(backend, vectors):
                rows, outside, _ = next(splits(speakers, 1, np.random.default_rng(0)))
                backend = _refitted(backend, vectors[outside], speakers[outside])
            vectors = backend.transform(vectors)
        svms["graph"] = {
            group: Ranker.train(vectors[rows[inside[rows]]], speakers[rows[inside[rows]]])
            for group, inside in members.items()
        }
    return replace(model, svms=svms)


def paper_examples(
    vectors: Vectors,
    speakers: NDArray,
    backend: Backend | None = None,
    background: Vectors | None = None,
    cohort: Vectors | None = None,
    rounds: int = ROUNDS,
) -> dict[str, Examples]:
    """Trials of both tasks from collections of several shapes, drawn from unit vectors."""
    rng = np.random.default_rng(0)
    refit = backend is not None and _was_fitted_on(backend, vectors)
    parts = []
    for split in splits(speakers, rounds, rng):
        space = backend
        if backend and refit:
            space = _refitted(backend, vectors[split.outside], speakers[split.outside])
        own, *others = (
            space.transform(unit(rows)) if space and rows is not None else rows
            for rows in (vectors, background, cohort)
        )
        parts.append(draw_examples(np.asarray(own), speakers, split, rng, *others))
    return {task: Examples.join([part[task] for part in parts]) for task in TASKS}


def _read(source: Path, labels: Path, earlier: Path | None, say: Say) -> tuple[Model, Labelled]:
    vector_set, known = read_vectors(source), read_labels(labels)
    ids, vectors = vector_set.ids, vector_set.vectors
    model = read_model(earlier) if earlier else Model(vectors.shape[1], vector_set.checksum)
    model.check(vector_set, source)
    speakers = np.array([known.get(name, "") for name in ids])
    labelled, good = speakers != "", usable(vectors)
    if not (labelled & good).any():
        raise GraphmineError(
            f"{labels} labels no usable vector. It has {some(list(known), 3)}, "
            f"and {source} has {some(ids, 3)}."
        )
    for reason, out in (("having no label", ~labelled), ("being all zero or not finite", ~good)):
        if out.any():
            say(f"Left out, {reason}: {some([ids[row] for row in np.flatnonzero(out)])}.")
    if spare := sorted(known.keys() - set(ids)):
        say(f"Labels with no vector: {some(spare)}.")
    rows = np.flatnonzero(labelled & good)
    say(f"Training on {len(rows):,} utterances of {len(set(speakers[rows])):,} speakers.")
    return model, Labelled([ids[row] for row in rows], unit(vectors[rows]), speakers[rows])


def _repeated(speakers: NDArray) -> int:
    return int(np.sum(np.unique(speakers, return_counts=True)[1] > 1))


def _was_fitted_on(backend: Backend, vectors: Vectors) -> bool:
    """LDA parts its own speakers too well, and an SVM trained on them would be too sure."""
    return np.allclose(backend.mean, vectors.mean(axis=0, dtype=np.float64), atol=1e-6)


def _refitted(backend: Backend, vectors: Vectors, speakers: NDArray) -> Backend:
    size, kept = backend.projection.shape
    return Backend.fit(vectors, speakers, kept if kept < min(size, len(set(speakers))) else None)
