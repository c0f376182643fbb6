"""Train the packaged TV model on the `train` speakers: python scripts/train_tv.py SHARED"""

import argparse
from pathlib import Path

from graphmine.audio.sources import Source
from graphmine.cli.output import progress, say
from graphmine.embedding.tv.corpus import read_corpus
from graphmine.embedding.tv.model import PACKAGED
from graphmine.embedding.tv.recipe import GUIDED
from graphmine.embedding.tv.training import train_tv
from graphmine.formats.tables import read_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--output", type=Path, default=PACKAGED)
    args = parser.parse_args()
    folder = args.shared / "data" / "speech"
    clips = read_table(folder / "speech.csv", ["path", "speaker", "split"])
    labels = clips[clips["split"] == "train"].set_index("path")["speaker"].to_dict()
    sources = progress([Source(folder / name, name) for name in labels], "Features", len(labels))
    speech = read_corpus(sources, labels, GUIDED.sample_rate, say)
    train_tv(speech, GUIDED, progress=progress).save(args.output)


if __name__ == "__main__":
    main()
