"""From what the user gives, be it files, folders or lists of them, to the recordings."""

import subprocess
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from graphmine.audio.sources import Source, find_sources
from graphmine.errors import GraphmineError
from graphmine.feedback import Feedback
from graphmine.formats.manifests import Entry, NoListError, manifest_of, read_manifest

_NO_PIPES = "it is a command, and none is run unless you pass --allow-pipes"


@dataclass(frozen=True)
class Recordings:
    sources: list[Source]
    left_out: dict[str, str]
    """The reason for each listed recording that has no file."""


@contextmanager
def gathered(
    inputs: Sequence[Path],
    allow_pipes: bool,
    feedback: Feedback,
    wanted: Callable[[Path], bool] = lambda file: True,
) -> Iterator[Recordings]:
    """Find the recordings, of which there must be one if there is input.

    What the lists' commands write is kept in a temporary folder until the block ends.
    """
    manifests = {path: manifest_of(path) for path in inputs}
    found = find_sources([path for path, manifest in manifests.items() if not manifest])
    entries, left_out = _entries([path for path in manifests.values() if path], found)
    with TemporaryDirectory(prefix="graphmine-") as scratch:
        piped = [entry for entry in entries if entry.command and allow_pipes]
        runs = feedback.progress(piped, "Running commands", len(piped)) if piped else ()
        done = {entry: _run(entry, Path(scratch, str(n))) for n, entry in enumerate(runs)}
        for entry in (done.get(entry, entry) for entry in entries):
            if entry.file:
                found.append(Source(entry.file, entry.name))
            else:
                left_out[entry.name] = entry.problem or _NO_PIPES
        found = [source for source in found if wanted(source.path)]
        if inputs and not found:
            causes = [f" Left out {name}: {why}." for name, why in left_out.items()][:3]
            raise GraphmineError(
                f"There is no recording in {', '.join(map(str, inputs))}.{''.join(causes)}"
            )
        for name, reason in left_out.items():
            feedback.say(f"Left out {name}: {reason}")
        yield Recordings(found, left_out)


def _entries(manifests: list[Path], found: list[Source]) -> tuple[list[Entry], dict[str, str]]:
    """Read the lists. A name that another input has too gains the path of its list."""
    listed, left_out = [], {}
    seen = {source.path for source in found}
    for path in dict.fromkeys(manifests):
        try:
            own = [entry for entry in read_manifest(path) if entry.file not in seen]
        except NoListError:
            left_out[path.name] = "it is not audio, and names no recording that is there"
            continue
        listed += [(path, entry) for entry in own]
        seen.update(entry.file for entry in own if entry.file)
    uses = Counter([source.name for source in found] + [entry.name for _, entry in listed])
    entries = [
        replace(entry, name=f"{path.as_posix()}/{entry.name}") if uses[entry.name] > 1 else entry
        for path, entry in listed
    ]
    return entries, left_out


def _run(entry: Entry, file: Path) -> Entry:
    with file.open("wb") as output:
        result = subprocess.run(
            entry.command,
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            check=False,
        )
    if result.returncode:
        last = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return replace(entry, problem=f"its command failed with status {result.returncode}: {last}")
    return replace(entry, file=file)
