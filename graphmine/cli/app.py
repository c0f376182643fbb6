"""The `graphmine` command: gathers the commands and turns a failure into one message."""

import atexit
import gc
import sys

import typer

from graphmine.cli import (
    backups,
    clustering,
    codebooks,
    collection,
    corrections,
    database,
    embedding,
    evidence,
    questions,
    report,
    scoring,
    training,
    tv_training,
)
from graphmine.cli.options import workspace_before_command
from graphmine.errors import GraphmineError

app = typer.Typer(
    help="Find who is who, and who spoke with whom, in a collection of recordings.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.callback()(workspace_before_command)
for group in (collection, questions, report, database, embedding, scoring, codebooks, clustering):
    app.add_typer(group.app)
app.add_typer(evidence.app)
app.add_typer(backups.app)
app.add_typer(corrections.app)
training.app.add_typer(tv_training.app)
app.add_typer(training.app, name="train")


def main() -> None:
    # Collecting among the libraries' objects, at import and at exit, is a third of a question.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="graphmine")
    except (GraphmineError, OSError) as error:
        sys.exit(f"graphmine: {error}")
    except MemoryError:
        sys.exit("graphmine: Out of memory. Give the input in parts, or use a larger machine.")
