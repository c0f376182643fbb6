"""Commands on codebook graphs, and the fusion of scores."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from graphmine.cli.options import FormatOption, WorkspaceOption, open_workspace
from graphmine.cli.output import Format, say, show
from graphmine.cli.scoring import Pairing, PairingOption, SizeOption, protect
from graphmine.errors import GraphmineError
from graphmine.feedback import counted

app = typer.Typer()


class Fusion(StrEnum):
    score = "score"
    rank = "rank"
    vote = "vote"


@app.command()
def match(
    first: Annotated[str, typer.Argument(metavar="A", help="A recording, or a channel: a.wav#2.")],
    second: Annotated[str, typer.Argument(metavar="B", help="Another.")],
    pairing: PairingOption = None,
    size: SizeOption = None,
    plot: Annotated[
        Path | None, typer.Option(help="Draw the graphs and their pairing: .png, .svg or .pdf.")
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """Match two recordings' codebook graphs: common subgraph, D_MCS and hybrid distance."""
    import pandas as pd

    from graphmine.codebook.packaged import SIZE
    from graphmine.codebook.systems import GraphSystem
    from graphmine.matching import read_graph

    protect([Path(first), Path(second)], [plot])
    pairing = pairing or Pairing.anchored
    system = GraphSystem(anchored=pairing is Pairing.anchored, size=size or SIZE)
    graphs = read_graph(first, system), read_graph(second, system)
    found = system.match(*graphs)
    if plot:
        from graphmine.report.pairing import plot_pairing

        plot_pairing(plot, (first, second), graphs, found)
        say(f"Wrote {plot}.")
    figures = {
        "pairing": str(pairing),
        "codewords": system.size,
        "common_subgraph": len(found.pairs),
        "d_mcs": found.mcs,
        "hybrid": found.hybrid,
    }
    if format is Format.json:
        print(json.dumps(figures | {"pairs": found.pairs.tolist()}))
    else:
        show(pd.DataFrame([figures]), format)


@app.command()
def fuse(
    scores: Annotated[
        list[Path], typer.Argument(metavar="SCORES...", help="Score files of the same trials.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The score file to write.")],
    method: Annotated[
        Fusion, typer.Option(help="Add standard scores, or ranks or votes for each test side.")
    ] = Fusion.score,
) -> None:
    """Fuse several methods' scores, with equal weights."""
    from graphmine.matching import fuse_files

    protect(scores, [output])
    say(f"Wrote {output}. Trials: {fuse_files(scores, method, output):,}. Fusion: {method}.")


@app.command()
def codebooks(
    utterances: Annotated[
        list[str] | None, typer.Argument(metavar="UTTERANCE...", help="Two are also paired.")
    ] = None,
    everyone: Annotated[
        bool, typer.Option("--all", help="Every utterance: 64 nodes and some 400 edges each.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Write utterances' codebook graphs into Neo4j, for the saved query codebook_match."""
    if everyone == bool(utterances):
        raise GraphmineError("Name some utterances, or give --all, but not both.")
    graphs, match = open_workspace(workspace).codebooks(*(utterances or ()))
    print(f"Wrote {counted(graphs, 'codebook graph')}.")
    if match:
        print(f"Paired {len(match.pairs)} words: D_MCS {match.mcs:.3f}, hybrid {match.hybrid:.3f}.")
