"""Cut an ONNX speaker model where it pools over time.

The trunk before the cut is nearly all of the work. Its frames, computed once, give a vector for
any window through the small head after the cut.
"""

from pathlib import Path

import onnx
from onnx.utils import Extractor

from graphmine.errors import GraphmineError

_POOLING = {"ReduceMean", "ReduceSum", "GlobalAveragePool"}

# Serialised trunk and head. The head's first output is for windows, its last is the model's.
Halves = tuple[bytes, bytes]


def take_apart(path: Path) -> tuple[str, int, dict[str, str], Halves | None]:
    """Return the input's name, its number of filter banks, the metadata, and the halves."""
    try:
        model = onnx.load(path, format="protobuf")
    except Exception as error:  # From protobuf, or from onnx for weights in a missing file.
        raise GraphmineError(
            f"{path} is not a whole ONNX model. Download or export it again. ({error})"
        ) from error
    weights = {tensor.name for tensor in model.graph.initializer}
    inputs = [value for value in model.graph.input if value.name not in weights]
    shape = inputs[0].type.tensor_type.shape.dim if len(inputs) == 1 else []
    if len(shape) != 3 or shape[1].dim_value > 0 or shape[2].dim_value <= 0:
        raise GraphmineError(
            f"{path} does not take filter banks as [batch, frames, bins] with any number of "
            "frames. Give an ONNX speaker model from WeSpeaker or 3D-Speaker."
        )
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    try:
        return inputs[0].name, shape[2].dim_value, metadata, cut_at_pooling(model, inputs[0].name)
    except Exception as error:  # A graph that does not hang together.
        raise GraphmineError(f"{path} does not run as a speaker model: {error}") from error


def cut_at_pooling(model: onnx.ModelProto, source: str) -> Halves | None:
    """Cut at the last tensor that all the data pass through on their way to a pooling."""
    frames = _last_before_pooling(model.graph, source)
    if frames == source:
        return None
    outputs = [model.graph.output[-1].name]
    last = next(node for node in model.graph.node if outputs[0] in node.output)
    if last.op_type == "Relu":  # It drops half of what tells short windows apart.
        outputs.insert(0, last.input[0])
    described = {value.name for value in model.graph.value_info}
    model.graph.value_info.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
        for name in [frames, *outputs[:-1]]
        if name not in described
    )
    extractor = Extractor(model)
    return (
        extractor.extract_model([source], [frames]).SerializeToString(),
        extractor.extract_model([frames], outputs).SerializeToString(),
    )


def _last_before_pooling(graph: onnx.GraphProto, source: str) -> str:
    last_use = {name: step for step, node in enumerate(graph.node) for name in node.input}
    live = {source}  # Computed from the input, and still needed.
    cut = narrow = source
    for step, node in enumerate(graph.node):
        if live.isdisjoint(node.input):
            continue
        if node.op_type in _POOLING:
            cut = narrow
        live = {name for name in live.union(node.output) if last_use.get(name, step) > step}
        if len(live) == 1:
            (narrow,) = live
    return cut
