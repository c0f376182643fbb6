"""The command that turns vectors into speakers."""

from pathlib import Path
from typing import Annotated

import typer

from graphmine.cli.output import say
from graphmine.errors import GraphmineError

app = typer.Typer()

_NAMED = 10


@app.command()
def cluster(
    vectors: Annotated[Path, typer.Argument(help="An .npz, .npy, or Kaldi ark or scp file.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The CSV file to write.")],
    model: Annotated[Path | None, typer.Option(help="A model from `graphmine train`.")] = None,
) -> None:
    """Group vectors by speaker, with a confidence for each. Needs no database."""
    import numpy as np
    import pandas as pd

    from graphmine.formats.files import replacing
    from graphmine.formats.models import Model, read_model
    from graphmine.formats.tables import write_csv
    from graphmine.formats.vectors import read_vectors
    from graphmine.speakers.miner import SpeakerMiner

    if output.exists() and any(output.samefile(path) for path in (vectors, model) if path):
        raise GraphmineError(f"{output} is an input. Give the speakers a file of their own.")
    given = read_vectors(vectors)
    trained = read_model(model) if model else Model(given.vectors.shape[1])
    # Entered first, so that a folder that cannot be written fails before the long part.
    with replacing(output) as scratch:
        miner = SpeakerMiner(trained.ranker).fit(trained.project(given, vectors))
        used = miner.labels_ >= 0
        if not used.any():
            raise GraphmineError(f"Every vector in {vectors} is all zero or not finite.")
        speakers = {
            "utterance": given.ids,
            "speaker": np.where(used, np.char.add("S", (miner.labels_ + 1).astype(str)), ""),
            "confidence": np.where(used, miner.confidence_.astype(float).round(4), np.nan),
        }
        write_csv(pd.DataFrame(speakers), scratch)
    if len(unused := np.flatnonzero(~used)):
        names = ", ".join(given.ids[row] for row in unused[:_NAMED])
        more = f" and {len(unused) - _NAMED} more" if len(unused) > _NAMED else ""
        say(f"No speaker for {names}{more}: all zero, or not finite.")
    say(f"Wrote {output}. Utterances: {used.sum()}. Speakers: {miner.labels_.max() + 1}.")
