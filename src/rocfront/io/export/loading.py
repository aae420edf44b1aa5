"""Loading the writer that needs an extra."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from rocfront.problem.errors import InputError


def onnx_writer() -> ModuleType:
    """Return the module that writes ONNX, or say how to install what it needs."""
    if find_spec("onnx") is None:
        raise InputError("Writing ONNX needs the package onnx: pip install 'rocfront[onnx]'.")
    return import_module("rocfront.io.export.onnx_model")
