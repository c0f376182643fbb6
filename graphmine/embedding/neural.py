"""Speaker models of the WeSpeaker and 3D-Speaker families, run by onnxruntime."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphmine.audio.sources import content_hash
from graphmine.embedding.filterbank import log_mel
from graphmine.errors import GraphmineError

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

    def __init__(self, path: Path) -> None:
        self.name = path.name
        self.checksum = content_hash(path)
        self._session = _open_session(path)
        inputs = self._session.get_inputs()
        metadata = self._session.get_modelmeta().custom_metadata_map
        shape = inputs[0].shape if len(inputs) == 1 else []
        if len(shape) != 3 or isinstance(shape[1], int) or not isinstance(shape[2], int):
            raise GraphmineError(
                f"{path} does not take filter banks as [batch, frames, bins] with any number of "
                "frames. Give an ONNX speaker model from WeSpeaker or 3D-Speaker."
            )
        self._input, self._bins = inputs[0].name, shape[2]
        self.family = metadata.get("framework", _FAMILY_BY_INPUT.get(self._input, "")).lower()
        if self.family not in FRONT_ENDS:
            raise GraphmineError(
                f"The front end of {path} is unknown, and a wrong one would give wrong vectors. "
                "If it is one of theirs, set `framework` in its ONNX metadata to "
                f"{' or '.join(FRONT_ENDS)}."
            )
        try:
            self.sample_rate = int(metadata.get("sample_rate", 16000))
            self.dimensions = len(self.embed(np.zeros(self.sample_rate, np.float32)))
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise GraphmineError(f"{path} does not run as a speaker model: {error}") from error

    def embed(self, speech: NDArray[np.float32]) -> NDArray[np.float32]:
        front_end = FRONT_ENDS[self.family]
        features = log_mel(speech * front_end.scale, self.sample_rate, self._bins, front_end.window)
        features -= features.mean(axis=0)
        return self._session.run(None, {self._input: features[None]})[-1].reshape(-1)


def _open_session(path: Path) -> Any:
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
    try:
        return onnxruntime.InferenceSession(path, options, providers=providers)
    except Exception as error:  # As above.
        raise GraphmineError(
            f"{path} is not a whole ONNX model. Download or export it again. ({error})"
        ) from error
