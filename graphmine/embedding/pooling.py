"""Cut an ONNX speaker model where it pools over time.

The trunk before the cut is nearly all of the work. Its frames, computed once, give a vector for
any window through the small head after the cut.
"""

from typing import NamedTuple

import onnx
from onnx.utils import Extractor

_POOLING = {"ReduceMean", "ReduceSum", "GlobalAveragePool"}


class Halves(NamedTuple):
    """Two serialised models. The head's first output is for windows, its last is the model's."""

    trunk: bytes
    head: bytes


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
    return Halves(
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
