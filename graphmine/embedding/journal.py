"""Keep each file's utterances on disk from the moment that they are made, so a kill loses none."""

import hashlib
import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import is_dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from graphmine.audio.sources import content_hash
from graphmine.embedding.recordings import Embedded, Job, Refused
from graphmine.embedding.voices import Utterance


class Journal:
    """A folder with a file for each result. Its owner deletes it once the results are safe."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._version = version("graphmine")

    def recall(
        self, job: Job, models: str, work: Callable[[Job], Embedded | Refused]
    ) -> Embedded | Refused:
        """Return what these `models` made of the same sound before, or else do and keep `work`."""
        try:
            content = content_hash(job.source.path) if job.source.path.is_file() else None
        except OSError:
            content = None
        if content is None:
            return work(job)  # Which gives the reason.
        premises = _text([self._version, models, content, job.given, job.left_out])
        entry = self.folder / hashlib.sha256(premises).hexdigest()
        try:
            digest, _, text = entry.read_bytes().partition(b"\n")
            if digest == _digest(text):
                return _embedded(job, json.loads(text, object_hook=_array))
        except FileNotFoundError:
            pass
        result = work(job)
        if isinstance(result, Embedded):
            text = _text({**vars(result), "source": None})
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # The digest tells an entry that a kill cut short, so it needs no scratch file.
            entry.write_bytes(_digest(text) + b"\n" + text)
        return result


def _digest(text: bytes) -> bytes:
    return hashlib.sha256(text).hexdigest().encode()


def _text(value: object) -> bytes:
    def plain(value: Any) -> Any:
        if is_dataclass(value):
            return vars(value)
        if isinstance(value, np.generic):
            return value.item()
        data = b64encode(value.tobytes()).decode()
        return {"dtype": value.dtype.str, "shape": value.shape, "data": data}

    return json.dumps(value, default=plain).encode()


def _array(fields: dict[str, Any]) -> Any:
    if "dtype" not in fields:
        return fields
    data = bytearray(b64decode(fields["data"]))
    return np.frombuffer(data, fields["dtype"]).reshape(fields["shape"])


def _embedded(job: Job, fields: dict[str, Any]) -> Embedded:
    def utterance(own: dict[str, Any]) -> Utterance:
        own["parts"] = tuple(map(utterance, own["parts"]))
        return Utterance(**own)

    fields["source"], fields["remarks"] = job.source, tuple(fields["remarks"])
    fields["utterances"] = list(map(utterance, fields["utterances"]))
    return Embedded(**fields)
