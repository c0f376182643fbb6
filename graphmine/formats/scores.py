"""Score files: lines `enrol test score`."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from graphmine.formats.files import replacing
from graphmine.formats.lists import Listing, read_listing
from graphmine.formats.tables import write_csv
from graphmine.formats.trials import CHANNEL, SIDES, Trials, sides_of

Scores = dict[tuple[str, str], float]

_FIELDS = {**SIDES, "score": ("score", "llr", "scores")}
_NEEDS_QUOTES = re.compile(r'[\s",;|]')


def write_scores(path: Path, enrol: Sequence[str], test: Sequence[str], scores: NDArray) -> None:
    """An id that holds a space or another separator is put in double quotes."""
    quoted = {name: _quoted(name) for name in {*enrol, *test}}
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.writelines(
            f"{quoted[a]} {quoted[b]} {score:.6f}\n"
            for a, b, score in zip(enrol, test, scores.tolist(), strict=True)
        )


def write_features(path: Path, trials: Trials, features: dict[str, NDArray]) -> None:
    """Write a row for each trial: as arrays where the name ends in .npz, and else as CSV."""
    if path.suffix.lower() != ".npz":
        write_csv(pd.DataFrame({"enrol": trials.enrol, "test": trials.test, **features}), path)
        return
    table = np.column_stack(list(features.values()))
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, enrol=trials.enrol, test=trials.test, names=list(features), features=table)


def read_scores(path: Path) -> Scores:
    """Read each pair's score, in the file's order. VoxCeleb's `score enrol test` is read too."""
    listing = read_listing(path, _FIELDS, CHANNEL)
    places = listing.header or _guess_places(listing)
    cells = listing.column(places["score"], "score")
    scores: Scores = {}
    for row, pair in enumerate(zip(*sides_of(listing, places), strict=True)):
        score = _number(cells[row])
        if not math.isfinite(score):
            raise listing.error(row, f"{cells[row]!r} is not a finite score such as -1.25")
        if not math.isclose(scores.setdefault(pair, score), score, abs_tol=1e-4):
            raise listing.error(row, f"{pair[0]!r} and {pair[1]!r} have another score above")
    return scores


def scores_for(trials: Trials, scores: Scores, source: Path) -> NDArray[np.float64]:
    """Each trial's score, found by its two ids."""
    values = np.empty(len(trials))
    for trial, pair in enumerate(zip(trials.enrol, trials.test, strict=True)):
        score = scores.get(pair if pair in scores else (pair[1], pair[0]))
        if score is None:
            raise trials.error(
                trial, f"{source} has no score for {pair[0]!r} and {pair[1]!r}. Score this list."
            )
        values[trial] = score
    return values


def _guess_places(listing: Listing) -> dict[str, int]:
    listing.width("`enrol test score`", 3)

    def likeness(place: int) -> tuple[int, int]:
        """Ids can be numbers too, but whole ones."""
        cells = [row[place] for _, row in listing.rows[:1000]]
        numbers = [cell for cell in cells if not math.isnan(_number(cell))]
        return sum(not cell.isdigit() for cell in numbers), len(numbers)

    order = ("score", "enrol", "test") if likeness(0) > likeness(2) else ("enrol", "test", "score")
    return {field: place for place, field in enumerate(order)}


def _number(cell: str) -> float:
    """A comma is a decimal comma: no score has thousands. Python would read `12_3` as 123."""
    try:
        return float(cell.replace(",", ".").replace("−", "-").replace("_", "?"))
    except ValueError:
        return math.nan


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name
