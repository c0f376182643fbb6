"""Commands that turn audio into vectors."""

from pathlib import Path
from typing import Annotated

import typer

from graphmine.cli.options import PipesOption, SchedulerOption
from graphmine.cli.output import progress, say
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback

app = typer.Typer()


@app.command()
def embed(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT...", help="Recordings, or folders or lists of them."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .npz file to write.")],
    embedder: Annotated[
        str, typer.Option(help="auto, neural, tv, or the path of a model.")
    ] = "auto",
    allow_pipes: PipesOption = False,
    scheduler: SchedulerOption = None,
) -> None:
    """Write a speaker vector for each voice in each recording. Needs no database."""
    import shutil

    import numpy as np

    from graphmine.embedding.choice import load_embedder
    from graphmine.embedding.journal import Journal
    from graphmine.embedding.recordings import Refused, embed_recordings
    from graphmine.formats.files import replacing
    from graphmine.formats.vectors import VectorSet, write_vectors
    from graphmine.inputs import gathered

    if output.suffix.lower() != ".npz" or output.is_dir():
        raise GraphmineError(f"Vectors go into one .npz file, such as {output.stem}.npz.")
    journal = Journal(output.with_name(f".{output.name}.unfinished"))
    # Entered first, so that a folder that cannot be written fails before the long part.
    with (
        replacing(output) as scratch,
        gathered(inputs, allow_pipes, Feedback(say, progress)) as files,
    ):
        sources, model = files.sources, load_embedder(embedder, say)
        ids, vectors, refused = [], [], 0
        results = embed_recordings(sources, model, journal=journal, scheduler=scheduler)
        for result in progress(results, "Embedding", len(sources)):
            if isinstance(result, Refused):
                say(f"Left out {result.source.name}: {result.reason}")
                refused += 1
                continue
            for remark in result.remarks:
                say(f"{result.source.name}: {remark}")
            ids += result.ids
            vectors += [utterance.vector for utterance in result.utterances]
        if not ids:
            raise GraphmineError("No file has usable speech, so nothing was written.")
        write_vectors(scratch, VectorSet(ids, np.stack(vectors), model.name, model.checksum))
    shutil.rmtree(journal.folder, ignore_errors=True)
    used = f"{len(sources) - refused} of {len(sources) + len(files.left_out)}"
    say(f"Wrote {output}. Vectors: {len(ids)}. Files used: {used}.")
