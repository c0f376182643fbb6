"""Commands that read a workspace."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from graphmine.cli.options import FormatOption, LimitOption, WorkspaceOption, open_workspace
from graphmine.cli.output import Format, say, show
from graphmine.errors import GraphmineError

app = typer.Typer()

_PAIRS_IN_A_TABLE = 50


@app.command()
def speakers(
    limit: LimitOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """List who is there, the most often heard first."""
    show(open_workspace(workspace).speakers(limit), format)


@app.command()
def contacts(
    speaker: Annotated[str | None, typer.Argument(help="A speaker's id or name.")] = None,
    limit: LimitOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """List who spoke with whom, how often and when."""
    show(open_workspace(workspace).contacts(speaker, limit), format)


@app.command()
def pairs(
    utterance: Annotated[str | None, typer.Argument(help="Only this utterance's pairs.")] = None,
    limit: LimitOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """List the pairs of utterances likeliest to be one voice, with each stage's score."""
    shortened = limit is None and format is Format.table
    found = open_workspace(workspace).pairs(utterance, _PAIRS_IN_A_TABLE if shortened else limit)
    show(found, format)
    if shortened and len(found) == _PAIRS_IN_A_TABLE:
        say(f"These are the best {len(found)}. --limit gives more, and --format csv gives all.")


@app.command()
def query(
    cypher: Annotated[
        str | None,
        typer.Argument(metavar="CYPHER|NAME", help="Leave it out to list the saved queries."),
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="K=V", help="A parameter: JSON if V is JSON, and otherwise text."),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Let it change the graph.")] = False,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Run read-only Cypher, or a saved query."""
    if cypher is None:
        import pandas as pd

        from graphmine.store.queries import saved_queries

        return show(pd.DataFrame(saved_queries().items(), columns=["name", "about"]), format)
    parameters = dict(map(_parameter, param or ()))
    result = open_workspace(workspace).query(cypher, parameters, write)
    show(result, format)
    numbers = [(name, value) for name, value in parameters.items() if type(value) is int]
    if result.empty and numbers and not write:
        name, value = numbers[0]
        say(f"No rows. Ids and metadata are text: to give text, use --param '{name}=\"{value}\"'.")
    return None


@app.command()
def export(
    what: Annotated[str, typer.Argument(metavar="rttm|utterances|contacts")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Write who speaks when as RTTM, or utterances or contacts as CSV."""
    open_workspace(workspace).export(what, output)
    say(f"Wrote {output}.")


def _parameter(pair: str) -> tuple[str, Any]:
    name, equals, text = pair.partition("=")
    if not (name and equals):
        raise GraphmineError(f"--param takes a name and a value, like speaker=S1, not {pair!r}.")
    try:
        value = json.loads(text)
    except ValueError:
        return name, text
    # Neo4j's integers have 64 bits, so a longer run of digits is an account or the like.
    return name, text if isinstance(value, int) and abs(value) >= 2**63 else value
