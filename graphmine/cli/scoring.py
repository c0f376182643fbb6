"""Commands that score trials and measure errors."""

import typer

app = typer.Typer()
