"""Speaker numbers that last from one run to the next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

NOBODY = 0


class Identities(NamedTuple):
    speakers: NDArray[np.int64]
    """A number for each utterance."""
    successors: dict[int, int]
    """For each earlier speaker who is no more, the one who has most of their utterances."""


def lasting_identities(
    labels: NDArray, earlier: NDArray, next_number: int, holders: Sequence[int] = ()
) -> Identities:
    """Number the clusters after the `earlier` speakers of the same utterances.

    The largest overlaps are matched first, and the older number wins a tie. Clusters that are
    left take new numbers, the largest first. A label of -1 gives NOBODY. The rows in `holders`
    outweigh all others, so that a number stays with the utterances that were named under it.
    """
    rows = pd.DataFrame({"label": labels, "earlier": earlier, "row": np.arange(len(labels))})
    rows["weight"] = np.where(rows["row"].isin(holders), len(labels), 1)
    rows = rows[rows["label"] >= 0]
    overlaps = _by_size(rows[rows["earlier"] != NOBODY], ["earlier", "label"])
    numbers = np.full(labels.max(initial=-1) + 2, NOBODY, np.int64)  # The last is for label -1.
    kept: set[int] = set()
    heirs: dict[int, int] = {}
    for speaker, label in zip(overlaps["earlier"].tolist(), overlaps["label"], strict=True):
        heirs.setdefault(speaker, label)
        if speaker not in kept and numbers[label] == NOBODY:
            numbers[label] = speaker
            kept.add(speaker)
    clusters = _by_size(rows, ["label"])["label"].to_numpy()
    new = clusters[numbers[clusters] == NOBODY]
    numbers[new] = next_number + np.arange(len(new))
    successors = {old: int(numbers[label]) for old, label in heirs.items() if old not in kept}
    return Identities(numbers[labels], successors)


def _by_size(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Group the rows, and sort the groups in an order that the labels' values do not affect."""
    groups = rows.groupby(keys).agg(size=("weight", "sum"), min=("row", "min")).reset_index()
    ties = [*keys[:-1], "min"]
    return groups.sort_values(["size", *ties], ascending=[False] + [True] * len(ties))
