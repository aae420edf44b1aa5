import csv
import io

import numpy as np
import pytest

from rocfront.io.tables.cells import as_cells, unguarded
from rocfront.io.writing.csv_writing import write_columns, write_csv


def neutralised(cell):
    stream = io.BytesIO()
    guarded = write_columns(stream, [as_cells(["@skipped", cell])[1:], as_cells(["x"])])
    ((written, _),) = csv.reader([stream.getvalue().decode()])
    assert guarded == (written != cell)
    assert unguarded(as_cells([written])) == [cell]
    return written


@pytest.mark.parametrize("cell", ["=A1", "+A1", "-1+2", "@SUM(A1)", " =A1", "\tx", "\uff1dA1"])
def test_formulas_are_neutralised(cell):
    assert neutralised(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["-1", "+1", "-0,5", "-2e-05", "-5%", "-", "a=b", "", "'-1'"])
def test_numbers_and_plain_text_are_left_alone(cell):
    assert neutralised(cell) == cell


def test_cells_read_back_whole(tmp_path):
    path = tmp_path / "out.csv"
    write_csv(path, ["=a", "b"], [['größer, "x"\n', np.float64(0.1) + 0.2], ["a\r=b", None]])
    with path.open(encoding="utf-8", newline="") as stream:
        assert list(csv.reader(stream)) == [
            ["'=a", "b"],
            ['größer, "x"\n', "0.30000000000000004"],
            ["a\r=b", ""],
        ]


def test_a_failure_leaves_the_older_file(tmp_path):
    path = tmp_path / "out.csv"
    write_csv(path, ["a", "b"], [[1, 2]])
    with pytest.raises(ZeroDivisionError):
        write_csv(path, ["a"], ([1 / n] for n in (1, 0)))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["a,b\n1,2\n"]
