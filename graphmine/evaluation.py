"""Measure a file of scores or of speakers against the answers."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphmine.errors import GraphmineError
from graphmine.feedback import some
from graphmine.formats.lists import SPEAKER, UTTERANCE, read_labels, read_listing
from graphmine.formats.scores import read_scores, scores_for
from graphmine.formats.trials import SIDES, read_trials
from graphmine.scoring import measures

Figures = dict[str, float | int | None]


def holds_speakers(path: Path) -> bool:
    """A speakers file has that header, or Kaldi's two columns. Scores have three."""
    listing = read_listing(path, {"utterance": UTTERANCE, "label": SPEAKER}, only_top=True)
    if listing.header:
        return True
    scored = read_listing(path, SIDES, only_top=True).header
    return not scored and all(len(cells) <= 2 for _, cells in listing.rows)


def evaluate_scores(
    path: Path, answers: Path, prior: float = 0.01, plot: Path | None = None
) -> Figures:
    trials = read_trials(answers)
    if (is_target := trials.is_target) is None:
        raise GraphmineError(
            f"{answers} has no answers. Write `enrol test target|nontarget` or `1|0 enrol test`."
        )
    scores = scores_for(trials, read_scores(path), path)
    figures: Figures = {
        "trials": len(trials),
        "targets": int(is_target.sum()),
        "eer": measures.eer(scores, is_target),
        "min_dcf": measures.min_dcf(scores, is_target, prior),
        "prior": prior,
        "cllr": measures.cllr(scores, is_target),
        "min_cllr": measures.min_cllr(scores, is_target),
        "identification_error": measures.identification_error(scores, is_target, trials.test),
    }
    if plot:
        from graphmine.report.det import plot_det

        plot_det(plot, {"": {path.name: (scores, is_target)}})
    return figures


def evaluate_speakers(path: Path, answers: Path, say: Callable[[str], None]) -> Figures:
    """An utterance that was given no speaker, or no row, counts as a speaker of its own."""
    found = read_labels(path)
    truth = {name: speaker for name, speaker in read_labels(answers).items() if speaker}
    if truth.keys().isdisjoint(found):
        raise GraphmineError(
            f"{path} and {answers} share no labelled utterance. "
            f"The first has {some(list(found), 3)}; "
            f"the second has {some(list(truth), 3) or 'none'}."
        )
    if unknown := [name for name in found if name not in truth]:
        say(f"Left out, having no answer in {answers}: {some(unknown)}.")
    if absent := [name for name in truth if name not in found]:
        say(f"Not in {path}, and counted as a speaker each: {some(absent)}.")
    given = np.array([found.get(name, "") for name in truth])
    ours: NDArray = np.unique(given, return_inverse=True)[1]
    ours = np.where(given == "", -1 - np.arange(len(given)), ours)
    figures: Figures = {
        "utterances": len(truth),
        "unassigned": int(np.sum(given == "")),
        "speakers": len(set(given.tolist()) - {""}),
        "true_speakers": len(set(truth.values())),
    }
    for measure in (measures.b_cubed, measures.pairwise):
        agreement = measure(ours, list(truth.values()))._asdict()
        figures |= {f"{measure.__name__}_{name}": value for name, value in agreement.items()}
    return figures
