"""The stored format: its version, its constraints, and the node that describes a collection."""

from dataclasses import dataclass

from graphmine.errors import GraphmineError
from graphmine.store.database import Database
from graphmine.store.queries import cypher

FORMAT = 1

# What graphmine keeps on recordings and utterances, and metadata may not overwrite.
OWN_PROPERTIES = frozenset(
    {"id", "name", "hash", "path", "file", "seconds", "channels", "voices"}
    | {"number", "channel", "starts", "ends", "vector", "codebook", "enrolled"}
    | {"arrival", "fingerprint", "given_turns", "stale"}
    | {"replayed_channels", "replayed_starts", "replayed_ends"}
)


@dataclass(frozen=True)
class Extractor:
    """What made a collection's vectors."""

    name: str
    checksum: str | None
    """None for vectors whose file does not say what made them."""
    dimensions: int
    choice: str | None = None
    """The --embedder value that loads it again."""
    fell_back: bool = False

    def __str__(self) -> str:
        checksum = f"checksum {self.checksum[:12]}, " if self.checksum else ""
        return f"{self.name} ({checksum}{self.dimensions} dimensions)"

    def require_same(self, other: Extractor, source: str) -> None:
        if (self.checksum, self.dimensions) != (other.checksum, other.dimensions):
            raise GraphmineError(
                f"{source} has vectors of {other}, but this workspace holds those of {self}, and "
                "the two cannot be compared. Keep to the workspace's embedder, change it with "
                "`graphmine reembed`, or name a new workspace with --workspace."
            )


@dataclass(frozen=True)
class Run:
    number: int
    state: str
    """`adding` while vectors come in, `writing` while the answers change, then `whole`."""
    next_utterance: int | None
    """A whole run has mined the utterances numbered below this."""
    similar: int | None
    """The SIMILAR edges that a whole run stored for each utterance."""
    rerank: bool | None
    """Whether a whole run asked the codebooks about its doubtful pairs."""
    decision: int | None
    """The decision that this run applies, or undoes, without mining."""


@dataclass(frozen=True)
class Collection:
    revision: str
    """Changes when a stored utterance changes or goes, but not when one is added."""
    extractor: Extractor
    synthetic: bool
    next_utterance: int
    next_speaker: int
    last_run: Run | None
    whole_run: Run | None


def check_format(version: int, what: str) -> None:
    if version > FORMAT:
        raise GraphmineError(
            f"{what} has format {version}, and this graphmine reads up to format {FORMAT}. "
            "Upgrade graphmine."
        )


def read_collection(database: Database, workspace: str) -> Collection | None:
    """The workspace's collection, or None if the database is free to take one."""
    where = f"The database at {database.address.uri}"
    way_on = "Give this workspace a database of its own with `graphmine db use`."
    rows = database.read("store/read_collection")
    if not rows:
        if labels := [row["label"] for row in database.read("store/labels_in_use")]:
            raise GraphmineError(
                f"{where} has nodes labelled {', '.join(labels)} that are not graphmine's. {way_on}"
            )
        return None
    node, runs = rows[0]["collection"], rows[0]["runs"]
    if node["workspace"] != workspace:
        raise GraphmineError(f"{where} holds another workspace's collection. {way_on}")
    check_format(node["format"], where)
    runs = [Run(**run) for run in runs]
    return Collection(
        node["revision"],
        Extractor(**rows[0]["extractor"]),
        node["synthetic"],
        node["next_utterance"],
        node["next_speaker"],
        last_run=runs[0] if runs else None,
        whole_run=next((run for run in runs if run.state == "whole"), None),
    )


def create_collection(
    database: Database, workspace: str, extractor: Extractor, synthetic: bool
) -> None:
    with database.session("WRITE") as session:
        for statement in cypher("store/constraints").split(";")[:-1]:
            session.run(statement).consume()
    database.write(
        "store/create_collection",
        workspace=workspace,
        format=FORMAT,
        synthetic=synthetic,
        extractor=vars(extractor),
    )
