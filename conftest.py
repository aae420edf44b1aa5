"""What the examples in docstrings need."""

import sys

import pytest


@pytest.fixture(autouse=True)
def _keep_examples_apart(request):
    """Run each in a folder of its own, and leave no figure behind."""
    if not isinstance(request.node, pytest.DoctestItem):
        yield
        return
    monkeypatch = request.getfixturevalue("monkeypatch")
    monkeypatch.chdir(request.getfixturevalue("tmp_path"))
    monkeypatch.setenv("MPLBACKEND", "agg")
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
