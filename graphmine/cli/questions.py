"""Commands that read a workspace."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphmine.cli.options import FormatOption, LimitOption, WorkspaceOption, open_workspace
from graphmine.cli.output import Format, say, show
from graphmine.errors import GraphmineError
from graphmine.feedback import counted, some

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()

_ROWS_ON_A_TERMINAL = 50
_PROOFS_ON_A_TERMINAL = 3
_FOR_MORE = "--limit N gives more, and --format csv gives all."

SPEAKER = "A speaker's id or name."
RoleOption = Annotated[
    list[str] | None,
    typer.Option("--without-role", metavar="ROLE", help="Leave out a role. It can be repeated."),
]


@app.command()
def speakers(
    distinct: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Count each voice's accounts, numbers or the like."),
    ] = None,
    without_role: RoleOption = None,
    limit: LimitOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """List who is there, the most often heard first."""
    opened = open_workspace(workspace)
    ask = partial(opened.speakers, distinct=distinct, without_role=without_role or ())
    _list(ask, limit, format, "speakers")


@app.command()
def appearances(
    speaker: Annotated[str, typer.Argument(help=SPEAKER)],
    turns: Annotated[bool, typer.Option("--turns", help="A row for each turn.")] = False,
    limit: LimitOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """List the recordings and times at which a speaker is heard, the earliest first."""
    ask = partial(open_workspace(workspace).appearances, speaker, turns=turns)
    _list(ask, limit, format, "turns" if turns else "appearances")


@app.command()
def contacts(
    speaker: Annotated[str | None, typer.Argument(help=SPEAKER)] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Such as 2026-03-01 or 2026-03-01T14:30.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="The last day or moment that counts.")
    ] = None,
    without_role: RoleOption = None,
    limit: LimitOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """List who spoke with whom, how often and when, the most frequent first."""
    opened, roles = open_workspace(workspace), without_role or ()
    ask = partial(opened.contacts, speaker, since=since, until=until, without_role=roles)
    _list(ask, limit, format, "contacts")


@app.command()
def path(
    first: Annotated[str, typer.Argument(metavar="A", help=SPEAKER)],
    second: Annotated[str, typer.Argument(metavar="B")],
    without_role: RoleOption = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Recordings for each step.")] = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Show how two people connect, with the recordings that prove each step."""
    most = limit or (_PROOFS_ON_A_TERMINAL if _is_for_reading(format) else None)
    steps = open_workspace(workspace).connection(
        first, second, most, without_role=without_role or ()
    )
    _show(steps, format)
    if steps.empty:
        say(f"No chain of contacts joins {first} and {second}.")
    elif not limit and (more := steps.groupby("step")["recordings"].first().sum() - len(steps)):
        say(f"Left out: {counted(more, 'more recording')}. {_FOR_MORE}")


@app.command()
def communities(
    members: Annotated[bool, typer.Option("--members", help="A row for each member.")] = False,
    without_role: RoleOption = None,
    limit: LimitOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """List the circles of people who speak with one another, and who bridges them."""
    found = open_workspace(workspace).communities(members=members, without_role=without_role or ())
    _list(lambda most: found.iloc[:most], limit, format, "members" if members else "communities")
    if without_role:
        say("These were found without that role. They are not stored, and their ids do not last.")


@app.command()
def pairs(
    utterance: Annotated[str | None, typer.Argument(help="Only this utterance's pairs.")] = None,
    limit: LimitOption = None,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """List the pairs of utterances likeliest to be one voice, with each stage's score."""
    ask = partial(open_workspace(workspace).pairs, utterance)
    _list(ask, limit, format, "pairs", shorten=format is Format.table)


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
    external: Annotated[
        bool, typer.Option("--external", help="Let it use LOAD CSV and plug-ins' procedures.")
    ] = False,
    format: FormatOption = Format.table,
    workspace: WorkspaceOption = None,
) -> None:
    """Run read-only Cypher, or a saved query."""
    if cypher is None:
        import pandas as pd

        from graphmine.store.queries import saved_queries

        return show(pd.DataFrame(saved_queries().items(), columns=["name", "about"]), format)
    parameters = dict(map(_parameter, param or ()))
    result = open_workspace(workspace).query(cypher, parameters, write, external)
    show(result, format)
    numbers = [(name, value) for name, value in parameters.items() if type(value) is int]
    if result.empty and numbers and not write:
        name, value = numbers[0]
        say(f"No rows. Ids and metadata are text: to give text, use --param '{name}=\"{value}\"'.")
    return None


@app.command()
def export(
    what: Annotated[str, typer.Argument(metavar="rttm|utterances|contacts|graphml")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Write who speaks when as RTTM, utterances or contacts as CSV, or the network as GraphML."""
    open_workspace(workspace).export(what, output)
    say(f"Wrote {output}.")


def _is_for_reading(format: Format) -> bool:
    """A table that goes to a file or a pipe is whole, since `grep` must find every row."""
    return format is Format.table and sys.stdout.isatty()


def _list(
    ask: Callable[[int | None], pd.DataFrame],
    limit: int | None,
    format: Format,
    what: str,
    shorten: bool = False,
) -> None:
    """Show a listing. `ask` takes the number of rows to fetch."""
    if limit or not (shorten or _is_for_reading(format)):
        return _show(ask(limit), format)
    rows = ask(_ROWS_ON_A_TERMINAL + 1)
    _show(rows.head(_ROWS_ON_A_TERMINAL), format)
    if len(rows) > _ROWS_ON_A_TERMINAL:
        say(f"Left out: the {what} after the first {_ROWS_ON_A_TERMINAL}. {_FOR_MORE}")
    return None


def _show(rows: pd.DataFrame, format: Format) -> None:
    """Show a frame whose cells may be lists of names, which only JSON can hold."""
    if format is not Format.json and len(rows):
        words = partial(some, most=5) if _is_for_reading(format) else "; ".join
        lists = [name for name, cell in rows.iloc[0].items() if isinstance(cell, list)]
        rows = rows.assign(**{name: rows[name].map(words) for name in lists})
    show(rows, format)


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
