"""Tiny ONNX speaker models, and Kaldi's own filter banks to check their input against."""

import kaldi_native_fbank as kaldi
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def spread_model(path, name="feats", shape=("batch", "frames", 80), **metadata):
    """Save a model whose vector is the root sum of squares, over time, of each filter bank."""
    graph = helper.make_graph(
        [helper.make_node("ReduceL2", [name], ["embs"], axes=[1], keepdims=0)],
        "spread",
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("embs", TensorProto.FLOAT, None)],
    )
    model = _model(graph)
    helper.set_model_props(model, metadata)
    onnx.save(model, path)
    return path


def pooling_model(path):
    """Save a model with a trunk that halves the frame rate, mean pooling, and a closing ReLU."""
    weights = np.random.default_rng(0).standard_normal((64, 80, 3), np.float32)
    graph = helper.make_graph(
        [
            helper.make_node("Transpose", ["feats"], ["banks"], perm=[0, 2, 1]),
            helper.make_node("Conv", ["banks", "weights"], ["mixed"], strides=[2]),
            helper.make_node("ReduceMean", ["mixed"], ["context"], axes=[2]),
            helper.make_node("Sub", ["mixed", "context"], ["centred"]),
            helper.make_node("Tanh", ["centred"], ["frames"]),
            helper.make_node("ReduceMean", ["frames"], ["mean"], axes=[2], keepdims=0),
            helper.make_node("Relu", ["mean"], ["embs"]),
        ],
        "pooling",
        [helper.make_tensor_value_info("feats", TensorProto.FLOAT, ("batch", "time", 80))],
        [helper.make_tensor_value_info("embs", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(weights, "weights")],
    )
    onnx.save(_model(graph), path)
    return path


def _model(graph):
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)


def kaldi_banks(samples, rate, bins, window, low=20, high=0):
    options = kaldi.FbankOptions()
    options.frame_opts.samp_freq, options.frame_opts.window_type = rate, window
    options.frame_opts.dither = 0
    options.mel_opts.num_bins = bins
    options.mel_opts.low_freq, options.mel_opts.high_freq = low, high
    banks = kaldi.OnlineFbank(options)
    banks.accept_waveform(rate, samples.tolist())
    banks.input_finished()
    return np.array([banks.get_frame(n) for n in range(banks.num_frames_ready)])
