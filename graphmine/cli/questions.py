"""Commands that read a workspace."""

import typer

app = typer.Typer()
