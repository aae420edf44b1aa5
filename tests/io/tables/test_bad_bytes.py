"""Whatever is done to a file, the only failure is an InputError.

Set FUZZ_ROUNDS for a longer run.
"""

import gzip
import io
import os
from contextlib import suppress

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rocfront import InputError, Rule
from rocfront.io.columns.cost_tables import read_costs
from rocfront.io.columns.features import read_features
from rocfront.io.columns.predictions import read_predictions
from rocfront.io.columns.rule_rows import read_rule_rows
from rocfront.io.writing.decisions import write_decisions

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "25"))
RULE = Rule.from_costs(classes=["a", "b"])
CSV = b"id,y,pred,p_a,p_b\n1,a,a,0.9,0.1\n2,b,a,0.6,0.4\n3,b,b,0.2,0.8\n"


def saved(save):
    stream = io.BytesIO()
    save(stream)
    return stream.getvalue()


def workbook(stream):
    book = openpyxl.Workbook()
    for line in CSV.decode().splitlines():
        book.active.append(line.split(","))
    book.save(stream)


SEEDS = {
    "csv": CSV,
    "semicolons": b'Title\n\n"y";"p"\nn;0,5\np;1.234,5\n',
    "spaces": b"0.5 1\n0.25 0\n0.75 1\n",
    "costs": b",a,b\na,0,1\nb,5,0\n",
    "utf-16": CSV.decode().encode("utf-16"),
    "gzip": gzip.compress(CSV, mtime=0),
    "arff": b"@relation r\n@attribute p real\n@attribute y {n,'p'}\n@data\n1,n\n{0 2,1 'p'}\n",
    "libsvm": b"+1 1:0.5 3:1\n-1 2:0.25\n",
    "json": b'{"y": 0, "p": [0.9, 0.1], "m": {"k": null}}\n{"y": 1, "p": [0.2, 0.8]}\n',
    "npz": saved(lambda stream: np.savez(stream, y=[0, 1], p=np.eye(2), classes=["a", "b"])),
    "npy": saved(lambda stream: np.save(stream, np.eye(2))),
    "excel": saved(workbook),
    "parquet": saved(pd.DataFrame({"y": ["0", "1"], "p": [[0.9, 0.1], [0.2, 0.8]]}).to_parquet),
}
PIECES = st.binary(max_size=3) | st.sampled_from(
    [*(bytes([byte]) for byte in b",;\t \n\r\"'#{}[]:?0"), b"", b"1e999", b"nan", b"\xc2\xb2"]
)
EDITS = st.lists(st.tuples(st.floats(0, 1), PIECES, st.integers(0, 12)), min_size=1, max_size=4)


@pytest.mark.parametrize("form", SEEDS)
@settings(max_examples=ROUNDS, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(edits=EDITS)
def test_a_damaged_file_is_refused_or_gives_sound_values(write, form, edits):
    content = SEEDS[form]
    for place, piece, cut in edits:
        at = int(place * len(content))
        content = content[:at] + piece + content[at + cut :]
    path = write(content)
    with suppress(InputError):
        predictions = read_predictions(path)
        assert np.isfinite(predictions.inputs.to_numpy()).all()
        assert len(predictions.inputs) == len(predictions.y_true)
    with suppress(InputError):
        features = read_features(path)
        assert len(features.inputs) == len(features.y_true)
    with suppress(InputError):
        assert all(0 <= cost < np.inf for cost in read_costs(path).values())
    with suppress(InputError):
        labelled = read_rule_rows(path, RULE)
        assert len(RULE.predict(labelled.inputs)) == len(labelled.y_true)
    with suppress(InputError):
        assert any(
            write_decisions(RULE, path, io.BytesIO(), np.random.default_rng(0)).counts.values()
        )
