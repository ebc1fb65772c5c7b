"""Inference on ONNX Runtime, and the bundled model."""
