"""Speaker models of the WeSpeaker and 3D-Speaker families, run by onnxruntime."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from joblib import Memory
from platformdirs import user_cache_path

from graphmine.audio.decoding import Samples
from graphmine.audio.diarization import DRIFT
from graphmine.audio.sources import content_hash
from graphmine.audio.turns import NO_TURNS, Turns
from graphmine.embedding.embedder import Caution
from graphmine.embedding.filterbank import log_mel
from graphmine.errors import GraphmineError

_CONTEXT_SECONDS = 0.5
_SMALL_BYTES = 1 << 20
_GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "ROCMExecutionProvider")


@dataclass(frozen=True)
class FrontEnd:
    """Where the families differ. Both take Kaldi filter banks less their mean over time."""

    window: str
    scale: float


FRONT_ENDS = {
    "wespeaker": FrontEnd("hamming", 32768),  # wespeaker/bin/infer_onnx.py
    "3d-speaker": FrontEnd("povey", 1),  # FBank in speakerlab/process/processor.py
}
# The makers' own exports have no metadata, but each family names its input in its own way.
_FAMILY_BY_INPUT = {"feats": "wespeaker", "feature": "3d-speaker"}


class NeuralEmbedder:
    """An ONNX model from filter banks [batch, frames, bins] to vectors [batch, dimensions]."""

    # The first pass hears the voices together, which blurs them, so it asks for less.
    caution = Caution(DRIFT / 2, DRIFT, DRIFT, least_seconds=0)

    def __init__(self, path: Path) -> None:
        self.name, self._path = path.name, path.absolute()
        self.checksum = content_hash(path)
        self._input, self._bins, metadata, halves = _remembered(path)(path, self.checksum)
        self.family = metadata.get("framework", _FAMILY_BY_INPUT.get(self._input, "")).lower()
        if self.family not in FRONT_ENDS:
            raise GraphmineError(
                f"The front end of {path} is unknown, and a wrong one would give wrong vectors. "
                "If it is one of theirs, set `framework` in its ONNX metadata to "
                f"{' or '.join(FRONT_ENDS)}."
            )
        try:
            self.sample_rate = int(metadata.get("sample_rate", 16000))
            self._load(halves)
            self.dimensions = len(self.embed(np.zeros(self.sample_rate, np.float32)))
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise GraphmineError(f"{path} does not run as a speaker model: {error}") from error

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel to another machine as the model's file, since a session cannot."""
        return _from_file, (self.name, self._path.read_bytes())

    def embed(self, speech: Samples) -> Samples:
        return self.embed_windows(speech, NO_TURNS)[0]

    def embed_windows(self, speech: Samples, windows: Turns) -> tuple[Samples, Samples]:
        front_end = FRONT_ENDS[self.family]
        features = log_mel(speech * front_end.scale, self.sample_rate, self._bins, front_end.window)
        frames = (features - features.mean(axis=0))[None]
        if self._trunk:
            frames = _run(self._trunk, frames)[0]
        else:  # The frames have seen no context, and a window alone is too short for the model.
            windows = windows + np.array([-_CONTEXT_SECONDS, _CONTEXT_SECONDS])
        count = frames.shape[self._time]
        spans = np.rint(windows * count * self.sample_rate / len(speech)).astype(int).clip(0, count)
        whole = _run(self._head, frames)[-1].reshape(-1)
        vectors = np.empty((len(spans), len(whole)), np.float32)
        for vector, (start, end) in zip(vectors, spans, strict=True):
            start = max(min(start, end - 2), 0)  # A standard deviation needs two frames.
            window = frames.take(np.arange(start, max(end, 2)), self._time)
            vector[:] = _run(self._head, window)[0].reshape(-1)
        return whole, vectors

    def _load(self, halves: tuple[bytes, bytes] | None) -> None:
        """Run the model in two halves if its cut has one axis for time, and else whole."""
        if halves:
            self._trunk = _open_session(halves[0])
            short, long = (
                _run(self._trunk, np.zeros((1, frames, self._bins), np.float32))[0].shape
                for frames in (48, 96)
            )
            if len(axes := np.flatnonzero(np.not_equal(short, long))) == 1:
                self._head, self._time = _open_session(halves[1]), int(axes[0])
                return
        self._trunk, self._head, self._time = None, _open_session(self._path), 1


def _from_file(name: str, content: bytes) -> NeuralEmbedder:
    with TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        return NeuralEmbedder(path)


def _remembered(path: Path) -> Callable[[Path, str], Any]:
    """`_take_apart` with a cache for a real model, where it would be half of a `search`."""
    folder = user_cache_path("graphmine") / "halves" / version("graphmine")
    if path.stat().st_size > _SMALL_BYTES:
        with suppress(OSError):
            return Memory(folder, verbose=0).cache(_take_apart, ignore=["path"])
    return _take_apart


def _take_apart(path: Path, checksum: str) -> tuple[Any, ...]:
    from graphmine.embedding.pooling import take_apart  # Late: onnx takes a second to import.

    return take_apart(path)


def _run(session: Any, values: Samples) -> list[Samples]:
    return session.run(None, {session.get_inputs()[0].name: values})


def _open_session(model: bytes | Path) -> Any:
    # Official builds report to Microsoft unless this is set before the import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Threads go to whole utterances, which is faster, and keeps a vector the same on any machine.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It plans for one input length; ours all differ.
    options.log_severity_level = 3
    available = onnxruntime.get_available_providers()
    providers = [name for name in _GPU_PROVIDERS if name in available] + ["CPUExecutionProvider"]
    return onnxruntime.InferenceSession(model, options, providers=providers)
