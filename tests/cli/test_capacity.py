"""Input past a limit is refused by the limit's name, before the heavy work."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pytest


@pytest.mark.parametrize("command", ["analyze", "pick", "evolve"])
def test_too_many_classes(cli, command):
    table = cli.table("p,y" + "".join(f" / .5,c{row}" for row in range(1001)))
    assert "limit of 1,000 classes" in cli.refusal(command, table)


@pytest.mark.parametrize(
    ("command", "width", "limit"),
    [("evolve", 10_001, "10,000 features"), ("analyze", 20_001, "20,000 columns")],
)
def test_too_many_features(cli, command, width, limit):
    table = cli.table(f"{'1,' * width}a / {'2,' * width}b")
    assert f"limit of {limit}" in cli.refusal(command, table)


@pytest.mark.parametrize("command", ["analyze", "evolve"])
def test_too_many_cells(cli, command):
    """The array has a shape but no content, so any attempt to load it would fail otherwise."""
    header = io.BytesIO()
    shape = {"descr": "<f4", "fortran_order": False, "shape": (500_001, 1000)}
    np.lib.format.write_array_header_1_0(header, shape)
    with zipfile.ZipFile("vast.npz", "w") as archive:
        archive.writestr("logits.npy", header.getvalue())
    assert "limit of 500,000,000 cells" in cli.refusal(command, Path("vast.npz"))


def test_too_many_classes_in_focus(cli):
    names = [f"c{index}" for index in range(14)]
    rows = (f" / {name}{',.1' * 14} x2" for name in names)
    table = cli.table(f"y,{','.join(names)}" + "".join(rows))
    assert "at most 12" in cli.refusal("analyze", table, "--focus", ",".join(names[:12]))
