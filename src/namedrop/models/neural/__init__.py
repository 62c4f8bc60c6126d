"""The transformer model, as it runs on ONNX Runtime."""
