"""Commands that fill a workspace."""

import typer

app = typer.Typer()
