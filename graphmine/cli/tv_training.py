"""The command that trains a total-variability model."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from graphmine.cli.output import progress, say
from graphmine.errors import GraphmineError

app = typer.Typer()


class RecipeName(StrEnum):
    guided = "guided"
    paper = "paper"


@app.command()
def tv(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", help="Recordings, or folders of them.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .npz file to write.")],
    labels: Annotated[
        Path | None,
        typer.Option(
            help="A table with `path,speaker`. Without one, each channel of each file is taken "
            "as a speaker of its own.",
            exists=True,
            dir_okay=False,
        ),
    ] = None,
    recipe: Annotated[
        RecipeName, typer.Option(help="That of the packaged model, or the paper's as written.")
    ] = RecipeName.guided,
    gaussians: Annotated[
        int | None, typer.Option(min=1, max=2048, help="In each UBM. Default: 80; paper 2048.")
    ] = None,
    rank: Annotated[
        int | None, typer.Option(min=2, max=800, help="Of each T matrix. Default: 100; paper 400.")
    ] = None,
    dimensions: Annotated[
        int | None, typer.Option(min=2, help="Of a vector, at most. Default: 192; paper 200.")
    ] = None,
    systems: Annotated[
        int | None, typer.Option(min=1, help="Train only so many of the guided recipe's five.")
    ] = None,
    iterations: Annotated[int, typer.Option(min=1, max=100, help="Passes of EM for T.")] = 8,
    copies: Annotated[
        int | None,
        typer.Option(
            min=0, max=10, help="Degraded copies at each of three speeds. Default: 1; paper 0."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train a total-variability model on recordings, for --embedder PATH."""
    from dataclasses import replace

    from graphmine.audio.sources import find_sources
    from graphmine.embedding.tv.corpus import match_labels, read_corpus
    from graphmine.embedding.tv.recipe import GUIDED, PAPER
    from graphmine.embedding.tv.training import train_tv
    from graphmine.formats.files import replacing

    if output.suffix.lower() != ".npz" or output.is_dir():
        raise GraphmineError(f"A TV model is one .npz file, such as {output.stem}.npz.")
    sources = find_sources(inputs)
    if not sources:
        raise GraphmineError(f"There is no recording in {', '.join(map(str, inputs))}.")
    speakers = match_labels(labels, sources, say) if labels else {}
    base = PAPER if recipe is RecipeName.paper else GUIDED
    plan = replace(
        base,
        systems=base.systems[:systems],
        gaussians=gaussians or base.gaussians,
        rank=rank or base.rank,
        dimensions=dimensions or base.dimensions,
        iterations=iterations,
        copies=base.copies if copies is None else copies,
        seed=seed,
    )
    # Entered first, so that a folder that cannot be written fails before the long part.
    with replacing(output) as scratch:
        files = progress(sources, "Features", len(sources))
        speech = read_corpus(files, speakers, plan.sample_rate, say)
        model = train_tv(speech, plan, scratch.parent, progress)
        model.save(scratch)
    say(f"Wrote {output}. Its vectors have {model.dimensions} dimensions. Use it with --embedder.")
