"""The model file that `train` writes and `--model` reads: JSON, with nothing in it to run."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from graphmine.errors import GraphmineError
from graphmine.formats.files import replacing
from graphmine.formats.vectors import VectorSet
from graphmine.relational.paper_model import PaperModel
from graphmine.scoring.backend import Backend, Vectors, unit, usable
from graphmine.speakers.ranker import Ranker

FORMAT = 1
MAX_BYTES = 2**28
EVERYONE = ""  # The group of the SVM that is trained on all trials.
CLASSIFIERS: dict[str, Any] = {"graph": Ranker, "paper": PaperModel}


@dataclass(frozen=True, eq=False)
class Model:
    """What was learnt from the labelled vectors of one extractor."""

    dimensions: int
    checksum: str | None = None
    backend: Backend | None = None
    svms: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each method of `CLASSIFIERS`, the classifier of each group."""

    @property
    def ranker(self) -> Ranker | None:
        return self.svms.get("graph", {}).get(EVERYONE)

    def check(self, vector_set: VectorSet, source: Path) -> None:
        if (dimensions := vector_set.vectors.shape[1]) != self.dimensions:
            difference = f"has {dimensions} dimensions, not {self.dimensions}"
        elif len({self.checksum, vector_set.checksum} - {None}) > 1:
            difference = f"is from another embedder, {vector_set.embedder}"
        else:
            return
        raise GraphmineError(
            f"{source} {difference}. The vectors, the background, the cohort and the model must "
            "all come from one extractor."
        )

    def project(self, vector_set: VectorSet, source: Path) -> Vectors:
        """Apply LDA and WCCN, where the model has them. An unusable row stays unusable."""
        self.check(vector_set, source)
        if self.backend is None:
            return vector_set.vectors
        good = usable(vector_set.vectors)
        projected = np.zeros((len(good), self.backend.projection.shape[1]), np.float32)
        projected[good] = self.backend.transform(unit(vector_set.vectors[good]))
        return projected


def write_model(path: Path, model: Model) -> None:
    plain = {
        "graphmine_model": FORMAT,
        "dimensions": model.dimensions,
        "checksum": model.checksum,
        "svms": {
            method: {group: classifier.to_dict() for group, classifier in groups.items()}
            for method, groups in model.svms.items()
        },
        "backend": model.backend and model.backend.to_dict(),
    }
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(plain, indent=1, allow_nan=False), encoding="utf-8")


def read_model(path: Path) -> Model:
    if path.stat().st_size > MAX_BYTES:
        raise GraphmineError(f"{path} is larger than a model's limit of 256 MB.")
    try:
        plain = json.loads(path.read_bytes(), parse_float=_finite, parse_constant=_finite)
        if plain["graphmine_model"] != FORMAT:
            raise ValueError(f"this graphmine reads format {FORMAT}; a newer one may read it")
        backend = None if plain["backend"] is None else Backend.from_dict(plain["backend"])
        if backend and len(backend.mean) != plain["dimensions"]:
            raise ValueError("its projection does not fit its dimensions")
        svms = {
            method: {name: CLASSIFIERS[method].from_dict(one) for name, one in groups.items()}
            for method, groups in plain["svms"].items()
        }
        checksum = plain["checksum"] and str(plain["checksum"])
        return Model(int(plain["dimensions"]), checksum or None, backend, svms)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as e:
        raise GraphmineError(
            f"{path} is not a model from `graphmine train backend` or `train svm`, or is damaged "
            f"({type(e).__name__}: {str(e)[:100]}). A TV model goes to --embedder."
        ) from e


def _finite(text: str) -> float:
    if not abs(number := float(text)) < 1e30:
        raise ValueError(f"it holds the number {text}")
    return number
