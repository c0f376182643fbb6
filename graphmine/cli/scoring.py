"""Commands that score trials and measure errors."""

import json
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from graphmine.cli.output import Format, progress, say, show
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback

app = typer.Typer()


class Method(StrEnum):
    graph = "graph"
    paper = "paper"
    snorm = "snorm"
    cosine = "cosine"
    mcs = "mcs"
    hybrid = "hybrid"
    gmm = "gmm"
    vq = "vq"


class Pairing(StrEnum):
    anchored = "anchored"
    free = "free"


class Task(StrEnum):
    mining = "mining"
    recognition = "recognition"


Background = Annotated[
    Path | None, typer.Option(help="More vectors for the graph, with no labels.")
]
Cohort = Annotated[
    Path | None, typer.Option(help="Vectors for centring and S-norm. Default: the graph's.")
]
PairingOption = Annotated[
    Pairing | None,
    typer.Option(help="Pair words of one background codebook (default), or any, as in the paper."),
]
SizeOption = Annotated[int | None, typer.Option(min=1, help="Codewords or Gaussians. Default: 64.")]
Groups = Annotated[
    Path | None, typer.Option(help="Each utterance's group, such as gender, for an SVM each.")
]
GroupColumn = Annotated[
    str | None, typer.Option(help="The column of --groups, if not group, gender or sex.")
]


def protect(inputs: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """Refuse, before any work, an output that would take the place of another file of the job."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in taken or path.is_dir():
            raise GraphmineError(f"{path} is a folder or is in use here. Name another output.")
        taken.add(path.resolve())


def _refuse_options(method: Method, **options: object) -> None:
    if given := [name for name, value in options.items() if value]:
        raise GraphmineError(f"--method {method} takes no --{given[0]}. Leave it out.")


@app.command()
def score(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="VECTORS|AUDIO", help=".npz, .npy, .ark or .scp; or a folder of recordings."
        ),
    ],
    trials: Annotated[
        Path, typer.Argument(metavar="TRIALS", help="In Kaldi's, VoxCeleb's or NIST's form.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The score file to write.")],
    method: Annotated[
        Method,
        typer.Option(
            help="graph and paper give log-likelihood ratios. "
            "mcs, hybrid, gmm and vq take AUDIO, and recordings as --cohort."
        ),
    ] = Method.graph,
    task: Annotated[
        Task,
        typer.Option(help="Put all VECTORS in the graph, or each trial alone in the background's."),
    ] = Task.mining,
    background: Background = None,
    cohort: Cohort = None,
    enrol: Annotated[
        Path | None, typer.Option(help="Lines `model utterance...`, for models of several.")
    ] = None,
    groups: Groups = None,
    group_column: GroupColumn = None,
    features: Annotated[
        Path | None, typer.Option(help="Save what the SVM saw, as .csv or .npz.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="A file from `train backend` or `train svm`.")
    ] = None,
    pairing: PairingOption = None,
    size: SizeOption = None,
) -> None:
    """Write `enrol test score` for each trial, in the list's order. Needs no database."""
    from graphmine.formats.scores import write_features, write_scores
    from graphmine.formats.trials import read_trials

    protect([source, trials, background, cohort, enrol, groups, model], [output, features])
    listed = read_trials(trials)
    if method not in (Method.mcs, Method.hybrid):
        _refuse_options(method, pairing=pairing)
    if method in (Method.mcs, Method.hybrid, Method.gmm, Method.vq):
        from graphmine.codebook.systems import SIZE, system_for
        from graphmine.matching import score_audio

        _refuse_options(method, task=task is Task.recognition, background=background, enrol=enrol)
        _refuse_options(method, groups=groups or group_column, features=features, model=model)
        system = system_for(method, pairing is not Pairing.free, size or SIZE)
        scores = score_audio(source, listed, system, cohort, Feedback(say, progress))
    else:
        from graphmine.verification import Options, score_trials

        _refuse_options(method, size=size)
        options = Options(
            task, background, cohort, enrol, groups, group_column, model, bool(features)
        )
        scores, seen = score_trials(source, listed, method, options, say)
        if features:
            write_features(features, listed, seen)
    write_scores(output, listed.enrol, listed.test, scores)
    say(f"Wrote {output}. Trials: {len(listed):,}. Method: {method}.")


@app.command()
def evaluate(
    results: Annotated[
        Path, typer.Argument(metavar="SCORES|SPEAKERS", help="From `score` or `cluster`.")
    ],
    answers: Annotated[
        Path,
        typer.Argument(metavar="TRIALS|TRUTH", help="Trials with answers, or `utterance,speaker`."),
    ],
    det: Annotated[Path | None, typer.Option(help="Draw a DET plot: .png, .svg or .pdf.")] = None,
    prior: Annotated[float, typer.Option(help="The prior of a target, for min_dcf.")] = 0.01,
    format: Format = Format.table,
) -> None:
    """Measure scores (EER in percent, minDCF, Cllr) or speakers (B-cubed and pairwise F)."""
    import pandas as pd

    from graphmine.evaluation import evaluate_scores, evaluate_speakers, holds_speakers

    protect([results, answers], [det])
    if not holds_speakers(results):
        figures = evaluate_scores(results, answers, prior, det)
    elif det:
        raise GraphmineError(f"A DET plot needs lines `enrol test score`, which {results} lacks.")
    else:
        figures = evaluate_speakers(results, answers, say)
    if format is Format.json:
        print(json.dumps(figures))
    elif format is Format.csv:
        show(pd.DataFrame([figures]), format)
    else:
        values = pd.Series(figures.values(), dtype=object)
        show(pd.DataFrame({"measure": list(figures), "value": values}))
