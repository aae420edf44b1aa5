"""Commands load only the libraries that they need."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd

IN_TURN = """
import json, sys
from rocfront.cli.app import app

loaded = {}
for words in json.loads(sys.argv[1]):
    assert not app([*words, "--quiet"], standalone_mode=False)
    loaded[words[0]] = list(sys.modules)
json.dump(loaded, open("loaded.json", "w"))
"""
NEVER = {"sklearn", "scipy.stats", "scipy.optimize", "matplotlib"}


def test_the_light_commands_load_no_heavy_library(tmp_path):
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=400)
    for name in "ab":
        score = 1 / (1 + np.exp(1 - 2 * truth + rng.standard_normal(len(truth))))
        pd.DataFrame({"truth": truth, "p_1": score}).to_csv(tmp_path / f"{name}.csv", index=False)
    commands = [
        ["pick", "a.csv", "--cost", "1:0=5", "--out", "rule.json"],
        ["apply", "rule.json", "b.csv", "--out", "decided.csv"],
        ["check", "rule.json", "b.csv"],
        ["analyze", "a.csv"],
        ["compare", "a.csv", "b.csv"],
    ]
    program = [sys.executable, "-c", IN_TURN, json.dumps(commands)]
    subprocess.run(program, cwd=tmp_path, check=True, capture_output=True)
    loaded = json.loads((tmp_path / "loaded.json").read_text())
    assert not {"numba", "jsonschema"} & set(loaded["pick"])
    assert "numba" not in loaded["check"]
    assert "numba" in loaded["compare"]
    assert not NEVER & set(loaded["compare"])
