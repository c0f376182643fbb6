"""Speaker vectors from speech: the total-variability system and ONNX models."""
