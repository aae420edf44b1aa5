"""No command loses a user's file."""

import errno
import os
from pathlib import Path

import pytest

import rocfront

TABLE = "y,p / n,.1 x5 / n,.6 x5 / p,.4 x5 / p,.9 x5"


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("front.csv", "analyze front.csv --out ."),
        ("front.csv", "analyze other.csv --test front.csv --out ."),
        ("front.csv", "evolve front.csv --out ."),
        ("report.html", "compare other.csv report.html --out ."),
        ("table.csv", "pick table.csv --out table.csv"),
        ("table.csv", "pick other.csv --test table.csv --out table.csv"),
        ("table.csv", "pick other.csv --costs table.csv --out table.csv"),
        ("table.png", "pick table.png --figure table.png"),
        ("table.csv", "apply rule.json table.csv --out table.csv"),
        ("table.csv", "apply rule.json table.csv --out rule.json"),
    ],
)
def test_no_command_overwrites_its_input(cli, name, command):
    cli.table(TABLE, name)
    cli.table(TABLE, "other.csv")
    rocfront.Rule.from_costs(classes=["n", "p"], positive="p").save("rule.json")
    before = files()
    assert "is an input" in cli.refusal(*command.split())
    assert files() == before


@pytest.mark.parametrize(
    ("command", "outputs"),
    [
        ("analyze table.csv", 3),
        ("pick table.csv --out rule.json --figure figure.svg", 2),
    ],
)
def test_a_disk_that_fills_at_the_last_output_leaves_all_the_older_ones(
    cli, monkeypatch, command, outputs
):
    cli.table(TABLE)
    cli(*command.split())
    cli.table(f"{TABLE} / p,.05 x20")
    before, written = files(), []

    def fill_up(file):
        written.append(file)
        if len(written) == outputs:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fill_up)
    assert "No space left" in cli.refusal(*command.split())
    assert files() == before
