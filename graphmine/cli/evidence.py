"""Commands that weigh voices: find one, and say why two were linked."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graphmine.cli.options import FormatOption, WorkspaceOption, open_workspace
from graphmine.cli.output import Format, printable, say, show
from graphmine.feedback import some

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()

_VOICES_IN_WORDS = 20
_LIKELY = 0.9


@app.command()
def search(
    audio: Annotated[Path, typer.Argument(help="A recording, or a file of vectors.")],
    limit: Annotated[int, typer.Option(help="Speakers to list for each voice, up to 10.")] = 3,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Rank the speakers that each voice in a file may be, or answer "nobody here"."""
    found = open_workspace(workspace).search(audio, limit)
    show(found, format)
    answers = found[found["rank"] == 1]
    if format is Format.table and len(answers) <= _VOICES_IN_WORDS:
        answers = answers.assign(name=answers["name"].astype(object).fillna(answers["speaker"]))
        for row in answers.itertuples():
            doubt = "" if row.probability > _LIKELY else "perhaps "
            say(f"{row.voice}: {doubt}{row.name}.")


@app.command()
def explain(
    first: Annotated[str, typer.Argument(metavar="U1", help="An utterance's id.")],
    second: Annotated[str, typer.Argument(metavar="U2")],
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Show what each feature added to a pair's score, and the neighbours that they share."""
    rows = open_workspace(workspace).explain(first, second)
    if format is Format.table:
        print(printable("\n".join(_in_words(rows))))
    else:
        show(rows, format)


def _in_words(rows: pd.DataFrame) -> list[str]:
    utterances, results, parts, codebook, neighbours = (
        rows[rows["kind"] == kind]
        for kind in ("utterance", "result", "part", "codebook", "neighbour")
    )
    lines = [f"{row.item} is spoken by {row.meaning}." for row in utterances.itertuples()]
    lines += ["", *_figures(results), "", "The score is the sum of:"]
    for evidence, own in parts.groupby("evidence", sort=False):
        lines.append(f"{own['added'].sum():+8.3f}  {evidence}")
        for row in own.fillna({"value": float("inf")}).itertuples():
            value = "" if row.value == float("inf") else f" = {row.value:.2f}"
            lines.append(f"{row.added:+18.3f}  {row.meaning} [{row.item}{value}]")
    lines += ["", f"Shared neighbours: {len(neighbours)}"]
    for speaker, own in neighbours.groupby("meaning", sort=False):
        lines.append(f"  {speaker}: {some(own['item'].tolist(), 5)}")
    if codebook.empty:
        return [*lines, "", "Codebook match: none is stored. Only doubtful pairs get one."]
    return [*lines, "", "Codebook match:", *_figures(codebook)]


def _figures(rows: pd.DataFrame) -> list[str]:
    return [f"{row.value:8.3f}  {row.item}: {row.meaning}" for row in rows.itertuples()]
