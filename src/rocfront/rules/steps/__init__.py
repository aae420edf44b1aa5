"""What a rule computes, as steps from which NumPy, SQL and ONNX are each written."""
