"""Test Karam et al.'s claim: that relational features beat the S-normed TV score.

    python -m benchmarks.paper_claim SHARED [--det PLOT]

As in the paper, LDA, WCCN and the SVMs are trained on other speakers, who are also recognition's
background. Errors are measured on the `eval` speakers.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.sets import load_set
from graphmine.relational.paper import BINARY, NAMES, PATHS, WEIGHTED, paper_features
from graphmine.relational.paper_model import Examples, PaperModel
from graphmine.relational.svm import LinearSvm
from graphmine.report.det import plot_det
from graphmine.scoring.backend import Backend, unit
from graphmine.scoring.comparison import Comparison
from graphmine.scoring.measures import cllr, eer, min_cllr, min_dcf
from graphmine.scoring.trials import draw_pairs
from graphmine.supervision import paper_examples

FAMILIES = {
    "binary (36)": lambda feature, graph: feature in BINARY,
    "weighted (90)": lambda feature, graph: feature in WEIGHTED,
    "paths (9)": lambda feature, graph: feature in PATHS,
    "kNN, K up to 20 (24)": lambda feature, graph: graph in ("k5", "k10", "k20"),
    "kNN, K from 50 (48)": lambda feature, graph: graph[:1] == "k" and int(graph[1:]) >= 50,
    "epsilon neighbourhoods (54)": lambda feature, graph: graph.startswith("above"),
}


def errors(scores: NDArray, is_target: NDArray) -> str:
    return f"{eer(scores, is_target):.2f} / {min_dcf(scores, is_target):.3f}"


def with_family(family: str, examples: Examples, c: float, features: NDArray) -> NDArray:
    """Score by an SVM that sees the TV score and one family of features."""
    kept = [FAMILIES[family](*name.partition("@")[::2]) or name == "tv_score" for name in NAMES]
    names = np.array(NAMES)[kept].tolist()
    svm = LinearSvm.fit(examples.features[:, kept], examples.is_target, names, cs=[c])
    return svm.score(features[:, kept])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--det", type=Path)
    arguments = parser.parse_args()
    train = load_set(arguments.shared, "phone", "train")
    labelled = unit(train.vectors)
    backend = Backend.fit(labelled, train.speakers)
    examples = paper_examples(labelled, train.speakers, backend)
    trained, packaged = PaperModel.fit(examples, train.speakers), PaperModel.packaged()
    print(f"C: mining {trained.mining.c}, recognition {trained.recognition.c}")

    panels = {}
    for name in ("phone", "phone_tail"):
        test = load_set(arguments.shared, name, "eval")
        first, second, is_target = draw_pairs(test.speakers, others=100_000)
        # Same-speaker pairs from one session are easy, and are most of them.
        across = ~is_target | (test.sessions[first] != test.sessions[second])
        projected = backend.transform(unit(test.vectors))
        for task, background in (("mining", None), ("recognition", labelled)):
            plain = paper_features(Comparison(test.vectors, first, second, background))
            others = None if background is None else backend.transform(background)
            full = paper_features(Comparison(projected, first, second, others))
            svm = getattr(trained, task)
            curves = {
                "S-norm": plain[:, -1],
                "features, packaged SVM": getattr(packaged, task).score(plain),
                "LDA, WCCN, S-norm": full[:, -1],
                "LDA, WCCN, features, trained SVM": svm.score(full),
            }
            panels[f"{name}, {task}"] = {n: (scores, is_target) for n, scores in curves.items()}
            print(f"\n{name}, {task}: {len(test)} utterances, {is_target.sum()} targets", end="")
            print(f" ({np.sum(across & is_target)} across sessions). EER % / minDCF")
            for system, scores in curves.items():
                line = f"  {system:34}{errors(scores, is_target)}"
                line += f"   across sessions {errors(scores[across], is_target[across])}"
                if "SVM" in system:
                    line += f"   Cllr {cllr(scores, is_target):.3f}"
                    line += f" (min {min_cllr(scores, is_target):.3f})"
                print(line)
            if name == "phone":
                for family in FAMILIES:
                    scores = with_family(family, examples[task], svm.c, full)
                    print(f"  TV score + {family:28}{errors(scores, is_target)}")
                alone = [min(e := eer(column, is_target), 100 - e) for column in full.T]
                best = [f"{NAMES[i]} {alone[i]:.2f}" for i in np.argsort(alone)[:4]]
                print(f"  Best alone: {', '.join(best)}", flush=True)
    if arguments.det:
        plot_det(arguments.det, panels)


if __name__ == "__main__":
    main()
