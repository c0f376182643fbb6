"""Build a small workspace in the present stored format, for testing a later migration.

    python -m scripts.build_format_sample FOLDER

FOLDER gets the synthetic input, a backup named after the format, and the answers that the restored
workspace must give.
"""

import sys
from pathlib import Path

from benchmarks.disturbing import write_batch, write_calls
from graphmine import Workspace
from graphmine.demo.calls import write_call
from graphmine.formats.tables import write_csv
from graphmine.store.schema import FORMAT

LISTINGS = ("speakers", "contacts", "communities", "utterances", "decisions")


def fill(workspace: Workspace, inputs: Path) -> None:
    calls, table = write_calls(inputs / "calls", 6, 1)
    turns = inputs / "turns.rttm"
    turns.write_text("SPEAKER call1-0 1 0.5 2.5 <NA> <NA> caller <NA> <NA>\n", encoding="utf-8")
    workspace.mine(calls, embedder="tv", metadata=table, rttm=turns)
    workspace.mine(write_batch(inputs / "vectors.npz", 300, 1))
    workspace.codebooks("call1-1.wav#1")
    workspace.enrol("Enrolled", write_call(inputs / "sample.wav", [9], 9))

    # Speakers of the vectors who were never in one recording, so that any two can be merged.
    heard = workspace.utterances().query("utterance.str.startswith('v')")
    chosen, recordings = [], set()
    for speaker, own in heard.groupby("speaker"):
        if len(own) > 2 and recordings.isdisjoint(own["recording"]):
            chosen.append((speaker, own["utterance"].iloc[0]))
            recordings.update(own["recording"])
    (a, b, c, d, e, f, g), samples = zip(*chosen[:7], strict=True)
    workspace.name(a, "Front desk", role="agent")
    workspace.merge(a, b)
    workspace.merge(a, samples[2])
    workspace.apart(a, c)
    workspace.ignore(d)
    workspace.ignore(e)
    workspace.undo()
    workspace.split(f, samples[5])
    workspace.query("MATCH (s:Speaker {id: $id}) SET s.note = '007'", {"id": a}, write=True)
    workspace.forget(speakers=[g])


def main(folder: Path) -> None:
    folder.mkdir(parents=True)
    workspace = Workspace(folder / "workspace")
    try:
        fill(workspace, folder / "inputs")
        for listing in LISTINGS:
            write_csv(getattr(workspace, listing)(), folder / f"{listing}.csv")
        print(workspace.query("MATCH (n) RETURN labels(n)[0] AS label, count(*) AS nodes"))
        workspace.backup(folder / f"format-{FORMAT}.zip")
    finally:
        workspace.folder.server.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
