"""The kept rules and fronts, and a way to edit a front's file."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd

KEPT = Path(__file__).parent / "version1"
RULES, FRONTS = sorted(KEPT.glob("*.json")), sorted(KEPT.glob("*.npz"))
VERSION_2 = KEPT.with_name("version2")
ROWS = pd.read_csv(KEPT / "rows.csv")


def edited_front(path, edit):
    """Give the bytes of a front after ``edit(header, arrays)`` has changed those in place."""
    with np.load(path) as archive:
        arrays = dict(archive)
    header = json.loads(arrays.pop("header").tobytes())
    edit(header, arrays)
    stream = io.BytesIO()
    np.savez(stream, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return stream.getvalue()
