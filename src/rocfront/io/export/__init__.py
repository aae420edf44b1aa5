"""Rules written for other engines: SQL and ONNX."""
