"""Tiny tables, written on one line: " / " ends a row, and " x5" after a row makes five of it."""

import io
import re

import pandas as pd

# Its front is (0, 1/2), (1/6, 1/4) and (1/2, 0).
TABLE_T = "y,p / n,.1 / n,.2 / n,.3 / p,.4 / n,.5 / n,.55 / p,.6 / n,.7 / p,.8 / p,.9"


def as_csv(text):
    rows = (re.fullmatch(r"(.*?)(?: x(\d+))?", row) for row in text.split(" / "))
    return "".join(f"{row[1]}\n" * int(row[2] or 1) for row in rows)


def table(text):
    """Return the labels and a frame of the scores."""
    frame = pd.read_csv(io.StringIO(as_csv(text)))
    return frame.pop("y").to_numpy(), frame


def points(front):
    return front.selection.errors
