"""Commands that fit models to the user's own data."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from graphmine.cli.output import say
from graphmine.cli.scoring import Background, Cohort, GroupColumn, Groups, protect

app = typer.Typer(help="Fit a model to your own data.", no_args_is_help=True)

Vectors = Annotated[Path, typer.Argument(metavar="VECTORS", help=".npz, .npy, .ark or .scp.")]
Labels = Annotated[
    Path,
    typer.Argument(metavar="LABELS", help="A table with `utterance,speaker`, or Kaldi's utt2spk."),
]
Output = Annotated[Path, typer.Option("--output", "-o", help="The model file to write (JSON).")]


class Trained(StrEnum):
    both = "both"
    graph = "graph"
    paper = "paper"


@app.command()
def backend(
    source: Vectors,
    labels: Labels,
    output: Output,
    dimensions: Annotated[
        int | None,
        typer.Option(help="How many LDA keeps. Default: 200, or all with 200 speakers or fewer."),
    ] = None,
) -> None:
    """Fit LDA and WCCN to labelled vectors, for --model."""
    from graphmine.formats.models import write_model
    from graphmine.supervision import train_backend

    protect([source, labels], [output])
    write_model(output, train_backend(source, labels, dimensions, say))
    say(f"Wrote {output}. Give it to --model of `train svm`, `score` or `cluster`.")


@app.command()
def svm(
    source: Vectors,
    labels: Labels,
    output: Output,
    method: Annotated[Trained, typer.Option(help="Whose SVMs to train.")] = Trained.both,
    model: Annotated[
        Path | None, typer.Option(help="A file from `train backend`, to build on and include.")
    ] = None,
    groups: Groups = None,
    group_column: GroupColumn = None,
    background: Background = None,
    cohort: Cohort = None,
) -> None:
    """Fit the SVMs of mining and recognition to labelled vectors, for --model."""
    from graphmine.formats.models import CLASSIFIERS, write_model
    from graphmine.supervision import train_svms
    from graphmine.verification import Options

    protect([source, labels, groups, background, cohort], [output])
    methods = list(CLASSIFIERS) if method is Trained.both else [method.value]
    options = Options(
        background=background, cohort=cohort, groups=groups, group_column=group_column, model=model
    )
    write_model(output, train_svms(source, labels, methods, options, say))
    say(f"Wrote {output}. Give it to --model of `score` or `cluster`.")
