"""Commands for a workspace's Neo4j server."""

import typer

app = typer.Typer()
